import pytest

from lexicon.documents.interlinear import Word
from lexicon.formats.interlinear.lines import morphs_of
from workbench.errors import Refusal


@pytest.mark.parametrize(
    ("segments", "glosses", "morphs"),
    [
        ("na-kori=at", "CAUS-tire=OBJ", [("na-", "CAUS"), ("kori", "tire"), ("=at", "OBJ")]),
        ("bo-ti", "rice-field", [("bo", "rice"), ("ti", "field")]),
        ("kori-a", "???-PL", [("kori", ""), ("-a", "PL")]),
        ("kori-a", "", [("kori", ""), ("-a", "")]),
        ("bitan", "mother-in-law", [("bitan", "mother-in-law")]),
    ],
)
def test_typed_lines_become_morphemes(segments, glosses, morphs):
    word = Word("", morphs_of(segments, glosses))
    assert [(morph.form, morph.gloss) for morph in word.morphs] == morphs
    assert (word.segments, word.glosses) == (segments, glosses)


@pytest.mark.parametrize(
    ("segments", "glosses", "why"),
    [
        ("na-kori", "tire", "has 2 morphemes and “tire” has 1 gloss:"),
        ("na--kori", "a-b", "has an empty morpheme"),
        (" ", "tire", "has no morphemes"),
    ],
)
def test_lines_that_do_not_align_say_why(segments, glosses, why):
    with pytest.raises(Refusal, match=why):
        morphs_of(segments, glosses)
