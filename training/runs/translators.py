"""The project's own translator: which run it is, and translating with it."""

from collections.abc import Sequence

from lexicon.glossing.glosser import Glosser
from lexicon.learned.evidence import Pair
from training.runs import adopting
from training.runs.models import Run
from training.runs.warm import Warm
from training.spec.translating import DIRECTIONS, Translate, Translated
from training.synthesis import cues
from workbench.jobs.running import Claim
from workbench.projects.gate import Gate
from workbench.projects.models import WritingSystem

AT_ONCE = 16


def best(gate: Gate, pair: Pair, into_own: bool) -> Run | None:
    return adopting.current(gate, Run.Recipe.TRANSLATOR, pair=pair, score=DIRECTIONS[into_own])


def translate(run: Run, glosser: Glosser, texts: Sequence[str], into_own: bool, claim: Claim) -> list[str]:
    """One for each text: empty where a sentence is too long, or the output was empty, cut or looping."""
    alphabet = WritingSystem.objects.filter(tag=run.language).values_list("alphabet", flat=True).first()
    translations = []
    for start in range(0, len(texts), AT_ONCE):
        claim.check()
        read = cues.read(glosser, texts[start : start + AT_ONCE], into_own, alphabet or ())
        translations += Warm.ask_run(run, Translate(texts=read, into_own=into_own), Translated, claim).texts
    return translations
