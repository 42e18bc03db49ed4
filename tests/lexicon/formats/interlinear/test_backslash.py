import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lexicon.formats.interlinear import backslash
from tests.lexicon.formats.interlinear.lined import glossed, phrases, read, tale, written
from workbench.errors import Refusal


def sentence(*lines):
    return "".join(f"\\{line}\n" for line in lines) + "\n"


def test_glosses_and_classes_land_on_morphemes():
    text = sentence("t Nakoriat ,", "m na-kori=at ,", "p pfx-v=pro ,", "g CAUS-tire=OBJ ,", "l Tire it,")
    found = read(backslash, text)
    [phrase] = phrases(found)
    assert [(m.form, m.gloss, m.pos) for m in phrase.words[0].morphs] == [
        ("na-", "CAUS", "pfx"),
        ("kori", "tire", "v"),
        ("=at", "OBJ", "pro"),
    ]
    assert phrase.words[1].punctuation
    assert (found.stories[0].title, phrase.translations, found.misaligned) == ("tale", {"en": "Tire it,"}, [])


@pytest.mark.parametrize(
    ("lines", "words", "fault"),
    [
        (["t koria", "g tire-PL"], [("koria", "koria", "tire-PL")], ""),
        (["t koria", "m kori-a", "g"], [("koria", "kori-a", "")], ""),
        (["t abha", "m a-bha-", "g CM-top-"], [("abha", "a-bha-", "CM-top-")], ""),
        (["t mathe", "m ma=the", "g 1SG to"], [("mathe", "ma=the", "1SG to")], ""),
        (["t ko ria", "m kori-a", "g tire-PL"], [("koria", "kori-a", "tire-PL")], ""),
        (["t imm", "m im~m", "g hm"], [("imm", "im~m", "hm")], "“im~m” do not match the glosses “hm”"),
        (["t a b", "m a b", "g x y z"], [("a", "a", ""), ("b", "b", "")], "it has 2 words, and \\g has 3"),
        (["t a", "g x", "g y", "nt z"], [("a", "a", "x")], "it has a second \\g"),
    ],
)
def test_odd_sentences_keep_what_is_sure_and_come_back_whole(lines, words, fault):
    found = read(backslash, sentence(*lines))
    assert glossed(phrases(found)[0]) == words
    assert [fault in skip.reason for skip in found.misaligned] == ([True] if fault else [])
    assert written(backslash, *found.stories).decode() == sentence(*lines)


def line_of(letters, size):
    return st.lists(st.text(letters, min_size=1, max_size=5), min_size=size, max_size=size).map(" ".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.data(), st.integers(1, 3))
def test_any_tokens_come_back_exactly(data, size):
    text, segments, glosses = (data.draw(line_of(letters, size)) for letters in ("aé.", "aé-=.", "xP-=."))
    assume(not re.search("[-=]{2}", segments))
    file = sentence(f"t {text}", f"m {segments}", f"g {glosses}")
    found = read(backslash, file)
    words = phrases(found)[0].words
    assert " ".join(word.segments for word in words) == segments
    assert " ".join(word.glosses for word in words) == glosses


def test_a_text_from_elsewhere_is_written_one_token_a_word():
    assert written(backslash, tale()).decode() == sentence(
        "t Músa nakɔriat.",
        "m Músa na-kɔri=at",
        "p n ???-v=???",
        "g Moussa CAUS-get.tired=3SG",
        "l Moussa tired him.",
    ) + sentence("t Not yet glossed")


def test_a_guess_is_not_written_as_truth():
    story = tale()
    story.phrases[0].words[0].guess = True
    assert b"\\g ??? CAUS" in written(backslash, story)


def test_it_is_told_from_toolbox():
    assert backslash.fits(sentence("t a", "m a", "g b", "l c"))
    assert not backslash.fits(sentence("ref 1", "t a", "m a", "g b"))
    assert not backslash.fits(sentence("t ab", "m a    -b", "g long -PL"))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (sentence("lx kori", "ge tire"), "is a dictionary"),
        (sentence("ref 1", "tx kori"), "import it as a Toolbox text"),
        ("Plain words.", "has no lines that start with a marker"),
        (sentence("t", "l Nothing"), "line 1: it has no text"),
    ],
)
def test_other_files_are_refused_by_name(text, why):
    with pytest.raises(Refusal, match=why):
        read(backslash, text)
