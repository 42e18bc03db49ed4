import subprocess
import sys

import pytest

from tests.training.engine import toy
from tests.training.spec.writing import write_snapshot
from training.spec import needs
from training.spec.rows import TextRow
from workbench.errors import Refusal

FRENCH = toy.labelled("pos", "fr", "train", 20)
ONE_CLASS = [row for row in toy.labelled("classify", "fr", "train", 60) if row.label == "good"]


@pytest.mark.parametrize(
    ("task", "rows", "cure"),
    [
        (None, toy.DICTIONARY + FRENCH, "needs a task"),
        ("pos", FRENCH, "--as dictionary"),
        ("pos", toy.DICTIONARY + FRENCH[:3], "has 3: .* --task pos --language fr --split train"),
        ("ner", toy.DICTIONARY + FRENCH, "--task ner --language fr"),
        ("pos", toy.DICTIONARY + toy.labelled("pos", "en", "train", 20), "--language fr"),
        ("pos", toy.DICTIONARY + toy.labelled("pos", "fr", "dev", 20), "has 0"),
        ("classify", toy.DICTIONARY + ONE_CLASS, "at least two labels"),
    ],
)
def test_the_dictionary_recipe_says_what_to_import(tmp_path, task, rows, cure):
    with pytest.raises(Refusal, match=cure):
        needs.check("dictionary", task, write_snapshot(tmp_path, rows))


def test_held_out_text_does_not_count_as_text_to_learn_from(tmp_path):
    rows = [TextRow(language="sw", text="Habari.", split="test")] * 50
    with pytest.raises(Refusal, match="--as sentences"):
        needs.check("pretrain", None, write_snapshot(tmp_path, rows))


def test_rows_are_sorted_by_language_and_split(tmp_path):
    own, test = toy.labelled("pos", "sw-Arab", "train", 2), toy.labelled("pos", "sw", "test", 3)
    unused = toy.labelled("pos", "sw", "dev", 4) + toy.labelled("pos", "fr", "test", 5)
    snapshot = write_snapshot(tmp_path, toy.DICTIONARY + FRENCH + own + test + unused, ["sw", "sw-Arab"])
    data = needs.labelled("pos", snapshot)
    assert (list(data.source.values()), data.own, data.test) == ([FRENCH], own, test)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [("en-US", "en", True), ("fra", "fr", True), ("zh-TW", "zh", False), ("x-one", "x-two", False)],
)
def test_tags_match_by_language_and_script(one, other, same):
    assert (needs.written_language(one) == needs.written_language(other)) == same


def test_the_checks_do_not_import_torch():
    code = "import sys; from training.spec import bases, needs; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
