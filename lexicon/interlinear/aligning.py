"""A phrase laid out in columns, in which every word has a cell for each tier that any of them has."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString

from lexicon.corpus.models import Document
from lexicon.dictionary.models import Entry
from lexicon.documents.interlinear import UNKNOWN, Item, Morph, Phrase, Word
from lexicon.interlinear import times
from workbench.writing.text import direction

NAMES = {"pos": "Category", "literal": "Literally", "citation": "Headword"}
SEGMENT = "segnum"
"""FLEx's number for a sentence."""
Tier = tuple[str, str]


@dataclass
class Column:
    index: int
    form: str
    cells: SafeString
    state: str
    """`confirmed`, `guess`, `partial`, `bare` or `punctuation`; for an editor, also `suggested`."""
    marked: bool = False
    caption: str = ""
    choices: str = ""


@dataclass
class Aligned:
    phrase: Phrase
    document: Document
    labels: list[str]
    columns: list[Column]
    notes: list[tuple[str, Item]] = field(default_factory=list)

    @property
    def direction(self) -> str:
        return direction("".join(column.form for column in self.columns))

    @property
    def segment(self) -> str:
        return next((item.text for item in self.phrase.items if item.name == SEGMENT), "")

    @property
    def span(self) -> str:
        ends = self.phrase.start, self.phrase.end
        return "" if ends == (None, None) else " – ".join(times.written(time) or "?" for time in ends)


class Cell(NamedTuple):
    text: str
    kind: str = "tier"
    lang: str = ""
    url: str = ""

    def html(self) -> str:
        """A page has thousands of cells, which a template would take ten times as long over."""
        text = f'<a href="{self.url}">{escape(self.text)}</a>' if self.url else escape(self.text)
        lang = f' lang="{escape(self.lang)}"' if self.lang else ""
        return f'<span class="{self.kind}"{lang}><bdi>{text}</bdi> </span>'


def state(word: Word) -> str:
    if word.punctuation:
        return "punctuation"
    if not word.glosses:
        return "bare"
    return "guess" if word.guess else "confirmed" if word.is_confirmed else "partial"


def aligned(
    phrase: Phrase, words: Sequence[Word], document: Document, linked: Mapping[str, Entry] | None = None
) -> Aligned:
    """A morpheme leads to its entry if that is among the `linked`."""
    morphs = [morph for word in words for morph in word.morphs]
    inner = _tiers(_further(morph) for morph in morphs)
    outer = _tiers(_further(word) for word in words)
    glossed_in, base = document.gloss_language.tag, reverse("dictionary")

    def stack(morph: Morph) -> str:
        entry = (linked or {}).get(morph.entry)
        form = Cell(morph.form, "morph", url=f"{base}{entry.uuid}/" if entry else "")
        gloss = Cell(morph.gloss or (UNKNOWN if morph.form else ""), "gloss", glossed_in)
        return f"<span>{form.html()}{gloss.html()}{_cells(_further(morph), inner)}</span>"

    columns = []
    for index, word in enumerate(words):
        stacks = "".join(map(stack, word.morphs or [Morph("")]))
        below = f'<span class="morphs">{stacks}</span>' if morphs else ""
        cells = SafeString(Cell(word.form, "form").html() + below + _cells(_further(word), outer))
        kind = state(word)
        columns.append(Column(index, word.form, cells, kind, caption="guess" if kind == "guess" else ""))
    labels = [*(["Morphemes", "Glosses"] if morphs else []), *map(_label, inner)]
    labels += [_label((f"word {NAMES.get(name, name).lower()}", lang)) for name, lang in outer]
    notes = [(_label((item.name, "")), item) for item in phrase.items if item.name != SEGMENT]
    return Aligned(phrase, document, labels if inner or outer else [], columns, notes)


def _further(part: Word | Morph) -> dict[Tier, str]:
    own = {("gloss", ""): part.gloss} if isinstance(part, Word) else {}
    values = {tier: text for tier, text in (own | {("pos", ""): part.pos}).items() if text}
    for item in part.items:
        tier = item.name, item.lang
        values[tier] = f"{values[tier]}; {item.text}" if tier in values else item.text
    return values


def _tiers(parts: Iterable[dict[Tier, str]]) -> list[Tier]:
    found = {tier: None for part in parts for tier in part}
    return sorted(found, key=lambda tier: (tier[0] != "gloss", tier[0] != "pos"))


def _cells(values: dict[Tier, str], tiers: list[Tier]) -> str:
    return "".join(
        Cell(values.get(tier, ""), "gloss" if tier[0] == "gloss" else "tier").html() for tier in tiers
    )


def _label(tier: Tier) -> str:
    name, lang = tier
    name = NAMES.get(name) or name[:1].upper() + name[1:]
    return f"{name} ({lang})" if lang else name
