"""Changing the lines of a text. Each operation takes the version of the line that the person saw."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import F
from msgspec.structs import replace

from lexicon.corpus.models import Document, Sentence
from lexicon.documents import interlinear
from lexicon.documents.interlinear import Item, Phrase, Word
from lexicon.documents.line_merging import merge
from lexicon.texts import history, store, terms, wording
from lexicon.texts.models import LACKING, Line
from workbench.errors import Refusal
from workbench.projects import audit, sources
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose, Record, Visibility
from workbench.projects.revisions import EditConflict
from workbench.projects.roles import Permission

LONGEST = 5000
"""Characters in a sentence, a translation or a note."""
TRANSLATION = "translation:"
DELETED = Record.Status.DELETED


def details(phrase: Phrase) -> dict[str, Any]:
    """What can be edited besides the analyses. A translation is under `translation:TAG`."""
    note = next((item.text for item in phrase.items if item.name == "note"), "")
    plain = {name: getattr(phrase, name) for name in ("text", "speaker", "start", "end")}
    return plain | {"note": note} | {TRANSLATION + tag: text for tag, text in phrase.translations.items()}


def seen_words(line: Line, version: int) -> list[Word]:
    return wording.words(history.at(line, version), line.document)


@transaction.atomic
def analyse(line: Line, analyses: Mapping[int, Word], *, version: int, by: Person) -> Line:
    """Put these in place of the words at their indexes. What others did to other words stays."""
    line = _present(line, by)
    seen, words = seen_words(line, version), wording.words(line.phrase, line.document).copy()
    places = wording.places(seen, words)
    for index, word in analyses.items():
        if index not in places:
            raise EditConflict(f"{line.change.by} has just taken “{word.form}” out of this sentence.")
        now = words[places[index]]
        wanted = replace(word, form=now.form)
        if now not in (wanted, replace(seen[index], form=now.form)):
            raise EditConflict(
                f"{line.change.by} has just glossed “{now.form}” as “{now.glosses}”: "
                "save again to replace that with yours."
            )
        words[places[index]] = wanted
    return _rewrite(line, replace(line.phrase, words=words), "glossed", by)


@transaction.atomic
def describe(line: Line, changed: Mapping[str, Any], *, version: int, by: Person) -> Line:
    """Set some of its `details`. Words that are still in the text keep their analyses."""
    line = _present(line, by)
    seen, now = details(history.at(line, version)), details(line.phrase)
    for name, value in changed.items():
        if now.get(name, "") not in (seen.get(name, ""), value):
            raise EditConflict(
                f"{line.change.by} has just changed this sentence's {name.partition(':')[0]}: "
                "look at theirs, and save again to replace it with yours."
            )
    return _rewrite(line, _with(line.phrase, changed, line.document), "edited", by)


def _with(phrase: Phrase, changed: Mapping[str, Any], document: Document) -> Phrase:
    wanted = details(phrase) | dict(changed)
    if changed.get("text") == "":
        raise Refusal("A sentence needs its text: type it, or delete the sentence.")
    if any(isinstance(value, str) and len(value) > LONGEST for value in changed.values()):
        raise Refusal(f"A sentence, translation or note can have up to {LONGEST:,} characters: shorten it.")
    start, end = wanted["start"], wanted["end"]
    if changed.keys() & {"start", "end"} and None not in (start, end) and end <= start:
        raise Refusal("The sentence would end before it starts: set the other time too.")
    if wanted["text"] != phrase.text:
        phrase = wording.retyped(phrase, wanted["text"], document)
    items = phrase.items.copy()
    if "note" in changed:
        at = next((index for index, item in enumerate(items) if item.name == "note"), len(items))
        note = items[at] if at < len(items) else Item("note", "")
        items[at : at + 1] = [replace(note, text=changed["note"])] if changed["note"] else []
    translated = (name for name in wanted if name.startswith(TRANSLATION) and wanted[name])
    translations = {name.removeprefix(TRANSLATION): wanted[name] for name in translated}
    return replace(
        phrase, speaker=wanted["speaker"], start=start, end=end, items=items, translations=translations
    )


@transaction.atomic
def add(
    document: Document, given: Mapping[str, Any], *, beside: Line | None, before: bool, by: Person
) -> Line:
    """A new line with these `details`, next to another or else at the end."""
    by.require(Permission.CURATE)
    store.hold()
    document = Document.objects.get(pk=document.pk)
    if document.status == DELETED:
        raise EditConflict(f"{document.change.by} has deleted this text: restore it first.")
    neighbours = Line.objects.filter(document=document, **{"pk": beside.pk} if beside else {})
    last = neighbours.order_by("position").values_list("position", flat=True).last()
    position = 0 if last is None else last + (not (beside and before))
    line = _inserted(document, _with(Phrase(""), {"text": "", **given}, document), position)
    if document.visibility != Visibility.NAMED:  # The text's source says who its named people are.
        line.source = sources.editorial()
    return _store([line], "added", by)


def _inserted(document: Document, phrase: Phrase, position: int, **columns: Any) -> Line:
    """Its `base` says that its text's file lacks it, so that importing that again does not delete it."""
    for table in (Line, Sentence):
        table.objects.filter(document=document, position__gte=position).update(position=F("position") + 1)
    return store.new(document, phrase, position, base=LACKING if document.format else None, **columns)


