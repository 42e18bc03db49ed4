"""What a search reads of the project, through the gate for learning."""

from collections.abc import Set
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from lexicon.corpus.models import Sentence, Translation
from lexicon.learned.evidence import Pair
from training.crosslingual.known import Known
from training.snapshots import twins
from training.snapshots.rows import Rows
from training.spec.rows import WordRow
from workbench.projects.models import Person, Visibility, WritingSystem
from workbench.writing import tags

FOR_MEMBERS = (Visibility.MEMBERS, Visibility.PUBLIC)
ELIDING = ("ca", "en", "fr", "it", "pt")


class Line(NamedTuple):
    pk: int
    text: str
    fingerprint: int
    for_members: bool


def sample(lines: list[Line], most: int) -> list[Line]:
    """Evenly spread, and in their order."""
    return lines if len(lines) <= most else [lines[at * len(lines) // most] for at in range(most)]


class Reading:
    """`sources` gathers those of all that has been read."""

    def __init__(self, reader: Person, pair: Pair) -> None:
        self.rows, self.pair = Rows(reader), pair
        self.gate, self.sources = self.rows.learning, set[int]()

    @cached_property
    def translations(self) -> QuerySet[Translation]:
        ours = Translation.objects.filter(
            sentence__writing_system__in=self.pair.systems,
            translation__writing_system__in=self.pair.gloss_languages,
        )
        return self.gate.filter(ours).order_by("pk")

    def known(self) -> Known:
        ours, theirs = (
            {row.tag.lower() for row in side} for side in (self.pair.systems, self.pair.gloss_languages)
        )
        words, pairs = [], []
        for row, sources, _ in self.rows.words():
            assert isinstance(row, WordRow)
            if row.language.lower() in ours and row.gloss_language.lower() in theirs:
                words.append((row.headword, row.gloss))
                self.sources.update(sources)
        columns = ("sentence__text", "translation__text", "source", "sentence__source", "translation__source")
        for text, translation, *given_by in self.translations.values_list(*columns).iterator(5000):
            pairs.append((text, translation))
            self.sources.update(given_by)
        elides = any(tags.same_language(self.pair.glossed_in.tag, tag) for tag in ELIDING)
        return Known(words, pairs, self.pair.system.alphabet, elides)

    def own(self) -> list[Line]:
        return self._lines(self.pair.systems)

    def other(self) -> list[Line]:
        return self._lines(self.pair.gloss_languages, twins.fingerprints(self.gate.once(Sentence.withheld)))

    def _lines(self, systems: list[WritingSystem], without: Set[int] = frozenset()) -> list[Line]:
        """Each text once. Those that every member may see come first, since only they can go to speakers."""
        passed = self.gate.filter(Sentence.objects.filter(writing_system__in=systems)).order_by("pk")
        found: dict[int, Line] = {}
        for for_members, choose in ((True, passed.filter), (False, passed.exclude)):
            some = choose(visibility__in=FOR_MEMBERS)
            for pk, text, prints, source in some.values_list("pk", "text", "fingerprints", "source").iterator(
                5000
            ):
                if prints[0] not in found and without.isdisjoint(prints):
                    found[prints[0]] = Line(pk, text, prints[0], for_members)
                    self.sources.add(source)
        return list(found.values())
