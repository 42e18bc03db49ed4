import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.interlinear import Item
from lexicon.formats.interlinear import toolbox
from tests.lexicon.formats.interlinear.lined import glossed, phrases, read
from workbench.errors import Refusal

WRAPPED = r"""
    \_sh v3.0  400  Text
    \name The well
    \id well
    \genre tale

    \ref 1
    \ELANBegin 00:01:01.250
    \ELANEnd 63
    \ELANParticipant AB
    \tx nakori            boti
    \mb na-   kori        bo   - ti
    \ge CAUS- get tired   rice - field
    \ps pfx-  v           n    - n
    \lg K-    K           F    - K

    \tx zut
    \mb *zut
    \ge ***

    \ft The rice field
    tired him.
    \nt Said twice
    \ref 1
    \tx Not yet glossed
    \ref
    \tx

    \name The hare
    \id hare
    \ref
    \tx sande
    \ge hare
"""


def roles(found):
    return {tier.marker: f"{tier.target}:{tier.lang}".rstrip(":") for tier in found.tiers}


def test_texts_sentences_and_wrapped_bundles():
    found = read(toolbox, WRAPPED)
    well, hare = found.stories
    assert (well.title, well.id, well.items) == ("The well", "well", [Item("genre", "tale")])
    first, second = well.phrases
    assert glossed(first) == [
        ("nakori", "na-kori", "CAUS-get tired"),
        ("boti", "bo-ti", "rice-field"),
        ("zut", "zut", ""),
    ]
    assert (first.text, first.speaker, first.start, first.end) == ("nakori boti zut", "AB", 61250, 63000)
    assert (first.translations, first.items) == (
        {"en": "The rice field tired him."},
        [Item("note", "Said twice")],
    )
    assert (first.words[1].morphs[0].pos, first.words[1].morphs[0].items) == ("n", [Item("lg", "F")])
    assert (first.id, second.id, second.text, second.words) == ("1", "", "Not yet glossed", [])
    assert (hare.title, glossed(hare.phrases[0])) == ("The hare", [("sande", "sande", "hare")])
    assert [(skip.place, skip.reason) for skip in found.skipped] == [("line 25", "it has no text")]
    assert found.misaligned == []


