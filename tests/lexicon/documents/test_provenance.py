from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.parts import Part, copy
from lexicon.documents.provenance import credit, graft, redact, sources
from tests.lexicon.documents.trees import edits, entries, entry, facts, field, sense, texts

ALLOWED = {1, 3}


def test_credit_goes_only_to_what_has_no_source():
    document = entry("mbwa", sense("dog"))
    document.parts[0].fields.append(field("gloss", "hound"))
    credit(document, 2)
    assert [each.sources for each in document.parts[0].fields] == [[1], [2]]
    assert sources(document) == {1, 2}


@given(entries())
def test_redacting_shows_just_what_allowed_sources_gave(whole):
    before = copy(whole)
    given_ = {(p.id, f.key, f.text) for p in whole.walk() for f in p.fields if 1 in f.sources}
    assert facts(redact(whole, ALLOWED)) == given_
    assert redact(whole, {1, 2}) == whole == before


def test_a_hidden_part_that_holds_a_shown_field_loses_its_notes():
    hidden = Part(
        "sense", fields=[field("gloss", "dog")], kept={"lift": 1}, details=[("a", "b")], sources=[2]
    )
    [shown] = redact(entry("mbwa", hidden), ALLOWED).parts
    assert (shown.text("gloss"), shown.kept, shown.details) == ("dog", None, [])


@settings(max_examples=400)
@given(entries(), st.data())
def test_grafting_keeps_what_was_hidden_and_shows_just_what_was_edited(whole, data):
    shown = redact(whole, ALLOWED)
    edited = data.draw(edits(shown, "n", sources=st.just([3])))
    before = copy(whole), copy(shown), copy(edited)
    grafted = graft(whole, shown, edited)
    assert facts(whole) - facts(shown) <= facts(redact(grafted, {2}))
    assert facts(redact(grafted, ALLOWED)) == facts(edited)
    assert (whole, shown, edited) == before


def test_deleting_a_sense_leaves_what_its_editor_could_not_see():
    whole = entry("mbwa", sense("dog", field("gloss", "hound", sources=[2]), id="s"), id="e")
    grafted = graft(whole, redact(whole, ALLOWED), entry("mbwa", id="e"))
    assert texts(grafted, "gloss") == ["hound"]
    assert redact(grafted, ALLOWED).parts == []


def test_retyping_a_value_beside_a_hidden_one_replaces_only_the_shown_one():
    whole = entry("mbwa", field("morph-type", "root", sources=[2]), morph_type="stem", id="e")
    grafted = graft(whole, redact(whole, ALLOWED), entry("mbwa", morph_type="phrase", id="e"))
    assert texts(grafted, "morph-type") == ["phrase", "root"]
