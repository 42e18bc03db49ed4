"""Erasing from the texts, and deleting the recordings and pictures that nothing names any more."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils.module_loading import import_string

from lexicon.corpus.models import Annotation, Document, Judgement, Media, Recording, Sentence, Translation
from workbench.projects import files, terms
from workbench.projects.models import Person, Record, Revision


def erase(person: Person, sources: frozenset[int]) -> None:
    theirs = Q(source__in=sources)
    sentences = Sentence.objects.filter(theirs)
    about_theirs = theirs | Q(sentence__in=sentences)
    delete(Translation.objects.filter(about_theirs | Q(translation__in=sentences)))
    delete(Annotation.objects.filter(about_theirs))
    delete(Judgement.objects.filter(about_theirs | Q(correction__in=sentences)))
    delete(sentences)
    recordings = Recording.objects.filter(theirs)
    heard = set(recordings.values_list("media__hash", flat=True))
    delete(recordings)
    release(heard)


def delete(records: QuerySet[Record]) -> None:
    """With their history."""
    uuids = list(records.values_list("uuid", flat=True))
    Revision.objects.filter(record__in=uuids).delete()
    unwrite(uuids)
    records.delete()


def unwrite(records: Collection[UUID]) -> None:
    """Others' recordings of these wait again for someone to write them down."""
    Recording.objects.filter(of__in=records).update(of=None)


def release(hashes: Iterable[str]) -> None:
    """Delete those of these files that nothing names. Each app releases what it has just stopped naming."""
    free = set(hashes) - terms.recordings()
    free -= set(Recording.objects.filter(media__hash__in=free).values_list("media__hash", flat=True))
    free -= set(Document.objects.filter(media__hash__in=free).values_list("media__hash", flat=True))
    for name in settings.MEDIA_HOLDERS:
        if free:
            free -= import_string(name)(free)
    unnamed = Media.objects.filter(hash__in=free)
    files.discard(unnamed.values_list("file", flat=True))
    unnamed.delete()
