"""Screening imported text in place. A dropped line stays in the record, and no model learns from it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Case, Count, F, Q, When

from lexicon.corpus.models import Annotation, Judgement, Screened, Sentence, Translation
from lexicon.learned import ready, screens, stamps
from lexicon.learned.models import Intake
from lexicon.learned.samples import main_tag
from lexicon.screening.identifier import UNKNOWN, Progress
from lexicon.screening.profile import ENOUGH_LINES
from lexicon.screening.reasons import Reason
from lexicon.screening.screen import Screen, Screening
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose, Source, Visibility, WritingSystem
from workbench.projects.scoping import lock
from workbench.writing import tags

BLOCK = 2000
MOSTLY_OURS, MOSTLY_OURS_AT_FIRST = 0.95, 0.75
"""A file with less of the language teaches the screen nothing, or the cousins that slip through would.

Before there is any running text, a word list judges, and faults more good lines.
"""
REPEATED = Reason.DUPLICATE | Reason.NEAR_DUPLICATE
ADDABLE = REPEATED | Reason.SCRIPT | Reason.LANGUAGE
"""Screening again can only lift the other reasons. Their limits would tighten with each line dropped."""
OF_PAIRS = REPEATED | Reason.UNREADABLE | Reason.COPIED | Reason.LENGTH | Reason.TRANSLATION
HABITS = Reason.ALPHABET | Reason.LOOKALIKE | Reason.REPEATS | Reason.SYMBOLS
EVERY = ~Reason(0)
WIDEST_FIRST = Case(
    When(visibility=Visibility.PUBLIC, then=0), When(visibility=Visibility.MEMBERS, then=1), default=2
)
SUREST_FIRST = ("source__machine", WIDEST_FIRST, "pk")


class Held(NamedTuple):
    """A stored line or pair, and the reasons for which it may be dropped."""

    group: tuple[Any, ...]
    pk: int
    content: Any
    dropped: int
    liable: int


def admit(source: Source, *, by: Person, progress: Progress = lambda *_: None) -> list[str]:
    """Screen a file that has just been stored, and return what its importer should be told.

    It is judged by the earlier text and then, if it is mostly the language, by what it has itself taught.
    """
    intake, gate = Intake.objects.create(source=source), Gate(by, Purpose.TRAIN)
    sifting = Sifting(by, screen := screens.learn(gate, progress)[0], progress, source)
    sifting.run(EVERY)
    if sifting.cautions:
        _excuse_usual(source, HABITS)  # What most of its lines do is how the language is written.
    notes = []
    if _promote([intake], screen):
        sifting = Sifting(by, screens.learn(gate, progress)[0], progress, source)
        sifting.run(ADDABLE | Reason.LOOKALIKE)  # A first file's script was not known before.
    elif other := _contact_language(source, screen):
        notes.append(
            f"Most of this file looks like {tags.name(other)}. "
            "If it is, undo the import, and import it as that language."
        )
    elif 2 * _share(_verdicts(source), Reason.NOT_OURS) > 1:
        notes.append(
            "Most of this file is unlike the project's earlier text. "
            "If either is in another language, undo its import, and import it as that language."
        )
    return notes + sifting.cautions


@transaction.atomic
def sweep(*, by: Person, progress: Progress = lambda *_: None) -> None:
    """Screen all files again by what is known now, and against each other, unless nothing has changed."""
    lock("corpus")
    stamp = stamps.stamp(gate := Gate(by, Purpose.TRAIN))
    if not Intake.objects.exclude(stamp=stamp).exists():
        return
    # It is not stored, since that takes a lock which would last as long as the caller's transaction.
    screen = screens.stored(gate) or screens.learn(gate, progress)[0]
    changed = Sifting(by, screen, progress).run(ADDABLE)
    for source in Intake.objects.filter(teaches=True).values_list("source", flat=True):
        _excuse_usual(source, Reason.SCRIPT | Reason.LANGUAGE)  # No later text outvotes a whole file.
    if changed + _promote(Intake.objects.filter(teaches=False), screen):
        Change.objects.create(by=by, action="screened")
        stamp = stamps.stamp(Gate(by, Purpose.TRAIN))
    Intake.objects.update(stamp=stamp)


def _verdicts(source: Source | int) -> Counter[int]:
    """Overruled ones too: a kept line teaches by itself, and only for as long as it is kept."""
    rows = Sentence.objects.filter(source=source, writing_system__own=True).values_list("dropped")
    return Counter(dict(rows.annotate(Count("pk"))))


def _share(verdicts: Counter[int], reasons: Reason) -> float:
    return sum(count for verdict, count in verdicts.items() if verdict & reasons) / max(verdicts.total(), 1)


def _promote(intakes: Iterable[Intake], screen: Screen) -> int:
    """Let those teach that are mostly in the language, and count them."""
    has_text = any(screen.identifier.profiles[tag].lines >= ENOUGH_LINES for tag in screen.own)
    least = MOSTLY_OURS if has_text else MOSTLY_OURS_AT_FIRST
    promoted = [
        intake.pk
        for intake in intakes
        if 1 - _share(_verdicts(intake.source_id), Reason.NOT_OURS) >= least
        and not _contact_language(intake.source_id, screen)
    ]
    return Intake.objects.filter(pk__in=promoted).update(teaches=True)


def _contact_language(source: Source | int, screen: Screen) -> str:
    """The one that most of a file is in, if any. It shows even where the project's own is not yet known."""
    doubted = Sentence.objects.filter(source=source, writing_system__own=True, vouched=False)
    lines = list(doubted.order_by("fingerprint").values_list("text", flat=True)[:BLOCK])
    for tag, count in Counter(screen.identifier.identify(lines).tags.tolist()).most_common(1):
        if 2 * count > len(lines) and tag not in (UNKNOWN, *screen.own):
            return tag
    return ""


