"""The one way that lines are written: with their history, their keys and the sentences that mirror them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction

from lexicon.corpus.models import Document, Sentence, Translation
from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase
from lexicon.texts import keys
from lexicon.texts.models import Line
from workbench.projects import languages, revisions
from workbench.projects.models import Change, Record, WritingSystem
from workbench.projects.scoping import lock

BATCH = 2000
DELETED = Record.Status.DELETED
MIRRORED = ("text", "fingerprint", "fingerprints", "dialect_id", "source_id", "visibility", "status")


def hold() -> None:
    """Keep out other writers until this transaction ends. Call it before reading what you will change."""
    lock("texts")


def new(document: Document, phrase: Phrase, position: int, **columns: Any) -> Line:
    terms = {"source_id": document.source_id, "visibility": document.visibility}
    line = Line(document=document, position=position, **terms | columns)
    line.phrase = phrase
    return line


@transaction.atomic
def save(lines: Sequence[Line], change: Change) -> None:
    """Store new and changed lines as their `phrase` now stands, and refuse any that is stale.

    A line with no `base` was as its file said, so that is kept as its `base`.
    """
    hold()
    documents = Document.objects.select_related("writing_system").in_bulk({ln.document_id for ln in lines})
    for start in range(0, len(lines), BATCH):
        batch = lines[start : start + BATCH]
        for line in batch:
            line.document = documents[line.document_id]
            if line.pk and line.base is None and line.document.format:
                line.base = line.data
            _derive(line)
        _mirror(batch, change)
        revisions.revise([line for line in batch if line.pk], change)
        revisions.add([line for line in batch if not line.pk], change)


def arrange(lines: Sequence[Line]) -> None:
    """Put all the lines of a document in this order. An order has no history."""
    moved = [(place, line) for place, line in enumerate(lines) if line.position != place]
    for place, line in moved:
        line.position = place
    Line.objects.bulk_update([line for _, line in moved], ["position"], batch_size=500)
    mirrors = [Sentence(pk=line.sentence_id, position=place) for place, line in moved if line.sentence_id]
    Sentence.objects.bulk_update(mirrors, ["position"], batch_size=500)


def _derive(line: Line) -> None:
    phrase = line.phrase
    line.data = interlinear.dump(phrase)
    if line.base == line.data:
        line.base = None
    if line.rival == line.data:
        line.rival = None
    words = [word for word in phrase.words or unanalysed(phrase, line.document) if not word.punctuation]
    line.forms = sorted(set().union(*map(keys.forms, words)))
    line.glosses = sorted(set().union(*map(keys.glosses, words)))
    line.entries = sorted({morph.entry for word in words for morph in word.morphs} - {""})
    line.words, line.confirmed = len(words), sum(word.is_confirmed for word in words)


def unanalysed(phrase: Phrase, document: Document) -> list[interlinear.Word]:
    """The words of a phrase that nobody has analysed yet."""
    system = document.writing_system
    letters = set("".join(system.alphabet))
    return [
        interlinear.Word(token, punctuation=not any(c.isalnum() or c in letters for c in token))
        for token in system.words(phrase.text)
    ]


def _mirror(lines: Sequence[Line], change: Change) -> None:
    known = [line.sentence_id for line in lines if line.sentence_id]
    stored = Sentence.objects.in_bulk(known)
    # Speakers can translate a text's sentence too. Those translations belong to no document.
    ours = Translation.objects.filter(sentence__in=known, translation__document__isnull=False)
    paired: dict[int | None, dict[int, Translation]] = defaultdict(dict)
    for pair in ours.select_related("translation"):
        paired[pair.sentence_id][pair.translation.writing_system_id] = pair
    tags = {tag for line in lines for tag in line.phrase.translations}
    systems = {tag: languages.writing_system(tag, by=change.by) for tag in tags}

    sentences: list[Sentence] = []
    pairs: list[tuple[Translation | None, Line, Sentence, Sentence]] = []
    owners = []
    for line in lines:
        text, document = line.phrase.text, line.document
        if not (text or line.sentence_id):
            continue
        sentence = _sentence(stored.get(line.sentence_id), text, document.writing_system, line, sentences)
        owners.append((line, sentence))
        wanted = {systems[tag]: other for tag, other in line.phrase.translations.items() if text and other}
        earlier = paired[line.sentence_id].copy()
        for system, other in wanted.items():
            if not system.own:
                found = earlier.pop(system.pk, None)
                side = _sentence(found.translation if found else None, other, system, line, sentences)
                pairs.append((found, line, sentence, side))
        for gone in earlier.values():
            side = _sentence(gone.translation, "", gone.translation.writing_system, line, sentences)
            pairs.append((gone, line, sentence, side))
    _write(sentences, change)
    for line, sentence in owners:
        line.sentence = sentence

    changed = []
    for found, line, sentence, side in pairs:
        terms = {"source_id": line.source_id, "visibility": line.visibility, "status": side.status}
        row = found or Translation(sentence=sentence, translation=side)
        if _set(row, terms) or not found:
            changed.append(row)
    _write(changed, change)


def _sentence(
    stored: Sentence | None, text: str, system: WritingSystem, line: Line, changed: list[Sentence]
) -> Sentence:
    """The sentence that mirrors this text. With no text, the stored one is deleted."""
    wanted = Sentence.written(
        text or (stored.text if stored else ""),
        writing_system=system,
        dialect_id=line.document.dialect_id if system.own else None,
        document_id=line.document_id,
        position=line.position,
        source_id=line.source_id,
        visibility=line.visibility,
        status=line.status if text else DELETED,
    )
    if stored is None or _set(stored, {column: getattr(wanted, column) for column in MIRRORED}):
        changed.append(stored or wanted)
    return stored or wanted


def _set(row: Record, columns: dict[str, Any]) -> bool:
    differing = {column: value for column, value in columns.items() if getattr(row, column) != value}
    vars(row).update(differing)
    return bool(differing)


def _write(rows: Sequence[Record], change: Change) -> None:
    revisions.revise([row for row in rows if row.pk], change)
    revisions.add([row for row in rows if not row.pk], change)
