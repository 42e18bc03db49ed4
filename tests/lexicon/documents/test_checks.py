from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.documents.checks import clean
from lexicon.documents.parts import Field, Part, copy
from lexicon.documents.vocabulary import MAX_DEPTH, MAX_FIELDS, MAX_TEXT
from tests.lexicon.documents.trees import entries, entry, field, part, sense
from workbench.errors import Refusal


def test_only_what_people_type_is_left_in_nfc():
    typed = entry(
        " ba\u0301\x00 ", field("note", "one\ntwo", ref="x", kept={"lift": 1}), sense(" "), sense("", id="s")
    )
    assert clean(typed, empty_parts=frozenset("s")) == part(
        "entry", Part("sense", "s"), lexeme="bá", note="one\ntwo"
    )


@given(entries(), st.text())
def test_cleaning_twice_changes_nothing_more(document, text):
    document.fields.append(field("note", text))
    before = copy(document)
    assert clean(clean(document)) == clean(document)
    assert document == before


@pytest.mark.parametrize(
    ("document", "sentence"),
    [
        (sense("dog"), "outermost"),
        (entry(" ", sense("dog")), "needs a lexeme form"),
        (entry("a", part("entry", lexeme="b")), "no kind of part"),
        (entry("a", Part("chapter")), "no kind of part"),
        (entry("a", Field("colour", "red")), "no field's name"),
        (entry("a" * 251), "longer than 250"),
        (entry("a", note="n" * (MAX_TEXT + 1)), "longer than 20,000"),
        (entry("a", homograph="two"), "whole number"),
        (entry("a", other="nameless"), "needs a name"),
        (entry("a", *[field("note", "n")] * MAX_FIELDS), "at most 5,000"),
        (entry("a", reduce(lambda inner, _: sense("s", inner), range(MAX_DEPTH), sense("s"))), "nest"),
    ],
)
def test_what_cannot_be_stored_is_refused_with_its_cause(document, sentence):
    with pytest.raises(Refusal, match=sentence):
        clean(document)
