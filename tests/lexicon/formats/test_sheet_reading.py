import datetime

import pytest

from tests.lexicon.formats.files import first_sense, reading, said, shown, values, workbook
from tests.lexicon.formats.trees import part, shape
from workbench.errors import Refusal

WIDE = (
    "Entry ID,Lexeme,Citation form,Homograph,POS,Gloss,Français,Definition (fr),Example,Translation,"
    "Example 2,Example (fr),Notes,Semantic domain,Variant,IPA,Dialect,Audio,Photo,Collected by\n"
    "7,ndox,ndox mi,1,n,water,eau,un liquide,Naan ndox,Drink water,Ndox a ngi,Voici de l'eau,"
    "common,nature,ndoh,ndɔx,Saloum,ndox.wav,ndox.jpg,Awa\n"
)


@pytest.mark.parametrize("change", [str, str.upper, str.lower])
def test_each_column_finds_its_place_in_the_entry(change):
    header, row = WIDE.splitlines()
    (found,) = reading(f"{change(header)}\n{row}").entries
    sense = part(
        "sense",
        *("pos n", "gloss@en water", "gloss@fr eau", "definition@fr un liquide", "note@en common"),
        *("domain nature", "dialect Saloum", "picture ndox.jpg", "other Awa"),
        part("example", "form@wo Naan ndox", "translation@en Drink water"),
        part("example", "form@wo Ndox a ngi", "translation@fr Voici de l'eau"),
    )
    sense.fields[-1].type = change("Collected by")
    expected = part(
        "entry",
        *("lexeme@wo ndox", "citation@wo ndox mi", "homograph 1", sense),
        part("variant", "form@wo ndoh"),
        part("pronunciation", "form@wo ndɔx", "audio ndox.wav"),
    )
    assert (found.key, shape(found.entry)) == ("7", shape(expected))


def test_the_proposed_columns_read_the_same_when_they_are_named():
    columns = shown(WIDE).columns
    assert columns[-1] == "other"
    assert reading(WIDE, columns=",".join(columns)) == reading(WIDE)


@pytest.mark.parametrize("columns", ["headword,gloss", "headword,gloss,-"])
def test_a_column_can_be_passed_over(columns):
    assert first_sense(reading("word,gloss,by\nndox,water,Awa\n", columns=columns)) == ["gloss@en water"]


@pytest.mark.parametrize("title", ["pl", "Label", "Root", "Holle_ID", "variant (fr)"])
def test_a_header_that_only_resembles_a_language_is_another_field(title):
    result = reading(f"headword,English,{title}\nndox,water,x\n")
    assert first_sense(result) == ["gloss@en water", f"other:{title} x"]


def test_id_in_brackets_is_indonesian():
    assert first_sense(reading("headword,gloss (id)\nndox,air\n")) == ["gloss@id air"]


def test_a_citation_form_alone_is_the_headword():
    (found,) = reading("citation form,definition\nndox,a liquid\n").entries
    assert [said(p) for p in found.entry.walk()] == [["lexeme@wo ndox"], ["definition@en a liquid"]]


def test_rows_with_one_headword_and_homograph_number_make_one_entry():
    result = reading("headword,homograph,gloss\nfas,1,horse\nfas,2,knot\nfas,1,mount\nfas,1,horse\n,,x\n")
    assert values(result) == [("fas", "horse"), ("fas", "mount"), ("fas", "knot")]
    assert [(found.key, found.records) for found in result.entries] == [("", 3), ("", 1)]
    assert [skip.place for skip in result.skipped] == ["line 6"]


def test_an_id_joins_rows_and_keeps_like_headwords_apart():
    result = reading("id,headword,gloss\na,fas,horse\nb,fas,knot\na,,mount\n,kër,house\n")
    assert values(result) == [("fas", "horse"), ("fas", "mount"), ("fas", "knot"), ("kër", "house")]
    assert [found.key for found in result.entries] == ["a", "b", ""]


def test_a_second_headword_under_one_id_is_kept_and_reported():
    result = reading("id,headword,gloss\na,fas,horse\na,fass,mount\n")
    assert said(result.entries[0].entry.of_kind("variant")[0]) == ["form@wo fass"]
    assert "different headwords" in result.notes[0]


def test_a_title_is_a_note_and_a_possible_record_is_a_skip():
    titled = reading("My words\nndox\twater\nkër\thouse\n", columns="headword,gloss")
    assert (titled.skipped, len(titled.notes)) == ([], 1)
    bare = reading("xaj\nndox\twater\nkër\thouse\n", columns="headword,gloss")
    assert ([skip.place for skip in bare.skipped], bare.notes) == (["line 1"], [])
    assert reading("My words\n\nheadword,gloss\nndox,water\n").notes == [
        "Line 1 was left out: “My words” is a title."
    ]


def test_a_short_first_row_is_data():
    assert values(reading("a\tbenn\nwater\tndox\n", columns="gloss,headword"))[0] == ("benn", "a")


def test_dates_and_columns_without_a_title_are_kept():
    rows = [["headword", "gloss", "date"], *([f"w{n}", "x"] for n in range(600))]
    rows.append(["ndox", "water", datetime.date(2020, 1, 2), "far down"])
    sense = reading(workbook(Words=rows)).entries[-1].entry.parts[0]
    assert said(sense) == ["gloss@en water", "other:date 2020-01-02", "other:column 4 far down"]


def test_bars_and_apostrophes_are_plain_text_in_other_peoples_sheets():
    assert values(reading("id,headword (wo),gloss (en)\n1,'-a,to | from\n")) == [("'-a", "to | from")]


def test_only_some_columns_can_be_named_twice():
    assert first_sense(reading("ndox,water,rain\n", columns="headword,gloss,gloss")) == [
        "gloss@en water",
        "gloss@en rain",
    ]
    with pytest.raises(Refusal, match="Two columns are named id"):
        reading("ndox,1,2\n", columns="headword,id,id")
