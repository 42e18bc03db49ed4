import pytest

from tests.lexicon.formats.files import first_sense, reading, shown, values
from workbench.errors import Refusal


@pytest.mark.parametrize(
    ("header", "gloss_language"),
    [
        ("Gloss\tHEADWORD", "en"),
        ("Meaning\tWord", "en"),
        ("English\tWolof", "en"),
        ("en\two", "en"),
        ("eng_Latn\twol_Latn", "en"),
        ("Français\tWolof", "fr"),
        ("gloss (fr)\theadword", "fr"),
        ("English word\tWolof translation", "en"),
        ("English\tsource", "en"),
    ],
)
def test_a_header_says_which_column_is_the_language(header, gloss_language):
    result = reading(f"{header}\nwater\tndox\n")
    assert (values(result), result.skipped) == ([("ndox", "water")], [])
    assert first_sense(result) == [f"gloss@{gloss_language} water"]


def test_every_gloss_language_is_read():
    result = reading("id,Wolof,English,French,POS\n1,ndox,water,eau,n\n", gloss_languages=("fr", "en"))
    assert first_sense(result) == ["gloss@en water", "gloss@fr eau", "pos n"]


@pytest.mark.parametrize("first", ["water\tndox", "source\ttarget", "English\tFrench", "Wolof\tword"])
def test_the_language_column_is_never_guessed(first):
    with pytest.raises(Refusal, match=f"{first.split()[0]}.*--columns gloss,headword"):
        reading(f"{first}\nhouse\tkër\n")


@pytest.mark.parametrize("content", ["ማይ\twater\nገዛ\thouse\n", "1\twater\tማይ\n2\thouse\tገዛ\n"])
def test_different_scripts_settle_the_columns(content):
    assert values(reading(content, language="ti")) == [("ማይ", "water"), ("ገዛ", "house")]


def test_a_script_that_is_not_the_languages_settles_nothing():
    with pytest.raises(Refusal, match="cannot tell"):
        reading("вода\tndox\nдом\tkër\n")


def test_a_header_is_not_imported_when_columns_are_named():
    result = reading(
        "id\theadword\tpos\tenglish\tnote\n1\tndox\tn\twater\t?\n", columns="-,headword,pos,gloss"
    )
    assert (len(result.entries), first_sense(result)) == (1, ["pos n", "gloss@en water"])


@pytest.mark.parametrize(
    "first", ["word\tbaat", "word\tneno", "no\tdéedéet", "to\tso", "form\tmelokaan", "word\tbaat\tnoun"]
)
def test_a_first_entry_that_resembles_a_header_is_kept(first):
    result = reading(f"{first}\nwater\tndox\n", columns="gloss,headword")
    assert [gloss for _, gloss in values(result)] == [first.split()[0], "water"]


def test_a_doubtful_header_is_reported_and_the_option_settles_it():
    content = "English\tangale\nwater\tndox\n"
    result = reading(content, columns="gloss,headword")
    assert (result.skipped, ["--no-header" in note for note in result.notes]) == ([], [True])
    assert len(reading(content, columns="gloss,headword", header=False).entries) == 2
    assert reading(content, columns="gloss,headword", header=True).notes == []
    assert values(reading("a\tb\nwater\tndox\n", columns="gloss,headword", header=True)) == [
        ("ndox", "water")
    ]


def test_named_columns_need_not_count_empty_ones():
    assert values(reading(",water,,ndox\n", columns="gloss,headword")) == [("ndox", "water")]


def test_a_list_of_words_alone_is_a_dictionary_when_it_says_so():
    assert values(reading("headword\nndox\n")) == values(reading("ndox\n", columns="headword")) == [("ndox",)]
    with pytest.raises(Refusal, match="only one column"):
        reading("ndox\nkër\n")


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("headword,label", "no column “label”"),
        ("headword,headword", "Two columns"),
        ("gloss,-", "No column is named headword"),
        ("-,headword,gloss", "3 columns are named"),
    ],
)
def test_wrong_column_names_are_refused_but_can_be_previewed(columns, cause):
    with pytest.raises(Refusal, match=cause):
        reading("ndox\twater\n", columns=columns)
    assert shown("ndox\twater\n", columns=columns).rows[0][:2] == ["ndox", "water"]


def test_a_preview_proposes_columns_and_pads_its_rows():
    start = shown("id,Wolof,English\n1,ndox\n" + "2,kër,house\n" * 20)
    assert (start.header, start.columns) == (["id", "Wolof", "English"], ["id", "headword", "gloss"])
    assert start.rows == [["1", "ndox", ""]] + [["2", "kër", "house"]] * 7


def test_a_preview_shows_columns_that_cannot_be_told_apart():
    start = shown("water\tndox\n")
    assert (start.rows, start.header, start.columns) == ([["water", "ndox"]], [], ["-", "-"])