@transaction.atomic
def split(line: Line, index: int, *, version: int, by: Person) -> Line:
    """Returns the new line, which begins with the word at this index."""
    line = _present(line, by, version)
    line.phrase, rest = wording.halves(line.phrase, index, line.document)
    same = {column: getattr(line, column) for column in ("source_id", "visibility", "widest", "status")}
    return _store([_inserted(line.document, rest, line.position + 1, **same), line], "split", by)


@transaction.atomic
def join(line: Line, *, version: int, by: Person) -> Line:
    """With the next line that the person sees, which is deleted."""
    line = _present(line, by, version)
    later = Line.objects.filter(document=line.document_id, position__gt=line.position)
    if (following := Gate(by, Purpose.SHOW).filter(later).order_by("position").first()) is None:
        raise Refusal("This is the last sentence, so there is none to join it with.")
    both = (line, following)
    if line.source_id != following.source_id and any(each.visibility == Visibility.NAMED for each in both):
        raise Refusal("Different people may see these two sentences, so they cannot be joined.")
    line.phrase = wording.joined(line.phrase, following.phrase, line.document)
    if len(line.phrase.text) > LONGEST:
        raise Refusal(f"Together these would have more than the {LONGEST:,} characters that a sentence can.")
    line.source_id = terms.source([each.source_id for each in both])
    line.visibility = terms.narrowest(*(each.visibility for each in both))
    line.widest = terms.narrowest(*(each.widest for each in both))
    following.status = DELETED
    return _store([line, following], "joined", by)


@transaction.atomic
def delete(line: Line, *, version: int, by: Person) -> Line:
    line = _present(line, by, version)
    line.status = DELETED
    return _store([line], "deleted", by)


@transaction.atomic
def restore(line: Line, version: int, *, by: Person) -> Line:
    """Make an earlier version the present one. Who may see the line does not change."""
    by.require(Permission.CURATE)
    store.hold()
    line = Line.objects.get(pk=line.pk)
    if line.document.status == DELETED:
        raise Refusal("This sentence's text is deleted: restore the text first.")
    line.phrase = history.at(line, version)
    line.status = Record.Status.ACCEPTED if line.status == DELETED else line.status
    return _store([line], "restored", by)


@transaction.atomic
def settle(line: Line, *, take: bool, version: int, by: Person) -> Line:
    """Take what a file says instead, or keep ours. Either way that file does not raise it again."""
    line = _present(line, by, version)
    if line.rival is None:
        raise Refusal("This sentence no longer differs from its file.")
    if line.rival == LACKING:
        line.base, line.status = LACKING, DELETED if take else line.status
    elif take:
        line.phrase = interlinear.load(line.rival)
    line.rival = None
    return _store([line], "took the file's" if take else "kept ours", by)


def _present(line: Line, by: Person, exactly: int | None = None) -> Line:
    by.require(Permission.CURATE)
    store.hold()
    line = Line.objects.select_related("document__writing_system").get(pk=line.pk)
    if line.status == DELETED:
        raise EditConflict(f"{line.change.by} has deleted this sentence, or joined it to the one before.")
    if exactly not in (None, line.version):
        raise EditConflict(f"{line.change.by} has just changed this sentence: look at it, then try again.")
    return line


def _rewrite(line: Line, phrase: Phrase, action: str, by: Person) -> Line:
    if phrase == line.phrase:
        return line
    if line.rival:  # Taking the file's later must not undo this.
        line.rival = interlinear.dump(merge(line.phrase, interlinear.load(line.rival), phrase)[0])
    line.phrase = phrase
    return _store([line], action, by)


def _store(lines: list[Line], action: str, by: Person) -> Line:
    store.save(lines, Change.objects.create(by=by, action=action))
    audit.record(by, action, lines[0])
    return lines[0]
