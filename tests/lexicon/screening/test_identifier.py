import numpy as np
import pytest

from lexicon.screening.identifier import UNKNOWN, Identifier
from lexicon.screening.profile import Sample
from tests.lexicon import invented

TEXTS = {
    "qaa": invented.ours().sentences(400),
    "qab": invented.cousin().sentences(400),
    "en": invented.neighbour().sentences(400),
}


@pytest.fixture(scope="module")
def identifier():
    samples = [Sample(tag, {"": texts[:200]}) for tag, texts in TEXTS.items()]
    return Identifier.learn([*samples, Sample("fr", {"": ["Trop peu de texte."]})])


def test_it_tells_cousins_apart_and_leaves_out_a_language_with_too_little_text(identifier):
    assert identifier.known == list(TEXTS)
    for tag, texts in TEXTS.items():
        assert np.mean(identifier.identify(texts[200:]).tags == tag) >= 0.98


def test_it_rejects_what_it_has_never_seen(identifier):
    lines = [*invented.stranger().sentences(50), *invented.cyrillic().sentences(50), "", "__label__qaa"]
    tags, confidences = identifier.identify(lines)
    assert (set(tags), set(confidences)) == ({UNKNOWN}, {0})


def test_its_confidence_in_single_words_is_about_how_often_it_is_right(identifier):
    tags, words = zip(*((t, text.split()[1]) for t in ("qaa", "qab") for text in TEXTS[t][200:]), strict=True)
    guesses, confidences = identifier.classifier.best(words)
    assert np.mean(guesses == tags) == pytest.approx(confidences.mean(), abs=0.05)


def test_a_language_is_ruled_out_only_if_it_is_known(identifier):
    assert identifier.rules_out(TEXTS["qab"][200:], ["qaa"]).all()
    assert not identifier.rules_out(TEXTS["qab"][200:], ["qaa", "qab"]).any()
    assert not identifier.rules_out(TEXTS["qab"][200:], ["fr"]).any()


def test_the_same_text_gives_the_same_classifier():
    samples = [Sample(tag, {"": texts[:40]}) for tag, texts in TEXTS.items()]
    assert Identifier.learn(samples).classifier == Identifier.learn(samples).classifier
