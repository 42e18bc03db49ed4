import fasttext
import numpy as np
import pytest

from training.crosslingual import vectors
from training.crosslingual.known import Known
from training.crosslingual.neighbours import Cosines, centred
from training.crosslingual.proposing import propose
from workbench.errors import Refusal


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(vectors, "MOST_EPOCHS", 3)


def sides(pairs):
    return [one for one, _ in pairs], [two for _, two in pairs]


def test_pairs_give_the_words_that_the_dictionary_lacks(tongues):
    known = Known(tongues.dictionary[:300], tongues.pairs(600))
    words, trial, alone, _ = propose([], [], known, most=30)
    truth = dict(tongues.dictionary[300:])
    assert len(words) == 30 and [each.count for each in words] == sorted(
        (e.count for e in words), reverse=True
    )
    assert all(each.glosses[0][0] == truth[each.word] and each.glosses[0][1] > 0.5 for each in words)
    assert trial.words == alone.words > 70 and trial.at_1 > 0.9 > alone.at_10


def test_the_trial_cannot_see_its_words_and_proposals_admit_to_being_guesses(tongues):
    own, other = sides(tongues.pairs(1200))
    words, trial, _, _ = propose(own[:600], other[600:], Known(tongues.dictionary[:300]), most=20)
    assert trial.at_1 < 0.1 and trial.at_10 < 0.2
    assert max(each.glosses[0][1] for each in words) < 0.3


def test_words_are_placed_by_their_company_in_texts_that_do_not_translate_each_other(tongues):
    own, other = sides(tongues.pairs(1200, topics=40))
    assert propose(own[:600], other[600:], Known(tongues.dictionary[:300]), most=0).trial.at_10 > 0.8


def test_a_ready_file_stands_in_for_the_other_languages_text(tongues, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_EPOCHS", 60)
    topics = np.random.default_rng(0).normal(size=(40, 50))
    rows = [f"{word} {' '.join(map(str, topics[at % 40]))} \r\n" for at, word in enumerate(tongues.other)]
    (file := tmp_path / "other.vec").write_text("\ufeff400 50\r\n" + "".join(rows), "utf-8")
    own, _ = sides(tongues.pairs(1000, topics=40))
    words, _, alone, _ = propose(own, [], Known(tongues.dictionary[:300]), ready=file, most=5)
    assert alone.at_10 > 0.5
    assert {gloss for each in words for gloss, _ in each.glosses} <= set(tongues.other)


@pytest.mark.parametrize("method", vectors.METHODS)
def test_a_mapping_undoes_a_rotation_into_a_wider_space(method):
    random = np.random.default_rng(0)
    ours = centred(random.normal(size=(200, 10)))
    theirs = ours @ np.linalg.qr(random.normal(size=(15, 10)))[0].T
    seeds, rest = np.arange(100).repeat(2).reshape(-1, 2), np.arange(100, 200)
    found = Cosines(*vectors.mapped(ours, theirs, seeds, method), 10, lambda: None).best(rest)
    first = found.where(found.ranks() == 0)
    assert first.columns.tolist() == rest.tolist()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "holds no word vectors"),
        (b"2 2\ncat 1 2\ndog 1\n", "Line 3"),
        (b"cat 1 nan\n", "Line 1"),
        (b"this is running text\n", "Line 1"),
        (b"\xba\x16\x4f\x2f" * 20_000, "Line 1"),
        (None, "cannot be opened"),
    ],
    ids=["empty", "ragged", "nan", "text", "binary", "missing"],
)
def test_a_bad_file_of_vectors_is_refused(content, said, tmp_path):
    if content is not None:
        (tmp_path / "bad.vec").write_bytes(content)
    with pytest.raises(Refusal, match=said):
        propose([], [], Known([]), ready=tmp_path / "bad.vec")


def test_too_little_is_refused_before_any_training(tongues, monkeypatch):
    monkeypatch.delattr(fasttext, "train_unsupervised")
    own, other = sides(tongues.pairs(400))
    with pytest.raises(Refusal, match="2,000 words of text in the language, and there are 0"):
        propose([], other, Known(tongues.dictionary))
    with pytest.raises(Refusal, match="2,000 words of text in the other language"):
        propose(own, other[:50], Known(tongues.dictionary))
    for words in (tongues.dictionary[:30], []):
        with pytest.raises(Refusal, match="needs 40 headwords"):
            propose(own, other, Known(words))


def test_training_that_ends_in_nan_is_tried_again_more_gently_and_then_refused(tongues, monkeypatch):
    known = Known(tongues.dictionary[:300], tongues.pairs(400))
    monkeypatch.setattr(vectors, "RATES", (1e20, 0.1))
    assert propose([], [], known, most=1).words
    monkeypatch.setattr(vectors, "RATES", (1e20,))
    with pytest.raises(Refusal, match="could not be learnt"):
        propose([], [], known)
