import csv
import io
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.formats.reading import KINDS, TASKS
from tests.lexicon.formats.files import reading, shown, values, workbook
from workbench.errors import Refusal

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

cells = (
    st.text(st.sampled_from("ab ,;|\"'#=ŋe\u0301\u200d\u2028\x85\u037eማ"), max_size=12)
    .map(lambda text: f"{text}k{text}".strip())
    .map(lambda text: unicodedata.normalize("NFC", text))
)
tables = st.lists(st.tuples(cells, cells), min_size=1, max_size=6)
pieces = st.sampled_from(
    [
        *'\t\t\n\n\n,;" #\x00\r1_é',
        "word",
        "text",
        "gloss",
        "label",
        "English",
        "NOUN",
        "B-PER",
        "O",
        "sep=;\n",
    ]
)
choices = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(KINDS),
        "task": st.sampled_from(TASKS),
        "name": st.sampled_from(["file.txt", "file.csv"]),
        "header": st.sampled_from([None, None, True, False]),
        "columns": st.sampled_from(["", "", "", "text", "text,label", "-,headword,gloss", "-"]),
    }
)


@seeded
@given(tables, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]), st.booleans())
def test_what_a_csv_writer_wrote_is_read_back(rows, separator, quoting, wide):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([("text", "translation"), *rows])
    data = unicodedata.normalize("NFD", file.getvalue()).encode("utf-16" if wide else "utf-8")
    assert values(reading(data, "parallel")) == rows


@settings(seeded, max_examples=20)
@given(tables)
def test_what_a_workbook_holds_is_read_back(rows):
    assert values(reading(workbook(Pairs=[("text", "translation"), *rows]), "parallel")) == rows


def is_read_or_refused(content, **chosen):
    try:
        start = shown(content, **chosen)
        assert len({len(row) for row in start.rows}) <= 1
        result = reading(content, **chosen)
    except Refusal as refusal:
        return "\n" not in str(refusal) and "\x00" not in str(refusal)
    return bool(values(result)) and "\\x00" not in repr(result)


@settings(seeded, max_examples=400)
@given(st.lists(pieces, max_size=30).map("".join) | st.binary(max_size=30), choices)
def test_any_file_is_read_or_refused_in_one_line(content, chosen):
    assert is_read_or_refused(content, **chosen)


BOOK = workbook(Words=[["headword", "gloss"], ["ndox", "water"]])


@seeded
@given(st.integers(0, len(BOOK) - 1), st.binary(min_size=1, max_size=4))
def test_a_damaged_workbook_is_read_or_refused(position, damage):
    assert is_read_or_refused(BOOK[:position] + damage + BOOK[position + len(damage) :])
