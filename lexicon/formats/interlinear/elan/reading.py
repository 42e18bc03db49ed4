"""An annotation goes with a phrase if it can, so that a withheld phrase leaves nothing behind."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import msgspec

from lexicon.documents.interlinear import Story
from lexicon.formats.interlinear import naming
from lexicon.formats.interlinear.elan import fields, header, mapping
from lexicon.formats.interlinear.elan.document import Document, parse
from lexicon.formats.interlinear.elan.model import FORMAT, Annotation, Span
from lexicon.formats.interlinear.elan.phrases import PhraseReader
from lexicon.formats.interlinear.stories import Stories
from lexicon.formats.items import Options, Skip
from lexicon.formats.limits import MAX_TEXT
from lexicon.formats.table import quote
from lexicon.formats.xml.nodes import nfc
from workbench.errors import Refusal

_TITLE = "interlinear-text"
"""In the name of the tier that holds a FLEx text's title, above all its phrases."""


@dataclass
class _Found:
    anchor: Annotation
    span: Span
    when: tuple[float, float]
    above: list[list[Any]] = field(default_factory=list)
    """Its ancestors, each with its number of phrases. Only the first phrase under one has its content,
    and the order of its children if some of those hold no phrase."""
    beside: list[Annotation] = field(default_factory=list)
    """The annotations of independent tiers that overlap it more than any other."""


def read(data: bytes, name: str, options: Options, tiers: dict[str, str]) -> Stories:
    document = parse(data, name)
    shell, found = document.shell, Stories(skipped=document.skipped)
    remarks = header.remarks(shell)
    given = {nfc(marker): target for marker, target in tiers.items()}
    language, gloss = mapping.assign(document, options, given, remarks, found)
    title = remarks.title or _title(document) or naming.title(name)
    sentences, loose = _sentences(document, set(remarks.fillers))
    if not sentences and not remarks.title:
        names = ", ".join(quote(tier.marker) for tier in found.tiers[:10])
        raise Refusal(
            f"No tier of {name} was taken for the sentences: map one of {names} to text."
            if names
            else f"{name} has no annotations: transcribe it in ELAN first."
        )
    recording, origin = header.recording(shell)
    id = header.identity(shell, title) if remarks.id is None else remarks.id
    story = Story(title, language, gloss, id, recording=recording, items=remarks.items)
    reader = PhraseReader(document.tiers, gloss)
    for one in sentences:
        phrase = reader.read(one.anchor, one.beside)
        place = f"annotation {one.anchor.id} of {quote(one.anchor.tier)}"
        if max(map(len, (phrase.text, *phrase.translations.values()))) > MAX_TEXT:
            found.skipped.append(Skip(place, f"it is longer than {MAX_TEXT:,} characters"))
            continue
        if reader.fault:
            found.misaligned.append(Skip(place, reader.fault))
        invented = remarks.invented.get(one.anchor.id, (None, None))
        phrase.start, phrase.end = (
            None if time is None or time == made else time + origin
            for time, made in zip(one.span, invented, strict=True)
        )
        own = {
            "own": one.anchor.dump(),
            "span": one.span,
            "speaker": phrase.speaker,
            "outline": fields.outline(phrase.words),
        }
        around = {"above": one.above, "beside": [annotation.dump() for annotation in one.beside]}
        phrase.kept = {FORMAT: own | {key: value for key, value in around.items() if value}}
        story.phrases.append(phrase)
    if apart := sum(_TITLE not in annotation.tier for annotation in loose):
        found.notes.append(
            f"Annotations that lie outside every sentence, kept for export to ELAN: {apart:,}."
        )
    story.kept = {
        FORMAT: {
            "shell": header.without(shell, header.REMARKS),
            "tiers": msgspec.to_builtins(list(document.tiers.values())),
            "loose": [annotation.dump() for annotation in loose],
        }
    }
    found.stories.append(story)
    return found


def _title(document: Document) -> str:
    titles = (pairs for name, pairs in document.annotations.items() if f"{_TITLE}-title-" in name)
    return next((pairs[0][0].value.strip() for pairs in titles if len(pairs) == 1), "")


def _sentences(document: Document, fillers: set[str]) -> tuple[list[_Found], list[Annotation]]:
    """The phrases in order of time, and the annotations that belong to none."""
    holders = set()
    for tier in reversed(document.tiers.values()):
        if tier.anchor or tier.name in holders:
            holders.add(tier.parent)
    sentences: list[_Found] = []
    rest, loose = [], []

    def collect(annotation: Annotation, span: Span, when: tuple[float, float]) -> list[_Found]:
        span, when = annotation.span or span, document.when.get(id(annotation), when)
        if document.tiers[annotation.tier].anchor:
            return [_Found(annotation, span, when)]
        if annotation.tier not in holders:
            return []
        real = (
            child for child in annotation.children if child.id not in fillers or child.value or child.children
        )
        below = [(child, collect(child, span, when)) for child in real]
        annotation.children = [child for child, inside in below if not inside]
        phrases = [one for _, inside in below for one in inside]
        bare = Annotation(annotation.tier, annotation.id, span=annotation.span)
        for index, one in enumerate(phrases):
            one.above.insert(
                0, [len(phrases), (bare if index or _TITLE in annotation.tier else annotation).dump()]
            )
        if phrases and any(child.tier in holders for child in annotation.children):
            phrases[0].above[0] += [child.id for child, _ in below]
        if phrases and _TITLE in annotation.tier:
            loose.append(annotation)
        return phrases

    for root in (one for pairs in document.annotations.values() for one, parent in pairs if parent is None):
        inside = collect(root, [None, None], (0, 0))
        sentences += inside
        rest += [] if inside else [root]
    sentences.sort(key=lambda one: one.when)
    return sentences, loose + _attach(rest, sentences, document)


def _attach(annotations: list[Annotation], sentences: list[_Found], document: Document) -> list[Annotation]:
    """Put each beside the phrase that it overlaps most, of its own speaker if it can. Returns the rest."""
    starts = [one.when[0] for one in sentences]
    reach = list(accumulate((one.when[1] for one in sentences), max))
    loose = []
    for annotation in annotations:
        (start, end), tier = document.when[id(annotation)], document.tiers[annotation.tier]
        near = [
            (document.tiers[one.anchor.tier].speaker == tier.speaker, overlap, -index)
            for index in range(bisect_left(reach, start), bisect_left(starts, end))
            if (overlap := min(end, (one := sentences[index]).when[1]) - max(start, one.when[0])) > 0
            or start == end
        ]
        if near:
            sentences[-max(near)[2]].beside.append(annotation)
        else:
            loose.append(annotation)
    return loose
