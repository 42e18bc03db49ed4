import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.errors import Refusal
from workbench.writing import tags, words
from workbench.writing.text import fingerprints, normalise, typed


def fingerprint(text):
    return fingerprints(text)[0]


def test_normalising_composes_and_changes_nothing_else():
    assert normalise(" a\u0301 ﬁ ² ක්\u200dර ") == "á ﬁ ² ක්\u200dර"


def test_typed_text_is_one_line_that_the_database_can_hold():
    assert typed("a\r\nb\0c\ud800") == "a b c"


@pytest.mark.parametrize(
    "retyped",
    [
        "Ng’ombe wánakula.",
        "ng'ombe wanakula",
        "NGʼOMBE  WANAKULA !",
        "Ng’ombe wa\u0301nakula .",
        "Ng’ ombe wánakula",
    ],
)
def test_a_retyped_sentence_keeps_its_fingerprint(retyped):
    assert fingerprint(retyped) == fingerprint("Ng’ombe wánakula.")


@pytest.mark.parametrize(("one", "other"), [("कि", "को"), ("ŋa", "na"), ("...", "!!!"), ("ka1", "ka2")])
def test_different_texts_differ(one, other):
    assert fingerprint(one) != fingerprint(other)


def test_a_paragraph_holds_the_fingerprints_of_its_long_sentences():
    paragraph = fingerprints("Asante. Alisema: Watoto wanacheza mpira shuleni. Mama anapika wali.")
    assert fingerprint("Mama anapika wali") in paragraph
    assert fingerprint("watoto wanacheza mpira shuleni") in paragraph
    assert fingerprint("Asante") not in paragraph


@given(st.text())
def test_fingerprints_fit_their_column_in_either_normal_form(text):
    assert all(-(2**63) <= value < 2**63 for value in fingerprints(text))
    assert fingerprints(unicodedata.normalize("NFC", text)) == fingerprints(
        unicodedata.normalize("NFD", text)
    )


@pytest.mark.parametrize(
    ("text", "alphabet", "expected"),
    [
        ("Ng'ombe, xam-xam!", [], ["Ng'ombe", ",", "xam-xam", "!"]),
        ("!Xóõ na' sq7u", ["!", "'"], ["!Xóõ", "na'", "sq7u"]),
        ("a]^b", ["]", "^"], ["a]^b"]),
        ("می\u200cروم.", [], ["می\u200cروم", "."]),
        ("ฉันกินข้าว", [], ["ฉัน", "กิน", "ข้าว"]),
    ],
)
def test_words_follow_the_alphabet(text, alphabet, expected):
    assert words.split(text, alphabet) == expected


@given(st.text())
def test_splitting_loses_only_spaces(text):
    assert "".join("".join(words.split(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("given_", "clean"),
    [("WO", "wo"), ("wol", "wo"), ("bm_nkoo", "bm-Nkoo"), ("tl", "tl"), ("qaa-x-kal",) * 2, ("x-kal",) * 2],
)
def test_tags_are_cleaned(given_, clean):
    assert tags.clean(given_) == clean


@pytest.mark.parametrize("tag", ["", "Wolof", "wo--", "und", "zzz", "w o", "qaa-x-" + "a-" * 40 + "a"])
def test_what_is_no_tag_is_refused(tag):
    with pytest.raises(Refusal, match="not a language tag"):
        tags.clean(tag)


def test_scripts_share_a_language_and_private_names_do_not():
    assert tags.same_language("bm", "bm-Nkoo")
    assert tags.same_language("qaa-x-kal", "qaa-fonipa-x-kal")
    assert not tags.same_language("qaa-x-kal", "qaa-x-other")
