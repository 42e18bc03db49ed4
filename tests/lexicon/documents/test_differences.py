from hypothesis import given

from lexicon.documents.differences import Difference, between
from tests.lexicon.documents.trees import entry, facts, field, part, sense, versions


@given(versions())
def test_the_differences_are_just_the_values_that_went_and_came(sides):
    before, after, _ = sides
    found = [each for each in between(before, after) if each.where != "Order"]
    for one, other, told in ((before, after, "before"), (after, before, "after")):
        expected = sorted(text for *_, text in facts(one) - facts(other))
        assert sorted(filter(None, (getattr(each, told) for each in found))) == expected
    assert between(before, before) == []


def test_a_difference_names_its_place():
    def dog(translation, *contents):
        return entry(
            "mbwa", sense("dog", part("example", id="x", translation=translation), id="s"), *contents
        )

    assert between(dog("a dog"), dog("the dog", field("other", "old", type="Register"))) == [
        Difference("Register", "", "", "old"),
        Difference("Sense 1, example 1: Translation (en)", "en", "a dog", "the dog"),
    ]


def test_reordering_is_a_difference():
    senses = [sense("roof", id="a"), sense("gazelle", id="b")]
    assert between(entry("paa", *senses), entry("paa", *senses[::-1])) == [
        Difference("Order", "", "Sense 2", "Sense 1")
    ]
