import pytest

from lexicon.glossing.briefs import brief
from lexicon.glossing.evidence import Lexeme


@pytest.mark.parametrize(
    ("form", "gloss", "expected"),
    [
        ("kor", "to lift, pick up", "lift"),
        ("kor", "pick up (a load); carry", "pick.up"),
        ("kor", "a pine tree", "pine.tree"),
        ("kor", "a, an; a certain", "a"),
        ("kor", "mother-in-law", "mother.in.law"),
        ("kor", "season when the apricots are ripe; summer", "summer"),
        ("kor", "(of water)", "of.water"),
        ("kor", "поднимать, брать", "поднимать"),
        ("kor", "举起，拿起", "举起"),
        ("de", "Past tense marker", "PST"),
        ("-a", "3SG.NOM", "3SG.NOM"),
        ("-a", "Plural suffix (with a-declension nouns)", "PL"),
        ("-a", "Third person singular suffix", "3SG"),
        ("-a", "Masculine non-nominative and non-singular agreement suffix", "M.NNOM.NSG"),
        ("-a", "Obligative suffix", "obligative"),
        ("kor", "", ""),
    ],
)
def test_a_gloss_is_shortened(form, gloss, expected):
    assert brief(Lexeme("entry", "sense", [form], gloss)) == expected


def test_the_definition_serves_where_there_is_no_gloss():
    assert brief(Lexeme("entry", "sense", ["kor"], definition="to lift something")) == "lift.something"
