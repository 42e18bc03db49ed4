"""Aligning the words of pairs, and projecting their translations' labels. Only whoever asked sees it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from lexicon.corpus.models import Sentence, Translation
from lexicon.exchange import exporting
from lexicon.learned.evidence import Pair
from training.crosslingual import aligning, projecting
from training.crosslingual.aligning import Link
from training.crosslingual.known import Known
from training.crosslingual.projecting import Annotated
from training.crosslingual.projecting_conllu import Projected, conllu
from training.mining import encoders, searches
from training.mining.labels import Labelled, Labels
from training.mining.models import Alignment, Proposal, Search
from training.mining.reading import Reading
from workbench.errors import Refusal
from workbench.jobs.models import Queue
from workbench.jobs.running import Claim
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, Record
from workbench.writing.text import typed

if TYPE_CHECKING:
    from training.runs.embedding import Encoder

KIND = Search.Kind.ALIGN
MOST = 50_000
AT_ONCE = 2000
"""Pairs whose words' vectors are in memory together."""
MAX_TEXT = 2000


class Asked(NamedTuple):
    """A pair, with the ids of its sentences unless it was typed."""

    text: str
    translation: str
    sentence: int | None = None
    other: int | None = None

    @classmethod
    def of(cls, row: Proposal | Translation) -> "Asked":
        if isinstance(row, Proposal):
            return cls(row.text, row.translation, row.sentence_id, row.other_id)
        return cls(row.sentence.text, row.translation.text, row.sentence_id, row.translation_id)


@dataclass(frozen=True)
class Aligned:
    own: Annotated
    other: Annotated
    links: list[Link]
    guessed: bool
    """Whether the translation's parts of speech are a tagger's."""

    @classmethod
    def of(cls, row: Alignment) -> "Aligned":
        return msgspec.convert(row.data, cls)

    @property
    def is_labelled(self) -> bool:
        return bool(self.other.tags or self.other.names or self.other.heads)

    @property
    def is_close(self) -> bool:
        return projecting.is_close(self.own.words, self.links)

    @property
    def is_projected(self) -> bool:
        return self.is_labelled and self.is_close


def own(person: Person) -> QuerySet[Search]:
    person.require(searches.MINE)
    return searches.of(KIND).filter(job__by=person)


@transaction.atomic
def start(
    pair: Pair, one: Asked | None = None, encoder: str = "", *, queued: bool = True, by: Person
) -> Search:
    """One pair, or else all that are accepted. It takes the place of the person's last of either sort."""
    earlier = own(by).filter(job__params__every=one is None)
    if one:
        if not one.sentence:
            one = one._replace(text=typed(one.text), translation=typed(one.translation))
        for text, system in zip(one[:2], pair, strict=True):
            if not 0 < len(text) <= MAX_TEXT or len(system.words(text)) > aligning.LONGEST:
                raise Refusal(
                    f"Each side needs 1 to {aligning.LONGEST} words, in up to {MAX_TEXT:,} characters: "
                    "give one sentence and its translation."
                )
    encoder, called = encoders.checked(encoder, by)
    queue = "" if not queued else Queue.PREDICT if one else Queue.CPU
    searches.hold()
    searches.remove(earlier)
    return searches.start(KIND, pair, queue, called, by=by, encoder=encoder, every=one is None, one=one)


def work(claim: Claim) -> None:
    search = searches.claimed(claim)
    reading = Reading(claim.job.by, search.pair)
    asked = (
        _accepted(reading) if claim.job.params["every"] else _one(Asked(*claim.job.params["one"]), reading)
    )
    known, labels = reading.known(), Labels(reading)
    rows, projected = [], 0
    with encoders.opened(claim, reading.sources) as encoder:
        for first in range(0, len(asked), AT_ONCE):
            some = asked[first : first + AT_ONCE]
            claim.progress("Aligning words", begun := first / len(asked))
            ours = [search.system.words(each.text) for each in some]
            theirs = labels.of([each.translation for each in some])
            span = begun, (first + len(some)) / len(asked)
            for each, aligned in zip(some, _aligned(ours, theirs, known, encoder, claim, span), strict=True):
                projected += aligned.is_projected
                rows.append(_row(search, each, aligned))
    with transaction.atomic():
        searches.hold()
        searches.finish(claim, search, rows, reading.sources, pairs=len(rows), projected=projected)


def shown(search: Search, *, by: Person) -> QuerySet[Alignment]:
    by.require(searches.MINE)
    (gate := Gate(by, Purpose.TRAIN)).require(search.sources)
    rows = Alignment.objects.filter(searches.passing(gate), search=search).order_by("pk")
    rows = rows.filter(Q(sentence=None) | Q(text=F("sentence__text"), translation=F("other__text")))
    accepted = Translation.objects.filter(sentence=OuterRef("sentence"), translation=OuterRef("other"))
    standing = accepted.filter(Record.passing(gate), Translation.KEPT)
    return rows.filter(Exists(standing)) if search.job.params["every"] else rows


def take(search: Search, *, by: Person) -> str:
    """As CoNLL-U, the sentences that have labels and enough links to trust them."""
    (gate := exporting.require_allowed(by)).require(search.sources)
    rows = shown(search, by=by).filter(searches.passing(gate)).iterator(AT_ONCE)
    both = ((row, Aligned.of(row)) for row in rows)
    blocks = list(
        conllu(Projected(r.text, found.own, r.translation) for r, found in both if found.is_projected)
    )
    if not blocks:
        raise Refusal(
            f"No labels could be projected: import tagged sentences in {search.glossed_in}, "
            "or align closer translations."
        )
    audit.record(by, "exported", search, format="conllu", sentences=len(blocks))
    return "".join(blocks)


def _one(asked: Asked, reading: Reading) -> list[Asked]:
    stored = Sentence.objects.filter(pk__in=[pk for pk in (asked.sentence, asked.other) if pk])
    reading.sources.update(stored.values_list("source", flat=True))
    return [asked]


def _accepted(reading: Reading) -> list[Asked]:
    columns = ("sentence__text", "translation__text", "sentence", "translation")
    if not (rows := list(reading.translations.values_list(*columns)[: MOST + 1])):
        raise Refusal(
            f"No sentence is translated into {reading.pair.glossed_in} yet: import or mine some pairs."
        )
    if len(rows) > MOST:
        raise Refusal(
            f"Up to {MOST:,} pairs are aligned together, and the project has more: align them singly."
        )
    return [Asked(*row) for row in rows]


def _aligned(
    ours: list[list[str]],
    theirs: list[Labelled],
    known: Known,
    encoder: "Encoder | None",
    claim: Claim,
    span: tuple[float, float],
) -> Iterator[Aligned]:
    others, vectors = [each.labels.words for each in theirs], None
    if encoder:
        rows = encoder.words([*ours, *others], span)
        vectors = list(zip(rows[: len(ours)], rows[len(ours) :], strict=True))
    pairs = list(zip(ours, others, strict=True))
    found = aligning.align(pairs, known, vectors, lambda _: claim.progress("Aligning words", claim.fraction))
    for words, (labels, guessed), links in zip(ours, theirs, found, strict=True):
        yield Aligned(projecting.project(words, labels, links), labels, links, guessed)


def _row(search: Search, asked: Asked, aligned: Aligned) -> Alignment:
    data: Any = msgspec.to_builtins(aligned)
    return Alignment(
        search=search,
        text=asked.text,
        translation=asked.translation,
        sentence_id=asked.sentence,
        other_id=asked.other,
        data=data,
    )
