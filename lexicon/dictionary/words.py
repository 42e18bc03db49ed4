"""Adding a word to the entry that has its headword, or else as a new entry."""

from django.db import transaction

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents import provenance
from lexicon.documents.aligning import adopt_ids, complete_ids
from lexicon.documents.merging import Conflict, merge
from lexicon.documents.parts import Field, Part
from workbench.projects.models import Change, Dialect, Record, Source, Visibility


def join(entry: Part, addition: Part) -> tuple[Part, list[Conflict]]:
    """The entry with all that the addition says. What both say has the sources of both."""
    adopt_ids(addition, entry, by_position=False)
    complete_ids(addition)
    return merge(Part("entry"), entry, addition)


@transaction.atomic
def add(word: Field, gloss: Field, *, dialect: Dialect | None, source: Source, change: Change) -> None:
    spoken_in = [Field("dialect", dialect.name)] if dialect else []
    document = Part("entry", fields=[word], parts=[Part("sense", fields=[gloss, *spoken_in])])
    provenance.credit(document, source.pk)
    store.hold()
    same = Entry.objects.filter(headword=word.text, visibility__in=[Visibility.MEMBERS, Visibility.PUBLIC])
    # Which of several homographs the speaker meant is for a linguist to say.
    match list(same.filter(status=Record.Status.ACCEPTED)[:2]):
        case [entry] if (joined := join(entry.whole, document))[1] == []:
            entry.whole = joined[0]
        case _:
            entry = store.new(document, source=source)
    store.save([entry], change)
