from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.merging import merge, settle
from lexicon.documents.parts import Field, Part, copy
from lexicon.documents.vocabulary import FIELDS
from tests.lexicon.documents.trees import entries, entry, facts, field, part, sense, texts, versions

MANY = settings(max_examples=300)


def ids(document):
    return [inner.id for inner in document.walk()]


def offered(conflicts):
    added = {(conflict.part, each.key, each.text) for conflict in conflicts for each in conflict.add}
    return added.union(*(facts(conflict.add_part) for conflict in conflicts if conflict.add_part))


@given(versions())
def test_merging_with_an_unchanged_side_gives_the_other_side(sides):
    base, ours, theirs = sides
    assert merge(base, ours, base) == (ours, [])
    merged, conflicts = merge(base, base, theirs)
    assert (facts(merged), ids(merged), conflicts) == (facts(theirs), ids(theirs), [])


@given(versions())
def test_the_same_edits_on_both_sides_are_made_once(sides):
    base, ours, _ = sides
    assert merge(base, ours, ours) == (ours, [])


@given(entries(), st.data())
def test_edits_to_separate_fields_both_survive(base, data):
    ours, theirs, both = copy(base), copy(base), copy(base)
    for mine, other, expected in zip(ours.walk(), theirs.walk(), both.walk(), strict=True):
        for index in range(len(expected.fields)):
            if side := data.draw(st.sampled_from([None, mine, other])):
                side.fields[index].text = expected.fields[index].text = f"new {index}"
    assert merge(base, ours, theirs) == (both, [])


@MANY
@given(versions(), st.booleans())
def test_nothing_new_on_either_side_is_lost_without_a_conflict(sides, ask):
    base, ours, theirs = sides
    merged, conflicts = merge(*sides, ask_to_delete=ask)
    assert facts(ours) - facts(base) <= facts(merged)
    assert facts(theirs) - facts(base) <= facts(merged) | offered(conflicts)
    assert facts(ours) & facts(theirs) <= facts(merged) <= facts(ours) | facts(theirs)


@MANY
@given(versions(), st.booleans())
def test_settling_every_conflict_gives_their_values(sides, ask):
    base, _, theirs = sides
    merged, conflicts = merge(*sides, ask_to_delete=ask)
    for conflict in conflicts:
        settle(merged, conflict)
    assert facts(theirs) - facts(base) <= facts(merged)
    assert not (facts(base) - facts(theirs)) & facts(merged)
    for inner in merged.walk():
        single = [each.key for each in inner.fields if not FIELDS[each.name].repeats]
        assert len(single) == len(set(single))


@given(versions())
def test_merging_and_settling_leave_the_three_versions_as_they_were(sides):
    before = tuple(map(copy, sides))
    merged, conflicts = merge(*sides, ask_to_delete=True)
    for conflict in conflicts * 2:
        settle(merged, conflict)
    assert len(set(ids(merged))) == len(ids(merged))
    for inner in merged.walk():
        for item in (inner, *inner.fields):
            item.sources.append(9)
    assert sides == before


def dog(*contents, **fields):
    return entry("mbwa", part("sense", *contents, id="s", **fields), id="e")


def test_where_both_changed_one_value_ours_stands_until_it_is_settled():
    merged, [conflict] = merge(dog(gloss="dog"), dog(gloss="hound"), dog(gloss="cur"))
    assert (texts(merged, "gloss"), conflict.kind) == (["hound"], "clash")
    settle(merged, conflict)
    assert texts(merged, "gloss") == ["cur"]


def test_two_new_glosses_both_stay_but_two_new_parts_of_speech_clash():
    merged, [conflict] = merge(dog(), dog(gloss="dog", pos="n"), dog(gloss="hound", pos="v"))
    assert (texts(merged, "gloss"), texts(merged, "pos")) == (["dog", "hound"], ["n"])
    assert [each.text for each in conflict.add] == ["v"]


def test_deletions_can_be_asked_about_but_a_moved_value_is_no_deletion():
    base = dog(gloss="dog", pos="n")
    merged, [conflict] = merge(base, base, dog(field("gloss", "dog", lang="en-GB")), ask_to_delete=True)
    assert (conflict.kind, [each.text for each in conflict.drop]) == ("deletion", ["n"])
    assert [(each.text, each.lang) for each in merged.parts[0].fields] == [("dog", "en-GB"), ("n", "")]


def test_a_sense_that_we_edited_outlives_their_deleting_it():
    merged, [conflict] = merge(dog(gloss="dog"), dog(gloss="hound"), entry("mbwa", id="e"))
    assert (texts(merged, "gloss"), conflict.drop_part) == (["hound"], "s")


def test_a_conflict_about_a_part_that_has_gone_is_passed_over():
    _, [conflict] = merge(dog(gloss="dog"), dog(gloss="hound"), dog(gloss="cur"))
    later = entry("mbwa", sense("wolf", id="other"), id="e")
    settle(later, conflict)
    assert texts(later, "gloss") == ["wolf"]


def test_each_format_keeps_its_own_notes_and_a_shared_value_has_both_sources():
    def side(name, source):
        return Part("entry", "e", [Field("lexeme", "mbwa", kept={name: 1}, sources=[source])], kept={name: 2})

    merged, _ = merge(Part("entry"), side("lift", 1), side("toolbox", 2))
    assert merged.kept == {"lift": 2, "toolbox": 2}
    assert merged.fields == [Field("lexeme", "mbwa", kept={"lift": 1, "toolbox": 1}, sources=[1, 2])]


def test_a_new_example_outlives_the_deleting_of_its_sense_even_if_another_says_the_same():
    old, new = (part("example", id=id_, translation="It barks.") for id_ in ("old", "new"))
    merged, [conflict] = merge(dog(old), dog(old, new), entry("mbwa", id="e"))
    assert ("new" in ids(merged), conflict.drop_part) == (True, "s")
