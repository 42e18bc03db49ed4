import datetime
import io
import zipfile

import pytest

from lexicon.formats import workbook as workbooks
from tests.lexicon.formats.files import reading, shown, values, workbook
from workbench.errors import Refusal

WORDS = [["headword", "gloss"], ["ndox", "water"]]


def test_a_table_is_found_under_a_title_and_keeps_its_row_numbers():
    result = reading(workbook(at=(2, 1), Words=[["My words"], [], *WORDS]))
    assert (values(result), result.entries[0].place) == ([("ndox", "water")], "row 6")


def test_numbers_and_booleans_read_as_they_are_shown():
    data = workbook(Words=[["benn", 1], ["dëgg", True], ["=ka", 0.1 + 0.2], ["nan", 0]])
    expected = [("benn", "1"), ("dëgg", "TRUE"), ("=ka", "0.3"), ("nan", "0")]
    assert values(reading(data, columns="headword,gloss")) == expected


def test_cells_that_the_spreadsheet_spoiled_are_skipped_if_they_are_read():
    def fill(sheet):
        day = datetime.date(2020, 1, 2)
        for number, row in enumerate([["headword", "gloss", "date"], ["ndox", "water", day], [day, "x"]]):
            sheet.write_row(number, 0, row)
        sheet.write_formula(3, 0, "=ka", None, "#NAME?")

    result = reading(workbook(Words=fill))
    assert values(result) == [("ndox", "water")]
    date, error = result.skipped
    assert "date" in date.reason
    assert "#NAME?" in error.reason


def test_far_off_cells_are_passed_over():
    def fill(sheet):
        sheet.write_row(0, 0, [*WORDS[0], *(f"Column{n}" for n in range(16_000))])
        sheet.write_row(1, 0, WORDS[1])
        sheet.write("XFD1048576", "x")

    assert values(reading(workbook(Words=fill))) == [("ndox", "water")]


def test_a_vast_grid_is_refused_before_it_is_built():
    def fill(sheet):
        sheet.write("A1", "x")
        sheet.write("IV1048576", "x")

    with pytest.raises(Refusal, match="column IV and row 1,048,576"):
        reading(workbook(Words=fill))


def test_a_sheet_of_notes_is_passed_over():
    result = reading(workbook(Notes=[["Read me"]], Empty=[], Words=WORDS))
    assert (values(result), result.skipped) == ([("ndox", "water")], [])


def test_a_second_table_without_a_header_is_reported():
    result = reading(workbook(Plants=[["guy", "baobab"]], Words=WORDS))
    assert (values(result), result.skipped) == ([("ndox", "water")], [])
    assert result.notes[0].startswith("Sheet “Plants” was left out")


def test_the_user_picks_among_like_sheets():
    data = workbook(Nouns=WORDS, Verbs=[WORDS[0], ["dem", "go"]])
    with pytest.raises(Refusal, match=r"Nouns.*Verbs.*--sheet"):
        reading(data)
    with pytest.raises(Refusal, match="no sheet “Names”"):
        reading(data, sheet="Names")
    assert (shown(data).sheets, shown(data).sheet) == (["Nouns", "Verbs"], "Nouns")
    assert values(reading(data, sheet="verbs")) == [("dem", "go")]


def test_an_opendocument_sheet_is_read():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in WORDS)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Words">{rows}</table:table>')
    assert values(reading(file.getvalue())) == [("ndox", "water")]


def test_a_workbook_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="unpacks to more"):
        reading(workbook(Words=WORDS))
