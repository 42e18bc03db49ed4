import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.documents import rewriting
from lexicon.documents.parts import copy
from lexicon.documents.provenance import redact
from lexicon.documents.rewriting import Condition, Rewrite, Rewriter, Spot, Unfit
from tests.lexicon.documents.trees import TEXTS, entries, entry, facts, field, part, sense, texts
from workbench.errors import Refusal

GLOSS, POS = Spot("sense", "gloss", "en"), Spot("sense", "pos")


def rewritten(document, *rewrite, where=None, **options):
    Rewriter(Rewrite(*rewrite, **options), where, {1, 9}, 9).apply(document)
    return document


@given(entries(), st.sampled_from(["replace", "set", "add", "clear"]), st.sampled_from([GLOSS, POS]), TEXTS)
def test_a_rewrite_says_whether_it_changed_anything_and_leaves_what_is_hidden(document, action, spot, text):
    before, rewriter = copy(document), Rewriter(Rewrite(action, spot, text, find="a"), None, {1, 9}, 9)
    assert rewriter.apply(document) == (document != before)
    assert facts(before) - facts(redact(before, {1})) <= facts(redact(document, {2}))
    assert not rewriter.apply(document)


def test_replacing_keeps_the_sources_and_notes_of_a_field_and_stays_in_its_language():
    glosses = field("gloss", "to eat", kept={"lift": 1}), field("gloss", "to eat", lang="fr")
    document = rewritten(entry("la", part("sense", *glosses)), "replace", GLOSS, find="to ")
    assert [(each.text, each.kept, each.sources) for each in document.parts[0].fields] == [
        ("eat", {"lift": 1}, [1]),
        ("to eat", None, [1]),
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"find": "a.", "text": r"\1"}, r"Ab \1"),
        ({"find": "a", "text": "e\u0301", "ignore_case": True}, "éb é."),
        ({"find": r"(\w)(\w)", "text": r"\2\1", "is_pattern": True}, "bA a."),
    ],
)
def test_only_a_regular_expression_has_special_characters(options, expected):
    assert texts(rewritten(entry("x", sense("Ab a.")), "replace", GLOSS, **options), "gloss") == [expected]


def test_a_condition_on_senses_narrows_the_edit_to_them():
    def paa():
        return entry(
            "paa", sense("roof", part("example", form="a")), sense("to rise", part("example", form="b"))
        )

    verbs = Condition(GLOSS, "contains", "TO ", ignore_case=True)
    document = rewritten(paa(), "set", POS, "v", where=verbs)
    assert [each.named("pos") for each in document.parts] == [[], [field("pos", "v", sources=[9])]]
    document = rewritten(paa(), "clear", Spot("example", "form"), where=verbs)
    assert [len(each.parts) for each in document.parts] == [1, 0]
    document = rewritten(paa(), "set", POS, "n", where=Condition(Spot("entry", "headword"), "equals", "paa"))
    assert texts(document, "pos") == ["n", "n"]


def test_a_hidden_value_meets_no_condition():
    document = entry("paa", part("sense", field("gloss", "secret", sources=[2])))
    assert Condition(GLOSS, "contains", "secret").parts(document, {1}) == []
    assert Condition(GLOSS, "empty").parts(document, {1}) == document.parts


def test_setting_replaces_and_adding_keeps():
    def dog():
        return entry("mbwa", sense("dog", field("gloss", "cur"), pos="n"))

    assert texts(rewritten(dog(), "set", GLOSS, "hound"), "gloss") == ["hound"]
    assert texts(rewritten(dog(), "add", GLOSS, "hound"), "gloss") == ["dog", "cur", "hound"]
    assert texts(rewritten(dog(), "add", POS, "v"), "pos") == ["n"]
    assert texts(rewritten(entry("mbwa"), "set", POS, "n"), "pos") == ["n"]


@pytest.mark.parametrize("options", [{"text": ""}, {"text": "a" * 300}])
def test_a_headword_is_never_emptied_or_spoilt(options):
    with pytest.raises(Unfit):
        rewritten(entry("mbwa"), "replace", Spot("entry", "headword"), find="mbwa", **options)


@pytest.mark.parametrize(
    ("action", "spot", "options", "sentence"),
    [
        ("replace", GLOSS, {}, "text to find"),
        ("replace", GLOSS, {"find": "(", "is_pattern": True}, "not a regular expression"),
        ("replace", GLOSS, {"find": "(a{999}){999}", "is_pattern": True}, "repeats too much"),
        ("replace", GLOSS, {"find": "a", "text": r"\2", "is_pattern": True}, "does not fit"),
        ("replace", GLOSS, {"find": "(a|aa)+$", "is_pattern": True}, "takes too long"),
        ("replace", Spot("example", "audio"), {"find": "a"}, "not changed"),
        ("set", Spot("sense", "gloss"), {"text": "a"}, "language"),
        ("set", Spot("sense", "other"), {"text": "a"}, "needs a name"),
        ("set", POS, {"text": " "}, "new value"),
    ],
)
def test_a_bad_rewrite_is_refused_with_its_cause(monkeypatch, action, spot, options, sentence):
    monkeypatch.setattr(rewriting, "PATTERN_SECONDS", 0.2)
    with pytest.raises(Refusal, match=sentence):
        rewritten(entry("x", sense("a" * 90 + "!")), action, spot, **options)
