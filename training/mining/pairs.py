"""Finding translations among the sentences that have none, or between two files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from django.db import transaction

from collection.tasks.kinds import SENTENCE
from lexicon.formats import streams
from lexicon.learned import evidence
from lexicon.learned.evidence import Pair
from training.crosslingual import mining
from training.crosslingual.known import Known
from training.mining import encoders, proposals, searches
from training.mining.models import Proposal, Search
from training.mining.reading import Line, Reading
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Queue
from workbench.jobs.running import Claim
from workbench.projects.models import Person
from workbench.writing.text import typed

KIND = Search.Kind.PAIRS
READING = 0.8
"""The share of the time that an encoder takes."""


def start(pair: Pair, encoder: str = "", *, queued: bool = True, by: Person) -> Search:
    by.require(searches.MINE)
    encoder, called = encoders.checked(encoder, by)
    return searches.start(KIND, pair, Queue.CPU if queued else "", called, by=by, encoder=encoder)


def between(
    paths: Sequence[Path], pair: Pair, encoder: str, encoding: str, tell: Callable[[str], None], *, by: Person
) -> list[dict[str, Any]]:
    """Mine a command's two files with the project's dictionary, and keep nothing."""
    by.require(searches.MINE)
    asked = {"files": list(map(str, paths)), "tags": [side.tag for side in pair], "encoding": encoding}
    job = queueing.enqueue(KIND, "", by=by, encoder=encoders.checked(encoder, by)[0], **asked)
    try:
        return searches.run_now(job, tell).result or []
    finally:
        job.delete()


def work(claim: Claim) -> None:
    (_in_files if "files" in claim.job.params else _in_project)(claim)


def _in_project(claim: Claim) -> None:
    search = searches.claimed(claim)
    reading = Reading(claim.job.by, search.pair)
    known = reading.known()
    own = _unpaired(reading.own(), reading, "sentence")
    other = _unpaired(reading.other(), reading, "translation")
    for lines, language in ((own, search.system), (other, search.glossed_in)):
        if not lines:
            raise Refusal(f"The project has no sentence in {language} that lacks a translation: import some.")
    found = _mine([line.text for line in own], [line.text for line in other], known, reading, claim)
    matched = [(own[each.own], other[each.other], each.score) for each in found]
    with transaction.atomic():
        searches.hold()
        past = proposals.Past(search)
        rows = [
            Proposal(
                search=search,
                text=ours.text,
                translation=theirs.text,
                score=score,
                sentence_id=ours.pk,
                other_id=theirs.pk,
            )
            for ours, theirs, score in matched
            if not past.has_pair(ours.text, theirs.text)
        ]
        sizes = {"own": len(own), "other": len(other), "glosses": len(known.words), "pairs": len(known.pairs)}
        searches.finish(claim, search, rows, reading.sources, **sizes)
        searches.replace_earlier(search)


def _in_files(claim: Claim) -> None:
    asked, by = claim.job.params, claim.job.by
    own, other = (streams.lines(Path(name), asked["encoding"]) for name in asked["files"])
    for lines, name in zip((own, other), asked["files"], strict=True):
        if not any(map(str.strip, lines)):
            raise Refusal(f"{name} has no text: give a file with a sentence on each line.")
    reading = Reading(by, evidence.pair_of(by.project, *asked["tags"]))
    claim.finish(
        [
            {
                "score": each.score,
                "text": typed(own[each.own]),
                "translation": typed(other[each.other]),
                "line": each.own + 1,
                "other_line": each.other + 1,
            }
            for each in _mine(own, other, reading.known(), reading, claim)
        ]
    )


def _unpaired(lines: list[Line], reading: Reading, side: str) -> list[Line]:
    """Whichever copy of a text was translated. A longer one than a task can hold is passed over."""
    paired = set(reading.translations.values_list(f"{side}__fingerprint", flat=True))
    return [line for line in lines if line.fingerprint not in paired and len(line.text) <= SENTENCE]


def _mine(
    own: list[str], other: list[str], known: Known, reading: Reading, claim: Claim
) -> list[mining.Found]:
    """Down to the weakest, so that a threshold can be changed with no new search."""
    if max(len(own), len(other)) > mining.MOST:  # Before an encoder spends hours on them.
        raise Refusal(f"Mining takes up to {mining.MOST:,} sentences a side: give it files of that size.")
    vectors, done = None, 0.0
    with encoders.opened(claim, reading.sources) as encoder:
        if encoder:
            done = READING
            vectors = encoder.sentences(own, (0, done / 2)), encoder.sentences(other, (done / 2, done))
    return mining.mine(
        own,
        other,
        known,
        vectors,
        threshold=0,
        progress=lambda stage, fraction: claim.progress(stage, done + (1 - done) * fraction),
    )
