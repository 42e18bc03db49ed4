from hypothesis import given, settings
from hypothesis import strategies as st

from training.engine.batches import MOST_PADDING, Labels, parts_of
from training.engine.trouble import in_halves


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(1, 300), max_size=60), st.integers(1, 500))
def test_parts_hold_each_example_once_and_fit_even_when_padded(sizes, tokens):
    parts = [[e.size for e in part] for part in parts_of([Labels([0] * n, [], []) for n in sizes], tokens)]
    assert [size for part in parts for size in part] == sorted(sizes)
    for part in parts:
        assert len(part) == 1 or (sum(part) <= tokens and len(part) * max(part) <= MOST_PADDING * tokens)


def test_work_that_runs_out_of_memory_is_done_in_halves():
    def work(batch):
        if len(batch) > 2:
            raise MemoryError
        return [-at for at in batch]

    assert dict(in_halves([[0, 1, 2, 3, 4], [5]], work)) == {at: -at for at in range(6)}
