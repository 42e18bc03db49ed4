import pytest

from tests.training.translating.making import fill
from training.translating import answering
from workbench.jobs import running


@pytest.fixture
def project(bench, monkeypatch):
    """All in one thread, and so in one transaction, which is far quicker to undo than commits are."""
    monkeypatch.setattr(answering, "AT_ONCE", 1)
    monkeypatch.setattr(running, "BEAT_SECONDS", 3600)
    return fill(bench)


@pytest.fixture
def threaded(committed):
    return fill(committed)
