"""Erasing the lines that a person spoke or wrote."""

from lexicon.corpus import erasing as corpus
from lexicon.corpus.models import Document
from lexicon.texts import store
from lexicon.texts.models import Line
from workbench.projects.models import Person


def erase(person: Person, sources: frozenset[int]) -> None:
    """A text's recording holds their voice, and cannot be cut with certainty, so it goes whole."""
    store.hold()
    theirs = Line.objects.filter(source__in=sources)
    recorded = Document.objects.filter(pk__in=theirs.values("document")).exclude(media=None)
    heard = list(recorded.values_list("media__hash", flat=True))
    Document.objects.filter(media__hash__in=heard).update(media=None)
    corpus.delete(theirs)
    corpus.release(heard)
