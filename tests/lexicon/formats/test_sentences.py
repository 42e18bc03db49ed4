import pytest

from tests.lexicon.formats.files import reading, shown, values, workbook
from workbench.errors import Refusal


@pytest.mark.parametrize("name", ["text.txt", "text.csv"])
def test_running_text_is_never_split_at_commas(name):
    lines = ["Waaw, dem na.", '"Kaay," la wax, mu ñëw.', "Déedéet, toog\u2028na."]
    result = reading("\n \n".join(lines), "sentences", name)
    assert [(item.place, item.text) for item in result.items] == list(
        zip(("line 1", "line 3", "line 5"), lines, strict=True)
    )


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('id,text,label\n1,"Waaw, dem na.",x\n', "any"),
        ('text\n"Waaw, dem na."\n', "text.csv"),
        ("Sentence\nWaaw, dem na.\n", "text.csv"),
        ("1\tWaaw, dem na.\n", "verses.txt"),
        ("English\tWolof\nYes, he left.\tWaaw, dem na.\n", "pairs.tsv"),
        (workbook(Text=[["Waaw, dem na."]]), "text.xlsx"),
        ("# text = Waaw, dem na.\n1\tWaaw\t_\t_\t_\t_\t_\t_\t_\t_\n", "treebank"),
    ],
)
def test_sentences_come_from_tables_and_treebanks(content, name):
    assert values(reading(content, "sentences", name)) == [("Waaw, dem na.",)]


@pytest.mark.parametrize("content", ["Wolof, English, French.\nDem na.\n", "\tWaaw.\n" * 9 + "Dem na.\n"])
def test_lists_and_indents_in_running_text_are_not_columns(content):
    assert values(reading(content, "sentences")) == [(line.strip(),) for line in content.splitlines()]


def test_sentences_come_from_conll_columns():
    assert values(reading("Dem VERB\nna AUX\n\nWaaw INTJ\n", "sentences")) == [("Dem na",), ("Waaw",)]


def test_a_line_past_the_limit_is_skipped():
    result = reading("Dem na.\n" + "a " * 20_000, "sentences")
    assert (values(result), result.skipped[0].place) == ([("Dem na.",)], "line 2")


def test_running_text_has_no_columns_to_choose():
    start = shown("Waaw, dem na.\n", "sentences")
    assert (start.rows, start.columns) == ([["Waaw, dem na."]], [])


def test_a_pair_needs_both_sides():
    result = reading("text\ttranslation\nDem na.\tHe left.\nWaaw.\t\n", "parallel")
    assert (values(result), result.skipped[0].reason) == ([("Dem na.", "He left.")], "it has no translation")


def test_running_text_is_not_parallel_text():
    with pytest.raises(Refusal, match="has 1"):
        reading("Waaw, dem na.\nToog na.\nKaay, lekk, naan.\n", "parallel", columns="text,translation")
