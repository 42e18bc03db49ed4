import pytest

from tests.tiny import tiny_model
from tests.training.engine import toy
from tests.training.spec.writing import write_snapshot
from training.engine.survey import survey
from training.spec.orders import Survey
from training.spec.rows import TextRow

WORDS = list(toy.GLOSSES.values())
LINES = [f"{first} {second} ߓߊ߫ ." for first in WORDS[:6] for second in WORDS[6:]]


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    rows = [TextRow(language="sw", text=line) for line in LINES]
    unseen = TextRow(language="sw", text="Ελληνικά", split="test")
    return write_snapshot(tmp_path_factory.mktemp("survey"), [*rows, unseen])


def test_each_family_is_measured_and_a_broken_model_only_gets_a_remark(bases, snapshot, tmp_path):
    reader = str(tiny_model(tmp_path / "reader", LINES))
    models, events = [str(tmp_path), *map(str, bases.values()), reader], []
    report = survey(Survey(models=models, snapshot=snapshot, seconds=600), events.append)

    broken, encoder, decoder, t5, whole = report.readings
    assert (broken.tokens_a_word, "no readable config.json" in broken.remark) == (None, True)
    assert [reading.family for reading in (encoder, decoder, t5)] == list(bases)
    assert (whole.tokens_a_word, whole.unknown, whole.script_coverage) == (pytest.approx(4 / 3), 0, 1)
    # The unknown word costs it one token, as the known one does the other model.
    assert encoder.tokens_a_word == whole.tokens_a_word
    assert 0.15 < encoder.unknown < 0.25
    assert encoder.script_coverage < 1
    assert "flatters" in encoder.remark
    assert all(reading.bits_per_byte > 0 < reading.extended_tokens_a_word for reading in report.readings[1:])
    assert report.recommended == reader
    assert [event.fraction for event in events] == [0, 0.2, 0.4, 0.6, 0.8]


def test_with_no_time_every_model_is_scored_on_the_same_few_sentences(snapshot, tmp_path):
    models = [str(tiny_model(tmp_path / name, LINES)) for name in "ab"]
    report = survey(Survey(models=models, snapshot=snapshot, seconds=0), lambda event: None)
    assert report.readings[0].bits_per_byte == report.readings[1].bits_per_byte
    assert "on 4 held-out sentences" in report.reason
