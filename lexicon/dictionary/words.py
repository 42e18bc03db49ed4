"""Adding what speakers give: a word, or more about one."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents import provenance
from lexicon.documents.aligning import adopt_ids, complete_ids
from lexicon.documents.merging import Conflict, merge
from lexicon.documents.parts import Field, Part
from lexicon.documents.reading import senses
from workbench.projects.models import Change, Dialect, Record, Source, Visibility


def join(entry: Part, addition: Part) -> tuple[Part, list[Conflict]]:
    """The entry with all that the addition says. What both say has the sources of both."""
    adopt_ids(addition, entry, by_position=False)
    complete_ids(addition)
    return merge(Part("entry"), entry, addition)


@transaction.atomic
def add(
    word: Field,
    gloss: Field,
    more: Sequence[Part] = (),
    *,
    into: Sequence[UUID] = (),
    dialect: Dialect | None,
    source: Source,
    change: Change,
) -> Entry:
    """Add it to the entry that has its headword, or else as a new entry. Among homographs, `into` chooses."""
    document = Part("entry", fields=[word], parts=[Part("sense", fields=[gloss, *_spoken_in(dialect)])])
    provenance.credit(document, source.pk)
    store.hold()
    same = Entry.objects.filter(headword=word.text, visibility__in=[Visibility.MEMBERS, Visibility.PUBLIC])
    same = same.filter(status=Record.Status.ACCEPTED)
    # Which of several homographs the speaker meant is for a linguist to say.
    match list(same.filter(uuid__in=into)[:1]) or list(same[:2]):
        case [entry] if (joined := join(entry.whole, document))[1] == []:
            entry.whole = joined[0]
        case _:
            entry = store.new(document, source=source)
    entry.whole.parts += more
    provenance.credit(entry.whole, source.pk)
    store.save([entry], change)
    return entry


def extend(entry: Entry, part: Part, *, under: str = "", source: Source, change: Change) -> None:
    """Add a part to an entry read under `store.hold`. An example goes under the named sense, or the first."""
    holder = entry.whole
    if part.kind == "example":
        candidates = sorted(senses(holder), key=lambda sense: sense.id != under)
        holder, part = (candidates[0], part) if candidates else (holder, Part("sense", parts=[part]))
    provenance.credit(part, source.pk)
    holder.parts.append(part)
    store.save([entry], change)


def add_variant(
    entry: Entry, form: Field, dialect: Dialect | None, *, source: Source, change: Change
) -> None:
    if form.text not in [entry.headword, *(known.text("form") for known in entry.whole.of_kind("variant"))]:
        extend(entry, Part("variant", fields=[form, *_spoken_in(dialect)]), source=source, change=change)


def _spoken_in(dialect: Dialect | None) -> list[Field]:
    return [Field("dialect", dialect.name)] if dialect else []
