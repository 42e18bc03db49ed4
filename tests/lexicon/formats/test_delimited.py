import unicodedata

import pytest

from tests.lexicon.formats.files import reading, values
from workbench.errors import Refusal

CLEAN = "headword,gloss\nndox,water\nkër,house\n"
WORDS = [("ndox", "water"), ("kër", "house")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "  \n", ",\n", "\n\n", "\n,\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
        unicodedata.normalize("NFD", CLEAN),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My words, 2019\n\n" + CLEAN,
        "My words\nCollected in Thiès\n" + CLEAN,
        CLEAN + "\x1a",
        '"headword","gloss"\n"ndox", "water" \n"kër","house"',
        '"headword"\t"gloss"\n"ndox"\t"water"\n"kër"\t"house"',
        ",headword,,gloss\n,ndox,,water\n,kër,,house\n",
    ],
)
def test_a_table_reads_alike_however_it_was_saved(content):
    result = reading(content)
    assert (values(result), result.skipped) == (WORDS, [])


def test_words_that_look_like_values_stay_as_written():
    words = [
        "nan",
        "null",
        "true",
        "1-2",
        "=ka",
        "-a",
        "007",
        "#a",
        "'a",
        "می\u200cروم",
        "a\u2028b",
        "a\x85b",
    ]
    result = reading("".join(f"{word}\tx\n" for word in words), columns="headword,gloss")
    assert [headword for headword, _ in values(result)] == words


def test_a_greek_question_mark_is_not_a_separator():
    assert values(reading("text;translation\nτι\u037e;what?\n", "parallel")) == [("τι;", "what?")]


def test_commas_inside_a_semicolon_file_are_text():
    result = reading("ndox;water, rain\nkër;house, home\n", columns="headword,gloss")
    assert values(result) == [("ndox", "water, rain"), ("kër", "house, home")]


def test_quote_marks_in_a_plain_tsv_are_text():
    rows = [('"Dem', '"Go'), ("Waaw", '"Yes"'), ('leegi"', 'now," he said')]
    result = reading("".join(f"{a}\t{b}\n" for a, b in rows), "parallel", columns="text,translation")
    assert values(result) == rows


def test_a_quoted_cell_holds_separators_quotes_and_line_breaks():
    result = reading('headword,gloss\nndox,"water, ""rain""\nsap"\nkër,house\n')
    assert values(result) == [("ndox", 'water, "rain"\nsap'), ("kër", "house")]
    assert [item.place for item in result.entries] == ["line 2", "line 4"]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ('xaj,"dog', "never closes"),
        ("xaj,dog, hound", "3 cells"),
        (",dog", "no headword"),
        ("xaj dog", "not parted"),
        ("xaj,d\x00og", "NUL"),
        ("x" * 251 + ",dog", "limit is 250"),
        ("headword,gloss", "repeats the header"),
    ],
)
def test_a_broken_row_is_skipped_and_the_rest_is_read(row, reason):
    result = reading(f'headword,gloss\nndox,water\n{row}\nkër,"house"\n')
    assert values(result) == WORDS
    (skip,) = result.skipped
    assert skip.place == "line 3"
    assert reason in skip.reason


def test_two_stray_quotes_do_not_swallow_the_rows_between():
    result = reading('headword,gloss\nxaj,"dog\nndox,water\nkër,house\npus,inch"\n')
    assert values(result)[:2] == WORDS


def test_a_legacy_code_page_is_named_by_the_user_and_never_guessed():
    data = CLEAN.replace("\n", "\r\n").encode("cp1252")
    with pytest.raises(Refusal, match=r"Line 3 .*--encoding"):
        reading(data)
    assert values(reading(data, encoding="windows-1252")) == WORDS


def test_utf16_without_a_mark_needs_its_name():
    data = "headword,gloss\nndox,water\n".encode("utf-16le")
    with pytest.raises(Refusal, match="--encoding utf-16le"):
        reading(data)
    assert values(reading(data, encoding="utf-16le")) == WORDS[:1]
