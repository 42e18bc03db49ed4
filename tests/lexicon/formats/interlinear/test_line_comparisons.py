import textwrap

import pytest

from benchmarks import compare_interlinear
from lexicon.formats.interlinear import backslash, toolbox
from tests.lexicon.formats.interlinear.lined import read, written
from tests.lexicon.formats.interlinear.test_toolbox_reading import WRAPPED

LINES = "\\t koria bo\n\\m kori-a bo\n\\g tire-PL rice\n\\l Tired rice\n\n\\t ti\n\\g field\n"


@pytest.fixture
def differences(tmp_path):
    def compare(module, text, old, new):
        source, exported = tmp_path / "source", tmp_path / "exported"
        source.write_text(textwrap.dedent(text), encoding="utf-8")
        data = written(module, *read(module, text).stories)
        assert old.encode() in data
        exported.write_bytes(data.replace(old.encode(), new.encode()))
        return getattr(compare_interlinear, module.__name__.rpartition(".")[2])(source, exported)

    return compare


def test_an_export_loses_nothing(differences):
    assert differences(toolbox, WRAPPED, "", "") == differences(backslash, LINES, "", "") == []


@pytest.mark.parametrize(
    ("old", "new", "noticed"),
    [
        ("get tired", "get      ", "\\ge lacks tired"),
        ("rice - field", "field - rice", "\\ge is in another order"),
        ("61.250", "61.000", "\\ELANBegin lacks 61.250"),
        ("\\lg ", "\\zz ", "\\lg is missing"),
        ("\\name The hare", "\\name", "\\name The hare is missing"),
        ("\\tx nakori          boti", "\\tx nakori boti", "\\mb bo is no longer under boti"),
        ("\\tx Not yet glossed", "", "there are 3 records, not 4"),
    ],
)
def test_a_toolbox_loss_is_noticed(differences, old, new, noticed):
    assert noticed in " ".join(differences(toolbox, WRAPPED, old, new))


@pytest.mark.parametrize(
    ("old", "new", "noticed"),
    [("tire-PL", "tire", "1: \\g tire-PL rice"), ("\\t ti\n\\g field\n", "", "2: \\t ti")],
)
def test_a_backslash_loss_is_noticed(differences, old, new, noticed):
    assert f"sentence {noticed} is missing" in differences(backslash, LINES, old, new)
