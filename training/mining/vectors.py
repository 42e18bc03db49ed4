"""Taking the language's word vectors out, for use elsewhere."""

from collections.abc import Callable

from lexicon.exchange import exporting
from lexicon.learned.evidence import Pair
from training.crosslingual import proposing, vectors
from training.crosslingual.terms import Reader, Text
from training.mining.reading import Reading, sample
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.sources import caution


def take(pair: Pair, tell: Callable[[str], None], *, by: Person) -> list[str]:
    """The lines of a .vec file, commonest word first."""
    gate, reading = exporting.require_allowed(by), Reading(by, pair)
    lines = sample(reading.own(), proposing.MOST_SENTENCES)
    gate.require(reading.sources)
    text = Text(Reader(pair.system.alphabet), [line.text for line in lines], lambda: None)
    terms = vectors.commonest(text)
    if text.counts[terms].sum() < proposing.FEWEST_WORDS:
        raise Refusal(
            f"Word vectors need {proposing.FEWEST_WORDS:,} words of text in {pair.system}: add more."
        )
    tell("Learning the language's word vectors")
    space, written = vectors.trained(text, terms), text.reader.written()
    rows = [
        " ".join([written[term], *(f"{value:.4f}" for value in vector)])
        for term, vector in zip(terms.tolist(), space.tolist(), strict=True)
        if term in written
    ]
    audit.record(by, "exported", by.project, kind="vectors", words=len(rows))
    if limit := caution(reading.sources):
        tell(limit)
    return [f"{len(rows)} {space.shape[1]}", *rows]
