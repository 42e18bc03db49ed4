from random import Random

import numpy as np
import pytest
from scipy import sparse

from training.crosslingual import likeness, mining, neighbours
from training.crosslingual.known import Known
from training.crosslingual.mining import mine
from workbench.errors import Refusal

NOTHING = Known([])


def hidden(pairs):
    """A third of them stay whole."""
    third = len(pairs) // 3
    own, other = (
        [one for one, _ in pairs[: 2 * third]],
        [two for _, two in pairs[:third] + pairs[2 * third :]],
    )
    return own, Random(1).sample(other, len(other)), set(pairs[:third])


def mined(own, other, known, **options):
    return {(own[each.own], other[each.other]) for each in mine(own, other, known, **options)}


def f1(found, true):
    return 2 * len(found & true) / (len(found) + len(true))


def best(text, others, known=NOTHING):
    return others[mine([text], others, known, threshold=0)[0].other]


def test_the_dictionary_finds_pairs_across_scripts_best_first_and_each_sentence_once(tongues):
    own, other, true = hidden(tongues.pairs(150))
    assert f1(mined(own, other, Known(tongues.dictionary)), true) > 0.95
    ours, theirs, scores = zip(*mine(own, other, Known(tongues.dictionary), threshold=0), strict=True)
    assert len(set(ours)) == len(set(theirs)) == len(scores) > len(true)
    assert list(scores) == sorted(scores, reverse=True) and 0 <= scores[-1] < 0.5 < scores[0] <= 1


def test_next_to_nothing_is_found_between_unrelated_texts(tongues):
    pairs = tongues.pairs(400)
    own, other = [one for one, _ in pairs[:200]], [two for _, two in pairs[200:]]
    assert len(mine(own, other, Known(tongues.dictionary))) <= 2
    assert mine(own[:1], other[:1], Known(tongues.dictionary)) == []


def test_accepted_pairs_serve_for_a_dictionary(tongues):
    own, other, true = hidden(tongues.pairs(90))
    assert mined(own, other, NOTHING) == set()
    assert f1(mined(own, other, Known([], tongues.pairs(600))), true) > 0.9


def test_the_surest_pairs_teach_the_words_that_the_dictionary_lacks(tongues, monkeypatch):
    own, other, true = hidden(tongues.pairs(1200))
    known = Known(tongues.dictionary[:160])
    taught = f1(mined(own, other, known), true)
    monkeypatch.setattr(mining, "ROUNDS", 1)
    assert taught > f1(mined(own, other, known), true) + 0.1


def test_good_vectors_are_enough_and_useless_ones_do_little_harm(tongues):
    own, other, true = hidden(pairs := tongues.pairs(150))
    random = np.random.default_rng(0)
    meaning = {
        text: row for pair, row in zip(pairs, random.normal(size=(150, 128)), strict=True) for text in pair
    }
    good = np.array([meaning[text] for text in own]) + 3, np.array([meaning[text] for text in other]) - 3
    assert f1(mined(own, other, NOTHING, vectors=good), true) > 0.95
    for useless in (random.normal(size=(2, 100, 128)), np.full((2, 100, 128), np.nan)):
        assert f1(mined(own, other, Known(tongues.dictionary), vectors=tuple(useless)), true) > 0.9


def test_neither_the_order_of_lines_nor_the_size_of_blocks_matters(tongues, monkeypatch):
    own, other, _ = hidden(tongues.pairs(60))

    def scores(own):
        return {
            (own[i], other[j]): score for i, j, score in mine(own, other, Known(tongues.dictionary), None, 0)
        }

    whole = scores(own)
    monkeypatch.setattr(neighbours, "CELLS", 50)
    assert scores(own[::-1]) == pytest.approx(whole, abs=1e-4)


def test_repeats_strays_and_lines_that_are_no_sentence_are_passed_over(tongues):
    own, other, true = hidden(tongues.pairs(60))
    rubbish = ["", "\0", "12.", "\ud800", "ла " * 1000, "This line stands on both sides, in 1999."]
    assert mined([*rubbish, *own, *own], [*other, *rubbish, *other], Known(tongues.dictionary)) == true
    assert mine([], other, NOTHING) == mine(own, [""], NOTHING) == mine(own, own, NOTHING) == []


@pytest.mark.parametrize(
    ("text", "others", "words"),
    [
        ("ߊ ߣߊ߬ ߁߉߂߉", ["came in 1929", "came in 1930"], []),
        ("Мартин в Лондоне", ["Martin in London", "Sandra in Berlin"], []),
        ("我喜欢猫", ["j'aime l'oiseau", "j'aime le chien"], [("猫", "oiseau"), ("喜欢", "aimer")]),
        ("ka bàtaki ci", ["sending letters", "bending ladders"], [("bataki", "letter (by post); note")]),
        ("mu dem ba ca", ["she gave up so", "she up so gave"], [("dem ba", "gave up")]),
    ],
    ids=["digits", "names", "no spaces", "marks and forms", "phrases"],
)
def test_what_ties_a_sentence_to_its_translation(text, others, words):
    assert best(text, others, Known(words)) == others[0]


def test_an_affix_is_trusted_once_it_recurs():
    stems = ["lako", "mire", "tuna", "seki", "bola", "dafe", "gimo"]
    words = [*stems, *(f"wa{stem}" for stem in stems), "zolako"]
    kin = likeness.kin(words)
    assert kin[0, words.index("walako")] > 0.5
    assert kin[0, words.index("zolako")] == kin[0, 1] == 0


def test_dense_and_sparse_searches_find_the_same_neighbours(monkeypatch):
    queries, keys = np.random.default_rng(0).random((2, 30, 5))
    monkeypatch.setattr(neighbours, "CELLS", 100)
    wanted = {(row, column) for row in range(30) for column in np.argsort(keys @ queries[row])[-3:]}
    for kind in (np.array, sparse.csr_array):
        rows, columns, _ = neighbours.nearest(kind(queries), kind(keys), 3, lambda: None)
        assert set(zip(rows, columns, strict=True)) == wanted


def test_too_many_sentences_are_refused():
    with pytest.raises(Refusal, match="up to 100,000 sentences"):
        mine(["a"] * (mining.MOST + 1), ["b"], NOTHING)
