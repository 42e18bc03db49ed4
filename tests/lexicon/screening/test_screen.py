"""Each filter names its own kind of noise, and its limits follow the accepted text."""

from importlib.resources import files
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.formats.limits import MAX_TEXT
from lexicon.screening.profile import Profile, Sample
from lexicon.screening.reasons import names
from lexicon.screening.screen import Screen, Screening
from tests.lexicon import invented

OURS = invented.ours()
ACCEPTED, UNSEEN = OURS.sentences(300), OURS.sentences(200)
THEIRS = invented.neighbour().sentences(300)
LINE = UNSEEN[0]


def learn(texts=ACCEPTED, **more):
    return Screen.learn([Sample("qaa", {"": texts}, **more)])


def reasons(screen, lines, **where):
    return [names(verdict) for verdict in Screening(screen, **where).lines(lines).tolist()]


def kept(screen, lines, **where):
    return reasons(screen, lines, **where).count(()) / len(lines)


@pytest.fixture(scope="module")
def screen():
    pairs = [(text, "x" * len(text)) for text in ACCEPTED]
    learnt = Screen.learn(
        [Sample("qaa", {"": ACCEPTED})], [Sample("en", {"": THEIRS})], {("qaa", "en"): pairs}
    )
    return Screen.load(learnt.dump())


def test_clean_text_passes_in_any_case_and_with_any_apostrophe(screen):
    for respell in (str, str.upper, str.title, lambda text: f"“{text}”".replace("'", "’")):
        assert kept(screen, list(map(respell, UNSEEN))) >= 0.98


def test_names_and_numbers_from_elsewhere_do_not_cost_a_sentence(screen):
    assert kept(screen, [f"{text[:-1]} Przemysław Schwarz 1987." for text in UNSEEN]) >= 0.98


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (invented.cyrillic().sentences(1)[0], "script"),
        (invented.neighbour().sentences(400)[-1], "language"),
        (invented.stranger().sentences(1)[0], "language"),
        (f"{LINE} maðu", "alphabet"),
        (f"{LINE} mаtu", "lookalike"),
        (f"{LINE} maaaaaatu", "repeats"),
        (f"{LINE}{' matu' * 6}", "repeats"),
        (" <=>|# ".join(LINE.split()), "symbols"),
        ("12 345 + 678", "symbols"),
        (OURS.words[0], "short"),
        (f"{LINE} tkwlsdgtkslwdtkgs", "unlikely"),
    ],
)
def test_noise_is_dropped_by_name(screen, line, reason):
    assert reasons(screen, [LINE]) == [()]
    assert reason in reasons(screen, [line])[0]


def test_an_unreadable_line_has_one_reason_and_leaves_its_neighbours_alone(screen):
    lines = ["", " \t\u00a0", "a " * MAX_TEXT, f"{LINE}\x00", "\ufffd\ufffd", "\udcff", LINE]
    assert reasons(screen, lines) == [("empty",)] * 2 + [("huge",)] + [("binary",)] * 3 + [()]
    assert reasons(screen, []) == []


@settings(max_examples=60)
@given(st.lists(st.one_of(st.text(max_size=30), st.sampled_from(UNSEEN[:5])), max_size=8))
def test_verdicts_do_not_depend_on_how_the_lines_are_cut_into_blocks(screen, lines):
    singly = Screening(screen)
    assert [singly.lines([line])[0] for line in lines] == Screening(screen).lines(lines).tolist()


def test_every_drop_is_counted_and_a_damaged_copy_does_not_cost_the_good_one(screen):
    screening = Screening(screen)
    screening.lines([LINE.replace("a", "а", 1), LINE])
    screening.lines([LINE, LINE.upper(), "", ""])
    assert (screening.read, screening.kept) == (6, 1)
    assert screening.dropped == {"lookalike": 1, "duplicate": 1, "near-duplicate": 1, "empty": 2}


def test_pairs_are_checked_for_copies_and_lengths(screen):
    other = " ".join(invented.neighbour().sentences(9))
    pairs = [(LINE, LINE.upper()), (LINE, "No."), (LINE, other[: 3 * len(LINE)]), (LINE, " ")]
    pairs += [(LINE, "\x00" * len(LINE)), *[(LINE, other[: len(LINE)])] * 2]
    found = [names(verdict) for verdict in Screening(screen).pairs(pairs, "en").tolist()]
    assert found == [("copied",), ("length",), ("length",), ("empty",), ("binary",), (), ("duplicate",)]


def test_a_language_of_one_word_sentences_and_long_vowels_keeps_them():
    drawn_out = [f"{text[:-1]} {'a' * 6}." for text in ACCEPTED[:20]]
    screen = learn(ACCEPTED + OURS.words[:20] + drawn_out)
    assert reasons(screen, [OURS.words[21], f"{LINE} {'a' * 6}"]) == [(), ()]


def test_with_too_little_text_nothing_is_dropped_for_language():
    screening = Screening(learn(ACCEPTED[:10]))
    assert not screening.lines(THEIRS[:50]).any()
    assert screening.unknown == ["qaa"]


def test_a_word_list_alone_is_enough():
    screen = learn([], headwords=OURS.words[::2])
    assert kept(screen, UNSEEN) >= 0.97
    assert kept(screen, THEIRS) == 0


def test_foreign_lines_among_the_accepted_do_not_teach():
    english = files("training.synthesis.english").joinpath("test.txt").read_text().split(". ")
    mixed = ACCEPTED + english[:15]
    Random(0).shuffle(mixed)
    profile, material = Profile.learn(Sample("qaa", {"": mixed}))
    assert set(material.texts).isdisjoint(english)
    assert profile.judge(english[15:]).all()
    assert (profile.judge(UNSEEN) == 0).mean() >= 0.98


def test_a_small_dialect_is_not_outvoted():
    small = invented.stranger().sentences(150)
    screen = Screen.learn([Sample("qaa", {"Coast": ACCEPTED * 3, "Hills": small[:50], "Isle": THEIRS[:5]})])
    assert min(kept(screen, small[50:]), kept(screen, small[50:], dialect="Hills")) >= 0.95
    assert kept(screen, THEIRS[5:], dialect="Isle") == 1


def test_a_line_passes_in_any_writing_system_unless_one_is_named():
    other = invented.cyrillic().sentences(150)
    screen = Screen.learn([Sample("qaa", {"": ACCEPTED}), Sample("qaa-Cyrl", {"": other[:100]})])
    assert kept(screen, UNSEEN + other[100:]) >= 0.98
    assert set(reasons(screen, other[100:], tags=["qaa"])) == {("script",)}


def test_a_script_without_spaces_is_not_one_short_word():
    texts = invented.Invented("ก ข ค ง น ม ร ล ส", "า ี ุ ะ", space="").sentences(300)
    assert kept(learn(texts[:200]), texts[200:]) >= 0.97


def test_a_stated_alphabet_counts_before_there_is_any_text():
    screen = learn([], alphabet=[*"aeioumnktwdgsly", "ng'"])
    assert reasons(screen, [LINE, f"{LINE} fax"]) == [(), ("alphabet",)]
