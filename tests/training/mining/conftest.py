import pytest

from tests.training.mining import making


@pytest.fixture
def project(bench):
    """A dictionary, and pairs that nobody has matched."""
    making.dictionary(bench)
    making.hide(bench)
    return bench
