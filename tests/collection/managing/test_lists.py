import io

import pytest
import xlsxwriter

from collection.managing.supplies.lists import Reader
from workbench.errors import Refusal


def read(text, name="list.csv", language="en", translated_into=""):
    reader = Reader(name, language, translated_into)
    return reader.file(text if isinstance(text, bytes) else text.encode()), reader.notes


@pytest.mark.parametrize(
    "text",
    [
        'prompt,note,known answer\n"Yes, please",polite,ndiyo|naam\nwater,,\n',
        "Prompts;Hint;Answer 1;Answer 2\r\nYes, please;polite;ndiyo;naam\r\n;;;\r\nwater;;;\r\n",
        "My list\n\nID\tENGLISH\tNotes\tKnown_Answers\n1\tYes, please\tpolite\tndiyo | naam\n2\twater\n",
        '\ufeffsep=,\nknownAnswer, text, note\nndiyo|naam, "Yes, please", polite\n, water,\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(text):
    assert [(line.text, line.note, line.known) for line in read(text)[0]] == [
        ("Yes, please", "polite", ("ndiyo", "naam")),
        ("water", "", ()),
    ]


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize("header", ["", "prompt\n", "Week 1\n\nPrompts\n"])
def test_a_sentence_with_commas_is_one_prompt(name, header):
    sentences = ["Yes, please.", "No, thank you.", "picture", "question", "Come; sit down, now."]
    assert [line.text for line in read(header + "\n".join(sentences), name)[0]] == sentences


def test_a_lone_columns_quoted_cell_can_have_several_lines():
    assert [line.text for line in read('prompt\n"Yes,\nplease."\nNo.')[0]] == ["Yes,\nplease.", "No."]


def test_a_workbook_gives_the_sheet_that_has_prompts():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet("About").write_column(0, 0, ["Made in March"])
        sheet = book.add_worksheet("Verbs")
        sheet.write_row(2, 1, ["Prompt", "Forms", "Checked by"])
        sheet.write_row(3, 1, ["to go", "I go; you, too, go", "A"])
    [line], notes = read(file.getvalue(), "list.xlsx")
    assert (line.place, line.text, line.forms) == ("row 4", "to go", ("I go", "you, too, go"))
    assert "“Verbs”" in notes[0]
    assert "“Checked by”" in notes[1]


def test_a_translation_is_read_only_where_it_may_be_shown():
    [line], _ = read("English,Swahili\nwater,maji", language="sw", translated_into="en")
    assert (line.text, line.translation) == ("maji", "water")
    [line], [note] = read("English,Swahili\nwater,maji")
    assert (line.text, line.translation, line.known) == ("water", "", ())
    assert "“Swahili”" in note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("water,maji\nfire,moto", "Line 1 of list.csv has several cells"),
        ("prompt,note\nYes, please,polite", "Line 2 of list.csv has more cells than the header"),
        ("word,gloss\nmaji,water", "both “word” and “gloss” could be the prompt"),
        ("note,answer\na,b", "no prompts below its header"),
        ('prompt,note\n"water,a drink\n', "never closes"),
        ("prompt\ncafé".encode("cp1252"), "Line 2 of list.csv is not UTF-8"),
        (b"%PDF-1.4", "is a PDF"),
        ("\n", "is empty"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)
