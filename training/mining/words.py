"""Proposing translations for the words that the dictionary lacks."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from django.core.files.storage import default_storage
from django.db import transaction

from collection.tasks.kinds import WORD
from lexicon.learned.evidence import Pair
from training.mining import proposals, searches
from training.mining.models import Proposal, Search
from training.mining.reading import Line, Reading, sample
from workbench.errors import Refusal
from workbench.jobs.models import Queue
from workbench.jobs.running import Claim
from workbench.projects import files
from workbench.projects.models import Person, WritingSystem
from workbench.writing.text import typed

if TYPE_CHECKING:
    from training.crosslingual import proposing

KIND = Search.Kind.WORDS
USUAL_WORDS, MOST_WORDS = 200, 5000
MAX_UPLOAD = 300_000_000
HANDY = range(30, 140)
"""The lengths of the sentences that make the best examples."""


@transaction.atomic
def start(
    pair: Pair,
    most: int | None = None,
    vectors: Path | IO[bytes] | None = None,
    *,
    queued: bool = True,
    by: Person,
) -> Search:
    """For the `most` commonest words. `vectors` are the gloss language's: an upload, or a command's file."""
    if not 1 <= (most := USUAL_WORDS if most is None else most) <= MOST_WORDS:
        raise Refusal(f"Ask for 1 to {MOST_WORDS:,} words.")
    name = typed(Path(str(vectors.name)).name)[-200:] if vectors else ""
    path = str(vectors) if isinstance(vectors, Path) else ""
    search = searches.start(KIND, pair, Queue.CPU if queued else "", name, by=by, most=most, path=path)
    if vectors and not isinstance(vectors, Path):
        if vectors.seek(0, 2) > MAX_UPLOAD:
            raise Refusal(
                f"That file is larger than {MAX_UPLOAD // 10**6} MB: give only its first lines, "
                "which hold the commonest words."
            )
        vectors.seek(0)
        search.upload = files.store("vectors", vectors)
        search.save(update_fields=["upload"])
    return search


def work(claim: Claim) -> None:
    from training.crosslingual import proposing  # Pages load this module, and need no optimiser.

    search = searches.claimed(claim)
    reading, ready, most = (
        Reading(claim.job.by, search.pair),
        _vectors(search, claim),
        claim.job.params["most"],
    )
    own, other = (sample(lines, proposing.MOST_SENTENCES) for lines in (reading.own(), reading.other()))
    if not own:
        raise Refusal(f"The project has no text in {search.system}: import some as sentences.")
    if not (other or ready):
        raise Refusal(
            f"The project has no text in {search.glossed_in}: import some, or give a file of word vectors."
        )
    ours, theirs = ([line.text for line in lines] for lines in (own, other))
    wanted = most + len(proposals.Past(search).words)
    found = proposing.propose(
        ours, theirs, reading.known(), ready=ready, most=wanted, progress=claim.progress
    )
    rows = list(_rows(search, found.words, own, None if ready else other))
    with transaction.atomic():
        searches.hold()
        past = proposals.Past(search)
        searches.drop_uploads([search.upload])
        search.upload = ""
        new = [row for row in rows if not past.has_word(row.text)][:most]
        trial = {name: getattr(found.trial, name) for name in ("words", "at_1", "at_10")}
        searches.finish(claim, search, new, reading.sources, own=len(own), other=len(other), trial=trial)
        searches.replace_earlier(search)


def _vectors(search: Search, claim: Claim) -> Path | None:
    if not search.upload:
        return Path(path) if (path := claim.job.params["path"]) else None
    with default_storage.open(search.upload) as stored, (copy := claim.folder / "vectors").open("wb") as out:
        shutil.copyfileobj(stored, out)
    return copy


def _rows(
    search: Search, words: Sequence["proposing.Proposal"], own: list[Line], other: list[Line] | None
) -> Iterator[Proposal]:
    """With no `other`, the glosses are a file's, and rest on no sentence."""
    words = [each for each in words if each.glosses and len(each.word + each.glosses[0][0]) <= WORD]
    examples = _examples([each.word for each in words], own, search.system)
    uses = _examples([each.glosses[0][0] for each in words], other or [], search.glossed_in)
    for each in words:
        (gloss, score), *rivals = each.glosses
        if gloss == each.word and gloss.istitle():  # A name is not worth a speaker's time.
            continue
        if each.word.casefold() in examples and (other is None or gloss.casefold() in uses):
            yield Proposal(
                search=search,
                text=each.word,
                translation=gloss,
                score=score,
                count=each.count,
                rivals=[rival for rival, _ in rivals],
                sentence_id=examples[each.word.casefold()],
                other_id=uses.get(gloss.casefold()),
            )


def _examples(words: Collection[str], lines: list[Line], system: WritingSystem) -> dict[str, int]:
    """A sentence for each word: if possible one that every member may see, and of a handy length."""
    wanted, found = {word.casefold() for word in words}, dict[str, int]()
    lines = sorted(lines, key=lambda line: (not line.for_members, len(line.text) not in HANDY))
    for line in lines:
        if not wanted:
            break
        seen = wanted.intersection(system.words(line.text.casefold()))
        found |= dict.fromkeys(seen, line.pk)
        wanted -= seen
    for word in wanted:  # It was only ever joined to another, by a hyphen or an apostrophe.
        if holder := next((line for line in lines if word in line.text.casefold()), None):
            found[word] = holder.pk
    return found