RULERS = {
    "bytes": lambda text: len(text.encode()),
    "characters": len,
    "letters": lambda text: sum(not unicodedata.combining(letter) for letter in text),
}
forms = st.lists(st.sampled_from(["a", "kɔ̀", "é", "ŋ", "ти"]), min_size=1, max_size=3).map("".join)
glosses = st.lists(st.sampled_from(["go", "PL", "идти", "être"]), min_size=1, max_size=3).map(" ".join)
words = st.lists(st.lists(st.tuples(forms, glosses), min_size=1, max_size=3), min_size=1, max_size=5)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(words, st.sampled_from(list(RULERS)))
def test_glosses_with_spaces_land_under_their_morphemes(words, ruler):
    def padded(*cells):
        return [cell + " " * (max(map(RULERS[ruler], cells)) + 1 - RULERS[ruler](cell)) for cell in cells]

    # A line of a few letters can fit two ways of counting. The rest of a file tells them apart.
    words = [[("kɔ̀kɔ̀kɔ̀", "go")], *words]
    lines = ["\\tx ", "\\mb ", "\\ge "]
    for word in words:
        columns = [padded(*("-" * bool(n) + cell for cell in morph)) for n, morph in enumerate(word)]
        below = ["".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        cells = padded("".join(form for form, _ in word), *below)
        lines = [line + cell for line, cell in zip(lines, cells, strict=True)]
    found = read(toolbox, "\n".join(["\\ref 1", *lines]))
    assert [[(m.bare, m.gloss) for m in word.morphs] for word in phrases(found)[0].words] == words


@pytest.mark.parametrize(
    "lines",
    [
        ["\\tx koria bo", "\\mb kori -a bo", "\\ge tire -PL rice"],
        ["\\tx koria bo", "\\mb kori-a bo", "\\ge tire-PL rice"],
        ["\\tx koria\tbo", "\\mb kori -a\tbo", "\\ge tire -PL\trice"],
        ["\\text  koria    bo", "\\mb    kori -a  bo", "\\gloss tire -PL rice"],
        ["\\a koria    bo", "\\b kori -a  bo", "\\c tire -PL rice"],
    ],
)
def test_other_layouts(lines):
    [phrase] = phrases(read(toolbox, "\n".join(["\\ref 1", *lines])))
    assert glossed(phrase) == [("koria", "kori-a", "tire-PL"), ("bo", "bo", "rice")]
    assert len(phrase.words[0].morphs) == 2


def test_columns_that_drifted_when_accents_were_composed():
    text = r"""
        \ref 1
        \tx mùsu        báti bo
        \mb mùsu        báti bo
        \ge young woman   PRF    rice
    """
    assert [gloss for _, _, gloss in glossed(phrases(read(toolbox, text))[0])] == [
        "young woman",
        "PRF",
        "rice",
    ]


@pytest.mark.parametrize(
    ("morphemes", "glosses", "loose", "reason"),
    [
        ("kori -a bo", "tired -PL", ["ge"], "\\ge on line 4 does not align with \\mb"),
        ("kori -a bo", "get tired -PL", ["ge"], "\\ge on line 4 does not align with \\mb"),
        ("kori a bo la", "tire PL rice LOC", ["mb", "ge"], "\\mb on line 3 does not align with its words"),
    ],
)
def test_a_line_that_does_not_align_is_reported_and_kept(morphemes, glosses, loose, reason):
    found = read(toolbox, f"\\ref 1\n\\tx koria bo\n\\mb {morphemes}\n\\ge {glosses}")
    [phrase] = phrases(found)
    assert [word.glosses for word in phrase.words] == ["", ""]
    assert phrase.items == [Item(marker, {"mb": morphemes, "ge": glosses}[marker]) for marker in loose]
    assert [(skip.place, skip.reason) for skip in found.misaligned] == [("line 1", reason)]


def test_equal_counts_are_not_enough_when_the_words_have_slipped():
    found = read(toolbox, "\\ref 1\n\\tx e bo tira kola\n\\mb bo tira kola la")
    assert [word.morphs for word in phrases(found)[0].words] == [[]] * 4


SEVERAL = r"""
    \ref 1
    \tx boo   ti
    \mot bo    ti
    \mb bo    ti
    \ge rice  field
    \gr рис поле
    \gf riz   champ
    \ft A rice field
    \ftf Une rizière
    \foc None
"""


def test_several_languages():
    found = read(toolbox, SEVERAL, languages=("fr", "en"))
    assert roles(found) == {
        "tx": "text",
        "mot": "words",
        "mb": "morphemes",
        "foc": "other",
        "ge": "gloss:en",
        "gr": "gloss:ru",
        "gf": "gloss:fr",
        "ft": "translation:en",
        "ftf": "translation:fr",
    }
    [phrase] = phrases(found)
    morph = phrase.words[0].morphs[0]
    assert (found.stories[0].gloss_language, phrase.text, morph.gloss) == ("fr", "boo ti", "riz")
    assert morph.items == [Item("gloss", "rice", "en"), Item("gloss", "рис", "ru")]
    assert [note.split(", so ")[1][:13] for note in found.notes] == ["en is assumed"]


def test_a_marker_named_for_a_language_is_a_translation():
    text = "\\ref 1\n\\gw koria\n\\mph kori -a\n\\mgl tire -PL\n\\lg K -K\n\\id 12 -7\n\\eng They tire"
    assert roles(read(toolbox, text)) == {
        "gw": "words",
        "mph": "morphemes",
        "mgl": "gloss:en",
        "lg": "other",
        "id": "other",
        "eng": "translation:en",
    }


def test_a_person_overrides_the_proposal():
    found = read(toolbox, SEVERAL, ft="translation:es", gr="other", foc="speaker", zz="note")
    [phrase] = phrases(found)
    assert (list(phrase.translations), phrase.speaker) == (["es", "fr"], "None")
    assert Item("gr", "рис") in phrase.words[0].morphs[0].items
    assert found.notes == ["The file has no marker \\zz, so the choice for it was not used."]


@pytest.mark.parametrize(
    ("tiers", "why"),
    [
        ({"ft": "meaning"}, "cannot be read as “meaning”"),
        ({"ft": "translation:nonsense"}, "is not a language tag"),
        ({"tx": "words", "mot": "words"}, "cannot both be read as words"),
    ],
)
def test_a_wrong_choice_is_refused(tiers, why):
    with pytest.raises(Refusal, match=why):
        read(toolbox, SEVERAL, **tiers)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("\\tx a\n\\ge x\n\\tx b\n\\ge y\n\\ft X y\n\\tx c\n\\ge z\n\\ft Z", ["", ""]),
        ("\\no 7\n\\tx a b\n\\ft X y\n\\no 8\n\\tx c\n\\ft Z", ["7", "8"]),
        ("\\id 7\n\\tx a b\n\\ft X y\n\\id 8\n\\tx c\n\\ft Z", ["7", "8"]),
        ("\\ref 7\n\\id p\n\\tx a b\n\\ref 8\n\\id q\n\\tx c", ["7", "8"]),
        ("\\sp A\n\\tx a b\n\\ft X y\n\\sp B\n\\tx c\n\\ft Z", ["", ""]),
    ],
)
def test_sentences_are_found_however_they_are_numbered(text, ids):
    [story] = read(toolbox, text).stories
    assert [(phrase.id, phrase.text) for phrase in story.phrases] == list(zip(ids, ["a b", "c"], strict=True))


