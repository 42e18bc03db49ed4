"""The demo's files read with no options, and keep their test data unseen."""

from importlib.resources import files

import pytest

from lexicon.formats.tags import UPOS
from tests.lexicon.formats.files import reading, values

SAMPLE = files("frontend") / "sample"
KINDS = {
    "dictionary.tsv": "dictionary",
    "sentences.txt": "sentences",
    "parallel.tsv": "parallel",
    "english-pos.conll": "labelled",
    "swahili-pos-test.conll": "labelled",
}


def sample(name):
    return reading((SAMPLE / name).read_bytes(), KINDS[name], name, language="sw", task="pos")


def letters(text):
    return "".join(filter(str.isalpha, text.lower()))


@pytest.mark.parametrize("name", KINDS)
def test_each_file_reads_whole(name):
    result = sample(name)
    assert len(values(result)) >= 30
    assert result.skipped == []
    assert {tag for item in getattr(result, "items", ()) for tag in getattr(item, "tags", ())} <= UPOS


def test_the_dictionary_covers_the_english_sentences():
    glosses = {word[1].lower() for word in values(sample("dictionary.tsv"))}
    lacking = {
        token.lower()
        for item in sample("english-pos.conll").items
        for token, tag in zip(item.tokens, item.tags, strict=True)
        if tag not in ("PROPN", "PUNCT")
    }
    assert lacking - glosses == {"a", "the"}


def test_test_sentences_and_answers_stand_in_no_other_file():
    seen = [letters((SAMPLE / name).read_text("utf-8")) for name in KINDS]
    answers = [line.split("\t")[2] for line in (SAMPLE / "prompts.tsv").read_text("utf-8").splitlines()[1:]]
    tests = [item.text for item in sample("swahili-pos-test.conll").items]
    assert [text for text in answers if any(letters(text) in file for file in seen)] == []
    assert [text for text in tests if any(letters(text) in file for file in seen[:-1])] == []
