import os

import pytest

from tests.tiny import tiny_model
from tests.training.runs.making import sample
from workbench.runtime import hardware


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    texts = [sample("sentences.txt"), sample("english-pos.conll"), sample("dictionary.tsv")]
    return str(tiny_model(tmp_path_factory.mktemp("model"), texts))


@pytest.fixture
def with_text(committed):
    committed.load(sample("sentences.txt"), "sentences", "sentences.txt")
    return committed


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
