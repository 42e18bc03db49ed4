import numpy as np

from lexicon.screening.duplicates import Seen
from lexicon.screening.reasons import Reason
from tests.lexicon import invented


def test_copies_are_found_after_the_index_has_grown_and_other_lines_are_left():
    seen, lines = Seen(), invented.ours().sentences(40_000)
    assert sum(np.count_nonzero(seen.add(lines[at : at + 5000])) for at in range(0, 40_000, 5000)) <= 4
    assert set(seen.add(lines[:500])) == {Reason.DUPLICATE}
    slips = [line[:20] + line[21:] for line in lines[:1000] if len(line) > 60]
    assert np.mean(seen.add(slips) == Reason.NEAR_DUPLICATE) >= 0.98


def test_short_lines_must_agree_in_every_letter_and_digit():
    lines = ["Ana watoto 3.", "Ana watoto 4.", "Hana watoto 3.", "ANA WATOTO 3!", "Ána watoto 3."]
    assert Seen().add(lines).tolist() == [0, 0, 0, Reason.NEAR_DUPLICATE, 0]


def test_a_letter_whose_capital_is_two_characters_is_the_same_letter():
    assert Seen().add(["so ǰhaáṭ", "so ǰhaáṭ".upper()]).tolist() == [0, Reason.NEAR_DUPLICATE]
