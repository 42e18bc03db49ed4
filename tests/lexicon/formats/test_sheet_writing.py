import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from python_calamine import CalamineWorkbook

from lexicon.formats.sheets import writing
from lexicon.formats.sheets.writing import write_csv, write_tsv, write_xlsx
from tests.lexicon.formats.files import first_sense, reading, shown, values, workbook
from tests.lexicon.formats.trees import LOOKALIKES, PUBLICATION, dictionaries, outgoing, part, received, sent
from workbench.errors import Refusal

WRITERS = pytest.mark.parametrize("write", [write_csv, write_tsv, write_xlsx])
NDOX = part(
    "entry",
    "lexeme@wo ndox",
    part(
        "sense",
        *("pos n", "gloss@en water", "gloss@en rain", "gloss@fr eau", "other:by Awa"),
        part("example", "form@wo Naan ndox", "translation@en Drink water"),
        part("sense", "gloss@en sap"),
    ),
)


def written(write, entries):
    out = io.BytesIO()
    write(entries, PUBLICATION, out)
    return out.getvalue()


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_sheet_has_a_row_for_each_sense_under_plain_titles():
    entries = outgoing(NDOX)
    data = written(write_csv, entries)
    assert data.startswith(b"\xef\xbb\xbf")
    assert [",".join(row) for row in rows_of(data)] == [
        "id,headword (wo),kusanya sense,pos,gloss (en),gloss (fr),other: by,example (wo),"
        "example translation (en)",
        f"{entries[0].uuid},ndox,1,n,water | rain,eau,Awa,Naan ndox,Drink water",
        f"{entries[0].uuid},ndox,'1.1,,sap,,,,",
    ]


@WRITERS
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(dictionaries())
def test_what_is_written_is_read_back(write, entries):
    data = written(write, entries)
    result = reading(data)
    assert (received(result), result.skipped, result.notes) == (sent(entries), [], [])
    assert reading(data, columns=",".join(shown(data).columns), header=True) == result


@WRITERS
def test_words_that_look_like_formulas_or_numbers_come_back_unchanged(write):
    words = [*LOOKALIKES, "'a", "<r>a</r>"]
    data = written(write, outgoing(*(part("entry", f"lexeme@wo {word}") for word in words)))
    assert values(reading(data)) == [(word,) for word in words]


def test_a_spreadsheet_is_given_only_text():
    entries = outgoing(*(part("entry", f"lexeme@wo {word}") for word in [*LOOKALIKES, "'a", "a-"]))
    guarded = [row[1] for row in rows_of(written(write_csv, entries))[1:]]
    assert guarded == [*(f"'{word}" for word in LOOKALIKES), "'a", "a-"]
    data = written(write_xlsx, entries)
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False)
    assert [row[1] for row in sheet.to_python()[1:12]] == LOOKALIKES[:11]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


def test_a_sheet_can_be_sorted_added_to_and_saved_as_a_workbook():
    entries = outgoing(NDOX)
    header, first, second = rows_of(written(write_csv, entries))
    added = [entries[0].uuid, "", "", "", "tears"]
    rows = [[*header, "gloss (Spanish)"], added, second, [*first, "agua"], ["", "kër", "", "", "house"]]
    result = reading(workbook(Words=rows))
    assert values(result) == [("ndox", "water", "n"), ("ndox", "tears"), ("kër", "house")]
    assert "gloss@es agua" in first_sense(result)
    assert result.entries[0].entry.parts[0].of_kind("sense")[0].text("gloss") == "sap"


@pytest.mark.parametrize("change", [str.upper, str.title, lambda text: text.replace("(", "（")])
def test_a_retyped_header_names_the_same_fields(change):
    entries = outgoing(part("entry", "lexeme@wo ndox", "lexeme@wo-Arab ندخ", part("sense", "gloss@fr eau")))
    header, rest = written(write_tsv, entries).decode("utf-8-sig").split("\n", 1)
    assert received(reading(f"{change(header)}\n{rest}")) == sent(entries)


@WRITERS
def test_an_empty_dictionary_gives_a_header_alone(write):
    with pytest.raises(Refusal, match="no rows of data"):
        reading(written(write, []))


def test_excels_limits_are_refused_with_the_cause(monkeypatch):
    long = outgoing(part("entry", "lexeme@wo ndox", part("sense", "note@en " + "𞤀" * 17_000)))
    with pytest.raises(Refusal, match=r"“ndox”.*“note \(en\)”.*32,767"):
        written(write_xlsx, long)
    assert received(reading(written(write_csv, long))) == sent(long)
    monkeypatch.setattr(writing, "EXCEL_ROWS", 2)
    with pytest.raises(Refusal, match="needs 3 rows"):
        written(write_xlsx, outgoing(NDOX))


def test_a_sheet_too_wide_to_read_back_is_refused():
    wide = part("entry", "lexeme@wo ndox", *(f"other:t{n} x" for n in range(300)))
    with pytest.raises(Refusal, match="303 columns"):
        written(write_csv, outgoing(wide))
