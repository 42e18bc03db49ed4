import pytest

from lexicon.glossing.segmenting import aligned, learned


@pytest.mark.parametrize(
    ("word", "forms", "stretches"),
    [
        ("evlerde", "ev ler de", ["ev", "ler", "de"]),
        ("kitabı", "kitap ı", ["kitab", "ı"]),
        ("arabayı", "araba ı", ["araba", "yı"]),
        ("kora", "kora a", ["kora", ""]),
    ],
)
def test_a_word_is_aligned_with_its_morphemes(word, forms, stretches):
    assert aligned(word, forms.split()) == stretches


def test_a_rare_stem_leaves_the_affix_whole():
    words = [(stem + "ler", (stem.upper(), "PL")) for stem in ("ev", "göz", "kedi", "gün", "çiçek")]
    assert [cut[1] for cut in learned([*words, ("x" * 99, ("LONG", "PL"))]).values()] == ["ler"] * 5