def test_a_sound_line_gives_the_times():
    [story] = read(toolbox, "\\ref 1\n\\sound C:\\Audio\\my tale.wav 9.371 15.5\n\\tx bo").stories
    assert (story.recording, story.phrases[0].start, story.phrases[0].end) == ("my tale.wav", 9371, 15500)


def test_a_time_that_is_none_is_reported_and_kept():
    found = read(toolbox, "\\ref 1\n\\ELANBegin soon\n\\tx bo")
    assert phrases(found)[0].items == [Item("ELANBegin", "soon")]
    assert "is not a time" in found.misaligned[0].reason


def test_a_legacy_encoding_is_named_and_never_guessed():
    data = "\\ref 1\r\n\\t rö       ya\r\n\\m rö       ya\r\n\\g for sure ERG".encode("cp1252")
    with pytest.raises(Refusal, match=r"Line 2 of tale\.txt is not UTF-8"):
        read(toolbox, data)
    assert glossed(phrases(read(toolbox, data, encoding="windows-1252"))[0])[0] == ("rö", "rö", "for sure")


def test_damaged_and_huge_sentences_are_skipped():
    found = read(toolbox, f"\\ref 1\n\\tx a\x00\n\\ref 2\n\\tx {'a ' * 10_001}\n\\ref 3\n\\tx bo")
    assert [phrase.id for phrase in phrases(found)] == ["3"]
    assert [skip.reason[:14] for skip in found.skipped] == ["it holds a NUL", "its \\tx has mo"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("\\_sh v3.0  400  MDF 4.0\n\\lx kori\n\\ps v\n\\ge tire\n\\xv a kori", "is a dictionary"),
        ("\\_sh v3.0  400  Text\n", "has no marker for the text"),
        ("\\ref 1\n\\tx\n", "has no record that can be used"),
        ("word,gloss\nkori,tire", "has no lines that start with a marker"),
        (" \n", "is empty"),
        ("%PDF-1.4", "is a PDF"),
    ],
)
def test_other_files_are_refused_by_name(text, why):
    with pytest.raises(Refusal, match=why):
        read(toolbox, text)
