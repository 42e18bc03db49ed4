import pytest

from tests.training.translating.making import fill
from training.translating import answering


@pytest.fixture
def project(bench, monkeypatch):
    """All in one thread, and so in one transaction, which is far quicker to undo than commits are."""
    monkeypatch.setattr(answering, "AT_ONCE", 1)
    return fill(bench)


@pytest.fixture
def threaded(committed):
    return fill(committed)
