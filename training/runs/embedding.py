"""Vectors for a job, from a pretrain run's adapter or from a base model."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import accumulate
from typing import TypeVar

import numpy as np

from training.runs import starting
from training.runs.child import PATIENCE_SECONDS, Child
from training.runs.models import Run
from training.runs.taking import require_usable
from training.spec.orders import Embed
from training.spec.vectors import Vectorise, Vectors
from workbench.errors import Refusal
from workbench.jobs.running import Claim
from workbench.projects import files
from workbench.projects.models import Person
from workbench.projects.roles import Permission

AT_ONCE = 256
"""Sentences in a question, after each of which progress shows."""

T = TypeVar("T")
Span = tuple[float, float]


def require(source: Run | str, *, by: Person) -> None:
    """Refuse at once what `encoder` would refuse in the job."""
    by.require(Permission.TRAIN)
    if not isinstance(source, Run):
        starting.base(source, Run.Recipe.PRETRAIN, by)
    elif source.recipe != Run.Recipe.PRETRAIN:
        raise Refusal(f"{source} is not pretraining: vectors come from a pretrain run or a base model.")
    else:
        require_usable(source, by=by)


@contextmanager
def encoder(claim: Claim, source: Run | str = "") -> Iterator["Encoder"]:
    """Load a run's adapter, or the base model of this name or else the default one, for the job's owner.

    The engine is the job's own, so that it ends with the job and no page waits behind it.
    """
    require(source, by=claim.job.by)
    claim.progress("Loading the model", claim.fraction)
    if isinstance(source, Run):
        files.unpack(source.artifact.open("rb"), adapter := claim.folder / f"adapter-{source.pk}")
        order = Embed(adapter=adapter)
    else:
        model, revision = starting.base(source, Run.Recipe.PRETRAIN, claim.job.by)
        order = Embed(model=model, revision=revision or None)
    with closing(Child(order, claim.folder)) as engine:
        yield Encoder(engine, claim)


class Encoder:
    """Every vector has length 1. The job's progress goes from the start of a `span` to its end."""

    def __init__(self, engine: Child, claim: Claim) -> None:
        self.engine, self.claim = engine, claim

    def sentences(self, texts: Sequence[str], span: Span = (0, 1)) -> np.ndarray:
        """A row for each text, in 32 bits."""
        return self._rows(texts, lambda some: Vectorise(texts=some), span).astype(np.float32)

    def words(self, sentences: Sequence[Sequence[str]], span: Span = (0, 1)) -> list[np.ndarray]:
        """For each sentence, a row for each of its words, in 16 bits: they are many."""
        rows = self._rows(list(map(list, sentences)), lambda some: Vectorise(sentences=some), span)
        return np.split(rows, list(accumulate(map(len, sentences))))[:-1]

    def _rows(self, items: Sequence[T], question: Callable[[list[T]], Vectorise], span: Span) -> np.ndarray:
        tables, (first, last) = [], span
        for start in range(0, max(1, len(items)), AT_ONCE):
            self.claim.progress("Reading with the model", first + (last - first) * start / max(1, len(items)))
            self.engine.ask(question(list(items[start : start + AT_ONCE])))
            while not isinstance(event := self.engine.event(PATIENCE_SECONDS, self.claim.check), Vectors):
                pass
            tables.append(event.rows)
        return np.concatenate(tables)
