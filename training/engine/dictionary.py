"""The `dictionary` recipe: a tagger or classifier from a gloss language's labels and the dictionary."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from training.engine import labelling
from training.engine.batches import training_batches
from training.engine.loop import Learner, Plan, Series, fit
from training.engine.model import Model
from training.engine.run import Run
from training.metrics import reports
from training.spec import needs
from training.spec.events import Result
from training.spec.options import Options
from training.spec.rows import Task
from training.synthesis.mixture import Mixture
from training.synthesis.sentence import Sentence


@dataclass(frozen=True)
class Method:
    rate: float
    batch: int
    """In words."""
    pooled: int
    """Batches sorted together. Few, where length goes with the label and would pull the model to and fro."""
    from_prior: bool
    """Whether the head starts at the labels' frequencies, which spares the layers from learning them."""


METHODS: dict[Task, Method] = {
    "pos": Method(1.2e-3, 128, pooled=32, from_prior=False),
    "ner": Method(6e-4, 128, pooled=8, from_prior=True),
    "classify": Method(2e-4, 192, pooled=3, from_prior=True),
}
MOST_EPOCHS = 4
SENTENCES_FOR_PRIOR = 500
SENTENCES_TO_CHECK = 32


def train(run: Run, load: Callable[[list[str]], Model]) -> tuple[Model, Result]:
    data, seed = needs.labelled(run.order.task, run.order.snapshot), run.order.seed
    mixture = Mixture(data, Options(), seed)
    for note in mixture.notes:
        run.log(note)
    rows = [*chain(*data.source.values()), *data.own]
    after = load(sorted({label for row in rows for label in row.labels}))

    words = MOST_EPOCHS * sum(labelling.size_in_words(Sentence.of(row).tokens) for row in rows)
    method = METHODS[data.task]
    plan = Plan.sized(run, after, method.rate, method.batch, words, "words")

    def learner(series: Series, model: Model, stream: Callable[[], Iterator[Sentence]]) -> Learner:
        if method.from_prior:
            sample = islice(stream(), SENTENCES_FOR_PRIOR)
            model.expect(Counter(label for sentence in sample for label in sentence.labels))
        examples = labelling.training_examples(model, stream())
        return Learner(series, model, training_batches(examples, plan.batch, seed, method.pooled))

    learners = []
    if data.test:
        run.log("The baseline, which sees only the gloss language, trains alongside for the same steps.")
        learners.append(learner("before", after.twin(), mixture.before))
        sentences = [Sentence.of(row) for row in data.test]
    else:
        run.log("There is no test set, so no baseline is trained.")
        sentences = list(islice(mixture.after(), SENTENCES_TO_CHECK))
    learners.append(learner("after", after, mixture.after))
    inputs = [labelling.windows(after, sentence.tokens) for sentence in sentences]
    steps = fit(run, learners, plan, len(learners) * sum(len(part.ids) for part in chain(*inputs)))

    run.progress("Scoring")
    new = labelling.predict(after, inputs)
    if data.test:
        old = labelling.predict(learners[0].model, inputs)
        result = reports.of_labels(data.task, data.test, old, new, after.labels)
    else:
        taught = {label for sentence in sentences for label in sentence.labels if label}
        result = reports.without_labels(data.task, taught, new)
    result.settings = plan.settings(steps) | {"own_share": round(mixture.own_share, 3)}
    return after, result
