"""The `dictionary` recipe: a tagger or classifier from a gloss language's labels and the dictionary."""

from collections.abc import Callable, Iterator
from itertools import chain

from training.engine import labelling
from training.engine.batches import Example, training_batches
from training.engine.loop import Learner, Plan, fit
from training.engine.model import Model
from training.engine.run import Run
from training.metrics import reports
from training.spec import needs
from training.spec.events import Result
from training.synthesis.mixture import Mixture
from training.synthesis.sentence import Sentence
from workbench.errors import Refusal

# The learning rate, the words in a batch, and the batches sorted together. A classifier has few labels in a
# batch, and length often goes with the label, so closely sorted batches would pull it from class to class.
TAGGER = 1.2e-3, 128, 32
CLASSIFIER = 5e-4, 192, 3
MOST_EPOCHS = 4


def train(run: Run, load: Callable[[list[str]], Model]) -> tuple[Model, Result]:
    data, seed = needs.labelled(run.order.task, run.order.snapshot), run.order.seed
    mixture = _mix(run, data)
    rows = [*chain(*data.source.values()), *data.own]
    after = load(sorted({label for row in rows for label in row.labels}))

    words = MOST_EPOCHS * sum(labelling.size_in_words(Sentence.of(row).tokens) for row in rows)
    rate, batch, pooled = CLASSIFIER if data.task == "classify" else TAGGER
    plan = Plan.sized(run, after, rate, batch, words, "words")

    def batches(sentences: Iterator[Sentence]) -> Iterator[list[Example]]:
        return training_batches(labelling.training_examples(after, sentences), plan.batch, seed, pooled)

    learners = [Learner("after", after, batches(mixture.after(seed)))]
    if data.test:
        run.log("The baseline, which sees only the gloss language, trains alongside for the same steps.")
        learners.insert(0, Learner("before", after.twin(), batches(mixture.before(seed))))
    else:
        run.log("There is no test set, so no baseline is trained.")
    test = [labelling.windows(after, Sentence.of(row).tokens) for row in data.test]
    steps = fit(run, learners, plan, len(learners) * sum(len(part.ids) for part in chain(*test)))

    if data.test:
        run.progress("Scoring")
        old, new = (labelling.predict(learner.model, test) for learner in learners)
        result = reports.of_labels(data.task, data.test, old, new, after.labels)
    else:
        result = reports.without_labels(data.task)
    result.settings = plan.settings(steps) | {"own_share": round(mixture.own_share, 3)}
    return after, result


def _mix(run: Run, data: needs.Labelled) -> Mixture:
    mixture = Mixture(data)
    routes = list(chain(*mixture.routes.values()))
    if not routes and not data.own:
        raise Refusal(
            "None of the dictionary's glosses occurs in the labelled sentences: check that its headword and "
            "gloss columns are not swapped, or import more words (--as dictionary)."
        )
    run.log(f"{len(mixture.source):,} labelled sentences are in a language of the dictionary's glosses.")
    for route in routes:
        run.log(f"From {route.name}, the dictionary covers {route.coverage:.0%} of their words.")
    if data.own:
        run.log(f"The language's own {len(data.own):,} make up {mixture.own_share:.0%} of the training.")
    return mixture
