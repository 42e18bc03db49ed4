import pytest

from tests.tiny import tiny_decoder, tiny_model, tiny_t5
from tests.training.engine import toy
from tests.training.spec.writing import write_snapshot
from training.engine.recipes import train
from training.engine.run import Run
from training.spec.orders import Train


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("base"), toy.TEXTS)


@pytest.fixture(scope="session")
def bases(base, tmp_path_factory):
    """A tiny model of each family."""
    return {
        "encoder": base,
        "decoder": tiny_decoder(tmp_path_factory.mktemp("decoder"), toy.TEXTS),
        "encoder-decoder": tiny_t5(tmp_path_factory.mktemp("t5"), toy.TEXTS),
    }


@pytest.fixture(scope="session")
def order_for(base, tmp_path_factory):
    """Make an order on a new snapshot of `rows`. No task means pretraining."""

    def make(rows, task=None, **changes):
        folder = tmp_path_factory.mktemp("run")
        fields = {
            "recipe": "dictionary" if task else "pretrain",
            "task": task,
            "model": str(base),
            "snapshot": write_snapshot(folder / "snapshot", rows),
            "output": folder / "adapter",
            "seconds": 3600,
        }
        return Train(**fields | changes)

    return make


@pytest.fixture(scope="session")
def trained(order_for):
    """For each task, the order, the events and the result of one training on the toy language."""
    runs = {}
    for task in ("pos", "ner", "classify", None):
        order, events = order_for(toy.task_rows(task) if task else toy.text_rows(), task), []
        runs[task] = order, events, train(Run(order, events.append))
    return runs
