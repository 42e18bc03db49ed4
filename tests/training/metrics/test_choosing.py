import pytest

from training.metrics.choosing import recommend
from training.spec.events import Reading


def reading(model, tokens, bits, family="encoder", unknown=0.0, extended=1.5, covered=1.0):
    figures = {"tokens_a_word": tokens, "bits_per_byte": bits, "extended_tokens_a_word": extended}
    return Reading(model=model, family=family, unknown=unknown, script_coverage=covered, **figures)


@pytest.mark.parametrize(
    ("best", "other", "said"),
    [
        (reading("a", 2.5, 2.0), reading("b", 2.0, 2.4), "2.00 bits per byte on 80 held-out"),
        (reading("a", 2.0, 2.02), reading("b", 2.5, 2.0), "in 2.00 tokens a word"),
        (reading("a", 2.5, 2.0), reading("b", 2.0, None), "in 2.50 tokens a word"),
        (reading("a", 3.0, 3.0), reading("b", 1.1, 0.2, unknown=0.9), "unknown or in bytes: b."),
        (reading("a", 2.0, 3.0), reading("b", 2.6, 1.0, "decoder"), "b (decoder) 2.60"),
        (reading("a", 2.0, 3.0, unknown=0.2), reading("b", 1.1, 1.0, unknown=0.9), "cannot read 20%"),
        (reading("a", 2, 3, unknown=0.97, extended=1.4), reading("b", 1, 1, unknown=0.96), "add the letters"),
        (reading("a", 2, 3, unknown=0.98), reading("b", 11, 1, "decoder", 0, 1.7, 0), "add the letters"),
        (reading("a", 2.0, None), Reading(model="b"), "in 2.00 tokens a word"),
    ],
)
def test_neither_unknown_tokens_nor_another_familys_bits_win(best, other, said):
    for readings in ([best, other], [other, best]):
        model, reason = recommend(readings, 80)
        assert (model, said in reason) == ("a", True)


def test_nothing_is_recommended_unmeasured():
    assert recommend([Reading(model="a")], 0)[0] is None
