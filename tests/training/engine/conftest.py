import pytest
import torch

from tests.tiny import tiny_decoder, tiny_model, tiny_t5
from tests.training.engine import toy
from tests.training.engine.running import carry_out
from tests.training.spec.writing import write_snapshot
from training.spec.options import Options
from training.spec.orders import Train

# Threads that spin while they wait, as torch's do outside the engine's process, make a toy run crawl.
torch.set_num_threads(1)

QUICK = {"steps": 30, "batch": 128, "rate": 0.003, "rank": 8, "new_tokens": 0, "precision": "fp32"}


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
    """Make an order on a new snapshot of `rows`, with these options or fields. No task means pretraining."""

    def make(rows, task=None, **changes):
        folder = tmp_path_factory.mktemp("run")
        options = {name: changes.pop(name) for name in Options.model_fields if name in changes}
        fields = {
            "recipe": "dictionary" if task else "pretrain",
            "task": task,
            "model": str(changes.pop("model", base)),
            "snapshot": write_snapshot(folder / "snapshot", rows),
            "output": folder / "adapter",
            "seconds": 3600,
            "options": Options(**QUICK | ({} if task else {"texts": ["own"]}) | options),
        }
        return Train(**fields | changes)

    return make


class _Runs(dict):
    def __init__(self, order_of):
        self.order_of = order_of

    def __missing__(self, name):
        return self.setdefault(name, carry_out(self.order_of(name)))


@pytest.fixture(scope="session")
def trained(order_for, bases):
    """Runs on the toy language, each made when first asked for: by task, or pretraining by family."""

    def order_of(name):
        if name in bases:
            return order_for(toy.text_rows(), model=bases[name])
        return order_for(toy.task_rows(name), name, **({"steps": 80} if name == "ner" else {}))

    return _Runs(order_of)
