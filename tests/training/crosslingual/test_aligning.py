from random import Random

import numpy as np
import pytest

from training.crosslingual import aligning
from training.crosslingual.aligning import align
from training.crosslingual.known import Known

NOTHING = Known([])
OURS = ["ߊߓߊ", "ߔߍߕߌ", "ߖߎߘߏ", "ߙߐߛߊ", "ߝߌߞߍ", "ߟߏߡߎ", "ߢߊߣߌ", "ߤߍߥߐ", "ߦߎߓߌ", "ߕߐߔߊ"]
THEIRS = ["chien", "chat", "vache", "poule", "lion", "oiseau", "voit", "mange", "suit", "trouve"]


def linked(links):
    return [(link.own, link.other) for link in links if link.score >= 0.5]


def corpus(count, order=lambda numbers: numbers):
    random = Random(0)
    drawn = [random.sample(range(len(OURS)), 4) for _ in range(count)]
    return [([OURS[n] for n in order(numbers)], [THEIRS[n] for n in numbers]) for numbers in drawn]


def test_one_pair_is_aligned_by_glosses_their_forms_and_spelling_in_any_script():
    known = Known([("собака", "dog"), ("видит", "to see; to notice"), ("идёт", "to go")])
    (links,) = align([(["Анна", "собака", "видит", "12"], ["12", "dogs", "to", "notice", "Anna"])], known)
    assert linked(links) == [(0, 4), (1, 1), (2, 3), (3, 0)]


def test_words_are_learnt_from_the_pairs_themselves_or_from_known_ones():
    pairs, crossed = corpus(60, reversed), [(0, 3), (1, 2), (2, 1), (3, 0)]
    assert all(linked(links) == crossed for links in align(pairs, NOTHING))
    known = Known([], [(" ".join(own), " ".join(other)) for own, other in pairs[1:]])
    assert linked(align(pairs[:1], known)[0]) == crossed
    assert linked(align(pairs[:1], NOTHING)[0]) == []


@pytest.mark.parametrize("order", [list, lambda words: words[::-1]])
def test_the_word_order_that_the_pairs_show_places_a_repeated_word(order):
    repeated = order([OURS[n] for n in (0, 1, 2, 0, 3)]), [THEIRS[n] for n in (0, 1, 2, 0, 3)]
    links = align([repeated, *corpus(60, order)], NOTHING)[0]
    assert linked(links) == list(enumerate(order(list(range(5)))))


def test_vectors_link_words_that_nothing_else_does():
    rows = np.random.default_rng(0).normal(size=(4, 32))
    vectors = [((rows[[2, 0, 3, 1]] + 5).astype(np.float16), (rows - 5).astype(np.float16))]
    assert linked(align([(OURS[:4], THEIRS[:4])], NOTHING, vectors)[0]) == [(0, 2), (1, 0), (2, 3), (3, 1)]


def test_empty_and_overlong_pairs_keep_their_places_among_groups(monkeypatch):
    monkeypatch.setattr(aligning, "MOST_CELLS", 500)
    odd, done = [([], ["chat"]), (["ߊ"], []), (["a"] * (aligning.LONGEST + 1), ["a"])], []
    found = align([*odd, *corpus(90)], Known([("", "chat"), ("ߊ", "…")]), progress=done.append)
    assert found[:3] == [[], [], []]
    assert all(linked(links) == [(0, 0), (1, 1), (2, 2), (3, 3)] for links in found[3:])
    assert (len(done), align([], NOTHING)) == (3, [])
