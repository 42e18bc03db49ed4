from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.combining import combine
from lexicon.documents.parts import copy
from lexicon.documents.provenance import redact
from lexicon.documents.reading import headword
from tests.lexicon.documents.trees import entries, entry, facts, field, part, sense, texts

ALL = {1, 2}


def credited(document):
    return {(f.text, f.lang, source) for p in document.walk() for f in p.fields for source in f.sources}


@settings(max_examples=300)
@given(entries("a"), entries("a") | entries("b"), st.sampled_from([ALL, {1}]))
def test_every_value_stays_with_just_its_sources(stays, goes, allowed):
    before = copy(stays), copy(goes)
    combined, ids = combine(stays, goes, allowed)
    assert credited(combined) == credited(stays) | credited(goes)
    assert facts(stays) <= facts(combined)
    assert headword(redact(combined, allowed)).text == headword(redact(stays, allowed)).text
    present = [inner.id for inner in combined.walk()]
    assert len(present) == len(set(present))
    assert {ids.get(inner.id, inner.id) for inner in goes.walk()} <= set(present)
    assert (stays, goes) == before


@given(entries())
def test_an_entry_and_its_copy_say_nothing_twice(document):
    assert facts(combine(document, document, ALL)[0]) == facts(document)


def test_like_senses_join_and_others_follow():
    said = part("example", form="paa la nyumba")
    stays = entry("paa", sense("roof", said, id="roof", pos="n"), sense("fly", pos="v"))
    other = part(
        "example", field("audio", "a.wav", file="f"), form="paa la nyumba", translation="a house's roof"
    )
    goes = entry("paa", sense("Roof", other, id="top", domain="house"), sense("fly", pos="n"), source=2)
    combined, ids = combine(stays, goes, ALL)
    assert [(texts(each, "gloss"), texts(each, "pos")) for each in combined.parts] == [
        (["roof", "Roof"], ["n"]),
        (["fly"], ["v"]),
        (["fly"], ["n"]),
    ]
    [example] = combined.parts[0].parts
    assert [(each.name, each.sources) for each in example.fields] == [
        ("form", [1, 2]),
        ("translation", [2]),
        ("audio", [2]),
    ]
    assert ids["top"] == "roof"


def test_a_differing_headword_becomes_a_variant_and_a_clashing_value_an_other_field():
    ipa = field("lexeme", "mbʷa", lang="sw-fonipa", kept={"lift": 1})
    goes = entry("mmbwa", ipa, morph_type="root", homograph="2")
    combined, _ = combine(entry("mbwa", morph_type="stem"), goes, ALL)
    assert [(each.name, each.type, each.text) for each in combined.fields] == [
        ("lexeme", "", "mbwa"),
        ("morph-type", "", "stem"),
        ("other", "Morpheme type (merged entry)", "root"),
        ("other", "Homograph number (merged entry)", "2"),
    ]
    [variant] = combined.of_kind("variant")
    assert [(each.text, each.kept) for each in variant.named("form")] == [
        ("mmbwa", None),
        ("mbʷa", {"lift": 1}),
    ]


def test_another_spelling_of_the_same_word_joins_the_headword():
    combined, _ = combine(entry("mbwa"), entry("mbwa", field("lexeme", "مبوا", lang="sw-Arab")), ALL)
    assert (texts(combined, "lexeme"), combined.parts) == (["mbwa", "مبوا"], [])


def test_two_recordings_with_one_name_both_stay():
    one, other = (entry("a", part("pronunciation", field("audio", "a.wav", file=file))) for file in "xy")
    combined, _ = combine(one, other, ALL)
    assert [each.file for each in combined.parts[0].fields] == ["x", "y"]


def test_what_formats_kept_stays_or_becomes_a_field():
    def side(format_, label):
        made = entry("a", field("note", "n", kept={format_: label}))
        made.kept, made.details = {format_: label}, [(label, "value")]
        return made

    combined, _ = combine(side("lift", "one"), side("toolbox", "two"), ALL)
    assert combined.kept == combined.fields[1].kept == {"lift": "one", "toolbox": "two"}
    assert combined.details == [("one", "value"), ("two", "value")]
    combined, _ = combine(side("lift", "one"), side("lift", "two"), ALL)
    assert (combined.kept, combined.fields[-1].type) == ({"lift": "one"}, "two (merged entry)")


def test_hidden_notes_stay_hidden():
    goes = entry("a", field("note", "n", details=[("secret", "x")]), source=2)
    goes.details = [("secret", "y")]
    combined, _ = combine(entry("a", note="n"), goes, {1})
    assert "secret" not in str(redact(combined, {1}))
    assert str(combined).count("secret") == 2


def test_a_relation_between_the_two_goes_and_one_between_senses_follows():
    stays = entry("a", field("relation", "b", ref="B"), sense("one", id="s"), id="A")
    goes = entry("b", sense("one", id="t"), sense("two", field("relation", "b", ref="t")), id="B")
    combined, _ = combine(stays, goes, ALL)
    assert [each.ref for inner in combined.walk() for each in inner.named("relation")] == ["s"]