def _excuse_usual(source: Source | int, reasons: Reason) -> None:
    """Clear those of these reasons that most of a file's lines have."""
    counts = _verdicts(source)
    usual = sum(reason for reason in reasons if 2 * _share(counts, reason) > 1)
    if usual and counts.total() >= ENOUGH_LINES:
        for table in (Sentence, Translation):
            table.objects.filter(source=source, vouched=False).update(
                dropped=F("dropped").bitand(EVERY.value - usual)
            )


class Sifting:
    """One pass over a file, or over the whole project. Text that people stand behind is never dropped."""

    def __init__(self, by: Person, screen: Screen, progress: Progress, source: Source | None = None) -> None:
        self._screen, self._progress, self._ready = screen, progress, ready.present()
        self._systems = list(WritingSystem.with_text_only.all())
        self._screenings: dict[tuple[Any, ...], Screening] = {}
        self._files = set(Intake.objects.values_list("source", flat=True))
        gate = Gate(by, Purpose.TRAIN, scoring=True)
        self._pairs = gate.filter(Translation.objects.all())
        self._sentences = gate.filter(Sentence.objects.filter(writing_system__own=True))
        if source:
            self._pairs = self._pairs.filter(source=source)
            shared = list(self._pairs.exclude(sentence__source=source).values_list("sentence", flat=True))
            self._sentences = self._sentences.filter(Q(source=source) | Q(pk__in=shared))

    def run(self, addable: Reason) -> int:
        """Returns how many verdicts changed. Of two copies, the one that is least open to doubt stays."""
        self._allowed = addable.value
        changed = self._store(
            Sentence, self._lines, lambda screening, lines, _, liable: screening.lines(lines, liable)
        )
        return changed + self._store(Translation, self._both_sides, Screening.pairs)

    @property
    def cautions(self) -> list[str]:
        """There are none once it knows the language from running text."""
        return sorted({caution for screening in self._screenings.values() for caution in screening.cautions})

    @cached_property
    def _held_out(self) -> set[int]:
        return set(Sentence.withheld())

    def _lines(self) -> Iterator[Held]:
        live = {"status": Sentence.Status.ACCEPTED}
        relied_on = self._held_out.union(Annotation.objects.filter(**live).values_list("sentence", flat=True))
        relied_on.update(Judgement.objects.filter(right=True, **live).values_list("sentence", flat=True))
        paired = set[int]()
        for pk, source in (
            Translation.objects.filter(**live).values_list("sentence", "source").iterator(BLOCK)
        ):
            (paired if source in self._files else relied_on).add(pk)
        rows = self._sentences.order_by(*SUREST_FIRST).values_list(
            "writing_system__tag", "dialect__name", "pk", "text", "dropped", "source", "vouched"
        )
        for first in (True, False):
            for tag, dialect, pk, text, dropped, source, vouched in rows.iterator(BLOCK):
                trusted = vouched or source not in self._files or pk in relied_on
                liable = 0 if trusted else dropped | self._allowed
                if pk in paired:
                    liable &= ~(REPEATED | Reason.SHORT).value
                if first != bool(liable & REPEATED.value):
                    yield Held((tag, dialect, None), pk, text, dropped, liable)

    def _both_sides(self) -> Iterator[Held]:
        """A pair has its sentence's reasons too."""
        own = ("writing_system__tag", "dialect__name", "pk", "text", "dropped", "vouched")
        columns = (
            "pk",
            "dropped",
            "source",
            "vouched",
            "translation__writing_system__tag",
            "translation__text",
        )
        rows = self._pairs.order_by(*SUREST_FIRST).values_list(
            *columns, *(f"sentence__{name}" for name in own)
        )
        for first in (True, False):
            for pk, dropped, source, vouched, into, other, *its_sentence in rows.iterator(BLOCK):
                tag, dialect, sentence, text, its, excused = its_sentence
                liable = (dropped | self._allowed) & OF_PAIRS.value | (0 if excused else its)
                if first == (trusted := vouched or source not in self._files or sentence in self._held_out):
                    yield Held((tag, dialect, into), pk, (text, other), dropped, 0 if trusted else liable)

    def _store(
        self, table: type[Screened], rows: Callable[[], Iterator[Held]], judge: Callable[..., np.ndarray]
    ) -> int:
        changes, held = defaultdict(list), rows()
        while block := list(islice(held, BLOCK)):
            self._progress("Screening", 0.5)
            for (tag, dialect, into), members in groupby(
                sorted(block, key=lambda row: str(row.group)), lambda row: row.group
            ):
                _, pks, contents, before, liable = zip(*members, strict=True)
                if (key := (main_tag(tag, self._systems), dialect, into)) not in self._screenings:
                    self._screenings[key] = Screening(self._screen, [key[0]], dialect or "", self._ready)
                translated_into = into and main_tag(into, self._systems)
                verdicts = judge(self._screenings[key], contents, translated_into, np.array(liable))
                for place in np.flatnonzero(verdicts != before):
                    changes[int(verdicts[place])].append(pks[place])
        open_to_doubt = table.objects.filter(
            vouched=False
        )  # The others keep the reasons that were overruled.
        return sum(
            open_to_doubt.filter(pk__in=pks).update(dropped=verdict) for verdict, pks in changes.items()
        )
