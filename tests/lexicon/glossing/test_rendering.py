from lexicon.glossing.evidence import Evidence
from lexicon.glossing.glosser import Glosser
from lexicon.glossing.rendering import word_by_word
from tests.lexicon.glossed import lexeme, phrase

LEXEMES = [
    lexeme("ev", "house"),
    lexeme("-ler", "PL"),
    lexeme("almak", "to pick up"),
    lexeme("bu gün", "today"),
]


def test_out_of_the_language():
    glosser = Glosser.train(Evidence("en", LEXEMES, [phrase("ben", "1SG")]))
    assert (
        word_by_word(glosser, "Bu gün, «evler» almak ben Ayşe .", False)
        == "today, «house» pick up 1SG Ayşe ."
    )


def test_into_the_language():
    glosser = Glosser.train(Evidence("en", LEXEMES))
    assert word_by_word(glosser, "Today, pick up Ayşe's houses!", True) == "bu gün, almak Ayşe's ev!"
    assert word_by_word(glosser, "", True) == word_by_word(glosser, "", False) == ""
