import pytest

from lexicon.documents.interlinear import Word
from lexicon.formats.interlinear.spacing import spaced


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("a , b .", "a, b."),
        ('a : " b c ."', 'a: "b c."'),
        ('a ," b ," c .', 'a, "b," c.'),
        ('b !" c .', 'b!" c.'),
        ("¿ a ( b ) c ?", "¿a (b) c?"),
        ("a „ b “ c", "a „b“ c"),
        ("a » b « c", "a »b« c"),
        ("“ a ‘ b ’ c ”", "“a ‘b’ c”"),
        ("a - b — c ...", "a-b — c..."),
        ("mwaka 1990 .", "mwaka 1990."),
        ("我 去 ， 你 来 。", "我去，你来。"),
    ],
)
def test_a_sentence_is_spaced_as_people_write(tokens, text):
    assert spaced([Word(token, punctuation=not token.isalpha()) for token in tokens.split()]) == text
