import os

import pytest

from tests.tiny import tiny_model
from tests.training.runs.making import sample
from training.engine import recipes
from training.engine.run import Run
from training.engine.survey import survey
from training.runs import train
from training.runs.reports import surveying
from training.spec.orders import Survey
from workbench.runtime import hardware


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    texts = [sample("sentences.txt"), sample("english-pos.conll"), sample("dictionary.tsv")]
    return str(tiny_model(tmp_path_factory.mktemp("model"), texts))


@pytest.fixture
def with_text(committed):
    committed.load(sample("sentences.txt"), "sentences", "sentences.txt")
    return committed


class InProcess:
    """The real engine behind `Child`'s interface, without the seconds that a process takes to import it."""

    def __init__(self, order, folder, gpus=0):
        self.events = []
        if isinstance(order, Survey):
            self.events.append(survey(order, self.events.append))
        else:
            self.events.append(recipes.train(Run(order, self.events.append)))

    def event(self, patience, meanwhile=None):
        return self.events.pop(0)

    def close(self):
        self.events.clear()


@pytest.fixture
def in_process(monkeypatch):
    """Processes that the test starts still have a real child."""
    for module in (train, surveying):
        monkeypatch.setattr(module, "Child", InProcess)


@pytest.fixture
def two_gpus(tmp_path, monkeypatch):
    """A stand-in for NVIDIA's driver. The engine's processes then run on the CPU."""
    (driver := tmp_path / "nvidia-smi").write_text(
        "#!/bin/sh\necho 0, GPU-a1, First\necho 1, GPU-b2, Second\n"
    )
    driver.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    hardware.installed.cache_clear()
    yield
    hardware.installed.cache_clear()
