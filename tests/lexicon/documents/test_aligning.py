from hypothesis import given

from lexicon.documents.aligning import adopt_ids, carry_over, complete_ids
from lexicon.documents.checks import clean
from lexicon.documents.parts import copy
from tests.lexicon.documents.trees import entries, entry, facts, field, part, sense


@given(entries())
def test_an_entry_without_ids_gets_its_own_back(old):
    new, before = copy(old), copy(old)
    for inner in new.walk():
        inner.id = ""
    adopt_ids(new, old)
    assert facts(new) == facts(old)
    assert old == before


def test_senses_are_known_by_what_they_say_before_their_place():
    old = entry("paa", sense("roof", id="a", pos="n"), sense("gazelle", id="b", pos="n"))
    for glosses, by_position, expected in (
        (("gazelle", "ascend"), True, ["b", ""]),
        (("ascend", "gazelle"), True, ["a", "b"]),
        (("ascend", "gazelle"), False, ["", "b"]),
    ):
        new = entry("paa", *(sense(gloss, pos="n") for gloss in glosses))
        adopt_ids(new, old, by_position=by_position)
        assert [inner.id for inner in new.parts] == expected


def test_a_part_never_takes_the_id_of_another_kind_or_one_in_use():
    old = entry("paa", sense("roof", id="a"), part("variant", id="v", form="pa"))
    new = entry("paa", sense("roof"), sense("top", id="a"))
    adopt_ids(new, old)
    assert [inner.id for inner in new.parts] == ["", "a"]


def test_completing_keeps_the_first_of_a_repeated_id():
    document = entry("paa", sense("roof", id="a"), sense("top", id="a"), sense("gazelle"))
    complete_ids(document)
    assert document.parts[0].id == "a"
    assert len({inner.id for inner in document.walk()} - {""}) == 4


@given(entries())
def test_an_entry_saved_unedited_is_as_it_was(before):
    for inner in before.walk():
        for item in (inner, *inner.fields):
            item.kept, item.details = {"lift": inner.id}, [("label", inner.id)]
    edited = clean(before)
    carry_over(edited, before)
    assert edited == before


def test_a_retyped_field_keeps_its_notes_and_is_no_longer_its_sources():
    before = entry("mbwa", field("relation", "paka", ref="cat", kept={"lift": 1}), id="e")
    edited = part("entry", lexeme="mbwa", relation="simba", id="e")
    carry_over(edited, before)
    assert edited.fields[1] == field("relation", "simba", kept={"lift": 1})
