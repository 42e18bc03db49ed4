import pytest

from benchmarks.compare_toolbox import differences
from tests.lexicon.formats.toolbox.exchange import marked

SOURCE = marked("lx a|sn 1|ge one|sn 2|ge two|se a b|ge three|lx a|ge caf\u00e9 noir|de")


def test_order_wrapping_composition_and_additions_are_no_difference():
    export = marked("lx a|ge cafe\u0301\n noir|lx new|lx a|sn 1|ge one|nt more|sn 2|ge two|se a b|ge three")
    assert differences(SOURCE, export) == []


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        ("\\ge two\n", "", "a: \\ge two is missing from a, sense 2"),
        ("\\ge two", "\\de two", "a: \\ge two is missing from a, sense 2"),
        ("\\sn 2\n\\ge two", "\\ge two\n\\sn 2", "a: \\ge two moved from a, sense 2"),
        ("\\se a b\n\\ge three", "\\ge three\n\\se a b", "a: \\ge three moved from a b, sense 1"),
        ("\\ge three\n\\lx a", "\\lx a\n\\ge three", "a: \\ge three is missing from a b, sense 1"),
        ("\\lx a\n\\ge c", "\\lx z\n\\ge c", "a: the record is missing"),
    ],
)
def test_lost_and_moved_values_are_caught(old, new, difference):
    assert differences(SOURCE, SOURCE.replace(old, new)) == [difference]
