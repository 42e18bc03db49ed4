import pytest

from workbench.writing.overlap import Overlap

KNOWN = Overlap(
    [
        "Mganga alimtoa mgonjwa hatarini jana usiku.",
        "Kuna jiwe kubwa pale.",
        "Asante sana.",
        "Ndiyo.",
        "他昨天在家里看了一本书。",
    ]
)


@pytest.mark.parametrize(
    "text",
    [
        "m-gánga a-li-m-tóa m-gonjwa hatari=ni jana usiku",
        "m-ɡanɡaSBJ a-li-m-toa m-ɡonjwaDO hatari-niIO jana usiku",
        "As in mganga alimtoa mgonjwa hatarini jana usiku, which is past.",
        "As in mganga alimtwa mgonjwa hatareni jana usiko, which is from the coast.",
        "Mganga alimtoa mgonjwa hatarini",
        "Mganga alimtoa\nmgonjwa hatarini\njana usiku",
        "3 | Kuna jiwe kubwa pale | existential",
        "ku-na jiwe kuba pale",
        "basi kuna jiwe kubwa pale tena",
        "Thanks | asante sana",
        "ndiyo",
        "例如他昨天在家里看了一本书这句话",
    ],
)
def test_a_sentence_is_found_however_it_is_quoted(text):
    assert KNOWN.found_in(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Mganga alimpa mtoto dawa jana usiku.",
        "Kuna mti mkubwa pale.",
        "mgonjwa hatarini",
        "Alisema asante sana kwa chakula.",
        "yes | ndiyo",
    ],
)
def test_shared_words_are_not_a_sentence(text):
    assert not KNOWN.found_in(text)


def test_nothing_known_is_never_found():
    assert not Overlap(["", "…"]).found_in("…")
