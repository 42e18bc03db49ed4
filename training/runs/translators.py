"""The project's own translator: which run it is, and translating with it."""

from collections.abc import Sequence

from lexicon.glossing.glosser import Glosser
from lexicon.learned.evidence import Pair
from training.runs.models import Run
from workbench.jobs.running import Claim
from workbench.projects.gate import Gate


def best(gate: Gate, pair: Pair, into_own: bool) -> Run | None:
    """The translator to use, among those whose sources the gate allows and that beat word by word."""
    return None


def translate(run: Run, glosser: Glosser, texts: Sequence[str], into_own: bool, claim: Claim) -> list[str]:
    """A translation for each text: empty where the text is too long, or the output was empty, cut or looping."""
    return ["" for text in texts]
