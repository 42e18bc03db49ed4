import gzip
import io
import zipfile

import pytest

from lexicon.formats import decoding, opening
from lexicon.formats.reading import ENCODINGS, KINDS
from tests.lexicon.formats.files import reading, workbook
from workbench.errors import Refusal


def zipped(part):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(part, "ndox,water")
    return file.getvalue()


WRONG = {
    "is empty": "\ufeff \n\n",
    "a PDF": b"%PDF-1.7\n\xe2\xe3",
    "a picture": b"\x89PNG\r\n\x1a\n",
    "an RTF document": r"{\rtf1 ndox}",
    "a Word or Writer document": zipped("word/document.xml"),
    "a Word document": b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16le"),
    "a zip archive": zipped("words.csv"),
    "an archive": gzip.compress(b"ndox,water", mtime=0),
    "an XML file": '<?xml version="1.0"?>\n<lift/>',
    "a web page": "<!DOCTYPE html>\n<p>ndox</p>",
    "a JSON file": '[\n {"ndox": "water"}]',
    "a Toolbox file": "\\lx ndox\n\\ge water\n",
    "incomplete workbook": workbook(Words=[["ndox", "water"]])[:2000],
    "an empty workbook": workbook(Words=[]),
    "not text": bytes(range(32)) * 10,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cause", WRONG)
def test_a_wrong_file_is_named_for_what_it_is(cause, kind):
    with pytest.raises(Refusal, match=f"^words.csv .*{cause}"):
        reading(WRONG[cause], kind, "words.csv", task="pos")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1\tDem\t_\tVERB\t_\t_\t_\t_\t_\t_\n", "CoNLL-U"),
        ("Dem VERB\nna AUX\n\nWaaw INTJ\n", "CoNLL columns"),
        ("headword,gloss\n", "no rows of data"),
        ("headword,gloss\n,water\n", "line 2: it has no headword"),
    ],
)
def test_a_file_that_gives_no_dictionary_is_refused(content, cause):
    with pytest.raises(Refusal, match=cause):
        reading(content)


def test_files_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(opening, "MAX_BYTES", 100)
    monkeypatch.setattr(decoding, "MAX_LINES", 10)
    with pytest.raises(Refusal, match="larger than"):
        reading("a" * 101, "sentences")
    with pytest.raises(Refusal, match="more than 10 lines"):
        reading("a\n" * 11, "sentences")


def test_every_offered_encoding_is_known_and_others_are_refused():
    for encoding in ENCODINGS:
        assert decoding.decode(b"", "file", encoding) == ""
    with pytest.raises(Refusal, match="not a known encoding"):
        reading("ndox", "sentences", encoding="wolof")
