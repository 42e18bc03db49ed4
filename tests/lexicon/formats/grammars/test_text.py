import pytest

from lexicon.formats import grammars
from lexicon.formats.grammars import abbreviations, examples, markup
from lexicon.formats.grammars.book import MAX_BODY
from lexicon.formats.items import Options
from workbench.errors import Refusal


def read(text, name="book.md"):
    return grammars.read(text if isinstance(text, bytes) else text.encode(), name, Options("grammar", "sw"))


def outline(text, name="book.txt"):
    return [(section.depth, section.title, section.body) for section in read(text, name).sections]


def test_markdown_is_cut_at_its_headings():
    text = "---\ntitle: X\n---\nBy us.\n\nNouns\n-----\nClasses.\n\n"
    text += "```\n# no heading\n```\n### Class 1 ###\n\nPeople.  \n"
    assert outline(text, "a.md") == [
        (1, "Opening", "By us."),
        (1, "Nouns", "Classes.\n\n```\n# no heading\n```"),
        (2, "Class 1", "People."),
    ]
    assert outline(text.replace("### C", "###\xa0C"), "a.md") == outline(text, "a.md")
    assert outline(text.replace("\n", "\r\n").encode("utf-16"), "a.md") == outline(text, "a.md")


def test_plain_text_is_cut_at_numbers_that_follow_each_other():
    text = (
        "1 Nouns .... 3\n2 Verbs .... 9\n\n1 Nouns\n\nTwo kinds:\n\n1. People\n2. Things\n\n"
        "1.1 Plurals\nThey vary.\n\n40 Speakers agreed\n\n2 Verbs\n\nThey agree."
    )
    assert [row[:2] for row in outline(text)] == [
        (1, "Opening"),
        (1, "1 Nouns"),
        (2, "1.1 Plurals"),
        (1, "2 Verbs"),
    ]


def test_plain_text_without_numbers_is_cut_at_lines_that_stand_alone_but_not_at_captions():
    text = "NOUNS\n\nThey have classes.\n\nPlurals\n\nThey vary.\n\nClass 1\n\nSG | PL\nmtu | watu"
    assert outline(text) == [
        (1, "NOUNS", "They have classes."),
        (2, "Plurals", "They vary.\n\nClass 1\n\nSG | PL\nmtu | watu"),
    ]


def test_a_long_text_with_no_headings_is_cut_between_paragraphs():
    text = "\n\n".join(["Nouns have classes."] * 6000)
    book = read(text, "sketch.txt")
    assert [section.title for section in book.sections] == ["sketch", "sketch (2)"]
    assert "\n\n".join(section.body for section in book.sections) == text
    assert len(book.sections[0].body) <= MAX_BODY
    assert "No headings" in book.notes[0]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b" \n", "is empty"),
        (b"PK\x03\x04....", "save the grammar as Markdown"),
        (b"\x89PNG\r\n", "a picture.*: save the grammar as Markdown"),
        (b"<!doctype html><p>Nouns", "a web page.*: save the grammar as Markdown"),
        ("# Caf\xe9".encode("latin-1"), "--encoding"),
        (b"# A\n" * 10_001, "more than 10,000 sections"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(data, said):
    with pytest.raises(Refusal, match=said):
        read(data, "book.txt")


def test_a_books_abbreviations_are_read_from_their_sections():
    text = (
        "# Abbreviations\n\n## General\n\nA\nAshret\n\npc\npersonal communication\n\n"
        "## Grammatical abbreviations\n\nThey are in capitals.\n\nA\nagent\n\nV\nverb\n\nV\nvowel\n\n"
        "## Abbreviations of sources\n\nA:ABO Written narrative\n\n# Nouns\n\nNP means much."
    )
    assert read(text).abbreviations == {"A": "agent", "pc": "personal communication", "V": "verb; vowel"}


@pytest.mark.parametrize(
    "text",
    [
        "ERG ergative\n1 first person",
        "ERG\tergative\n\n1\tfirst person\n",
        "ERG = ergative\n1=first person",
        "- **ERG**: ergative\n- **1**: first person",
        "ERG – ergative\n1,first person",
        "ERG\nergative\n1\nfirst person",
        "| Gloss | Meaning |\n|---|---|\n| ERG | ergative |\n| 1 | first person |",
        "ERG | ergative | 1 | first person",
    ],
)
def test_a_list_is_read_in_any_layout(text):
    assert [pair[1:] for pair in abbreviations.pairs(text)] == [("ERG", "ergative"), ("1", "first person")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("| SG | PL\nNOM | a | b", [["", "SG", "PL"], ["NOM", "a", "b"]]),
        ("a|b\n-|:-:\n1|2|3", [["a", "b", ""], ["1", "2", "3"]]),
        ("| | SG |\n|---|---|\n| 1 | a\\|b |", [["", "SG"], ["1", "a\\|b"]]),
        ("    p | t | \n\n     | d | \n\nProse.", [["p", "t"], ["", "d"]]),
    ],
)
def test_a_table_keeps_every_cell_in_its_column(text, rows):
    assert markup.blocks(text)[0].meta["rows"] == rows


def test_an_example_is_told_from_prose_and_uneven_lines_are_reported():
    wrapped = ["(12) wa-tu wa-na-kula", "2-person 3PL-PRS-eat", "sasa hivi", "now DEM", "People eat."]
    assert examples.parse(wrapped, stated=False) == (
        "(12)",
        [["wa-tu wa-na-kula", "2-person 3PL-PRS-eat"], ["sasa hivi", "now DEM"], ["People eat."]],
        "",
    )
    assert examples.parse(["The head of an NP", "comes first in an NP"], stated=False) is None
    uneven = examples.parse(["wa-tu wa-na-kula", "person.PL", "‘People eat.’"], stated=False)
    assert uneven.fault == "These lines have 2 and 1 words, so they are not aligned."
    assert {len(part) for part in uneven.parts} == {1}


def test_one_long_row_does_not_fill_out_a_table_to_millions_of_cells():
    [small] = markup.blocks("a | b | c\nd | e")
    assert small.meta["rows"] == [["a", "b", "c"], ["d", "e", ""]]
    [table] = markup.blocks("a | " * 3000 + "\n" + "b | c\n" * 3000)
    assert sum(map(len, table.meta["rows"])) == 3000 + 3 * 3000
