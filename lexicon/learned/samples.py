"""Reading the records, through the gate, as what screening learns from. Only so much is read of each kind."""

from collections import defaultdict
from functools import cache
from math import ceil
from typing import TypeVar

from django.db.models import Q, QuerySet

from lexicon.corpus.models import Screened, Sentence, Translation
from lexicon.documents.parts import Field
from lexicon.learned import evidence
from lexicon.learned.models import Intake
from lexicon.screening.profile import Sample
from workbench.projects.gate import Gate
from workbench.projects.models import Source, WritingSystem
from workbench.writing import tags

MOST_SENTENCES, MOST_ENTRIES, MOST_PAIRS = 6000, 10_000, 3000
"""The first for each writing system and dialect, and the last for each two languages."""
WORDS = {"entry": ("lexeme", "citation"), "subentry": ("lexeme", "citation"), "variant": ("form",)}
WORDS |= {"sense": ("gloss", "definition")}
EXAMPLE = ("form", "translation")

R = TypeVar("R", bound=Screened)


class Samples:
    """Tags that name one writing system count as the first of them. Machines' text teaches nothing."""

    def __init__(self, gate: Gate) -> None:
        self.systems = list(WritingSystem.with_text_only.all())
        self.sources = set[int]()
        self.pairs: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        self._texts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._headwords: dict[str, list[str]] = defaultdict(list)
        self._gate, self._tag = gate, cache(lambda tag: main_tag(tag, self.systems))
        self._human = gate.sources - set(Source.objects.filter(machine=True).values_list("pk", flat=True))
        self._mixed = list(Intake.objects.filter(teaches=False).values_list("source", flat=True))
        self._read_sentences()
        self._read_entries()
        self._read_pairs()

    def of(self, own: bool) -> list[Sample]:
        return [
            Sample(system.tag, self._texts[system.tag], self._headwords[system.tag], system.alphabet)
            for system in self.systems
            if system.own == own and self._tag(system.tag) == system.tag
        ]

    def _read_sentences(self) -> None:
        chosen = self._spread(Sentence.objects.all(), MOST_SENTENCES, "writing_system", "dialect")
        columns = ("writing_system__tag", "dialect__name", "text", "source")
        for tag, dialect, text, source in chosen.values_list(*columns).iterator():
            self._texts[self._tag(tag)][dialect or ""].append(text)
            self.sources.add(source)

    def _read_entries(self) -> None:
        pks = list(evidence.entries(self._gate).values_list("pk", flat=True))
        for entry in evidence.entries(self._gate).filter(pk__in=_some(pks, MOST_ENTRIES)).iterator(2000):
            for part in entry.shown(self._gate).walk():
                for field in filter(self._teaches, part.named(*WORDS.get(part.kind, ()))):
                    self._headwords[self._tag(field.lang)].append(field.text)
                for field in filter(self._teaches, part.named(*EXAMPLE) if part.kind == "example" else ()):
                    self._texts[self._tag(field.lang)][""].append(field.text)
            self.sources |= self._human.intersection(entry.part_sources)

    def _read_pairs(self) -> None:
        sides = ("sentence", "translation")
        chosen = self._spread(Translation.objects.all(), MOST_PAIRS, *(f"{s}__writing_system" for s in sides))
        columns = [
            f"{side}__{column}" for column in ("writing_system__tag", "text", "source") for side in sides
        ]
        for tag, other, text, translation, *sources in chosen.values_list(*columns, "source").iterator():
            self.pairs[self._tag(tag), self._tag(other)].append((text, translation))
            self.sources.update(sources)

    def _spread(self, records: QuerySet[R], most: int, *groups: str) -> QuerySet[R]:
        found = defaultdict(list)
        passing = self._gate.filter(records).filter(source__machine=False).order_by("pk")
        passing = passing.filter(~Q(source__in=self._mixed) | Q(vouched=True))
        for pk, *group in passing.values_list("pk", *groups).iterator(20_000):
            found[tuple(group)].append(pk)
        return records.filter(pk__in=[pk for pks in found.values() for pk in _some(pks, most)]).order_by("pk")

    def _teaches(self, field: Field) -> bool:
        return not self._human.isdisjoint(field.sources)


def main_tag(tag: str, systems: list[WritingSystem]) -> str:
    """Empty for a tag that the project does not have."""
    return next((system.tag for system in systems if tags.same_writing(system.tag, tag)), "")


def _some(pks: list[int], most: int) -> list[int]:
    return pks[:: ceil(len(pks) / most) or 1]
