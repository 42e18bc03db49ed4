import pytest

from benchmarks.compare_lift import differences
from tests.lexicon.formats.lift.files import FULL, entry, form, lift

CAT, DOG = form("en", "cat", "gloss"), form("en", "dog", "gloss")


def test_a_lost_value_is_named():
    assert differences(FULL, FULL.replace(b' who="Asha"', b"")) == [
        "entry paka_1, sense s1: /gloss[en]/annotation[checked yes]@who lacks 'Asha'"
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("puss", ""),
        ('lang="bnt"', 'lang="sw"'),
        ('<span class="b">too</span>', "too"),
        ("citation", "lexical-unit"),
        ('type="grammar"', 'type="usage"'),
        ('id="s2"', 'id="s9"'),
        ('guid="g2"', 'guid="g9"'),
        ("2021-03-04", "2022-03-04"),
        ("Mombasa", "Lamu"),
        ("The plural form", ""),
    ],
)
def test_any_change_is_found(old, new):
    assert differences(FULL, FULL.replace(old.encode(), new.encode()))


@pytest.mark.parametrize(
    "shape",
    [
        entry("a", "<sense>{}</sense><sense>{}</sense>"),
        entry("a", '<sense id="1">{}<subsense id="2">{}</subsense></sense>'),
        entry("a", "<etymology>{}</etymology><etymology>{}</etymology>"),
        entry("a", "<sense>{}</sense>") + entry("b", "<sense>{}</sense>"),
    ],
)
def test_values_that_changed_places_are_found(shape):
    assert len(differences(lift(shape.format(CAT, DOG)), lift(shape.format(DOG, CAT)))) == 2


def test_what_may_differ():
    header = '<header><ranges><range id="r" href="{}"/></ranges></header>'.format
    source = lift(
        header("old"),
        '<entry id="gone" dateDeleted="2020-01-01"/>',
        entry("e\u0301", f"<sense>{CAT}</sense>", 'id="a" dateModified="2020-01-01"'),
    )
    inside = f'<trait name="kusanya" value="1"/><sense id="new">{DOG}{CAT}</sense>'
    export = lift(header("new"), entry("b"), entry("é", inside, 'id="a" guid="g" dateModified="2021-01-01"'))
    assert differences(source, export) == []
