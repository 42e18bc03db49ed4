from itertools import chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.formats import streams
from lexicon.formats.decoding import decode_lines
from lexicon.formats.limits import MAX_TEXT
from workbench.errors import Refusal


@given(
    st.text("aŋ\U0001e922 \n", max_size=20),
    st.sampled_from(["\n", "\r\n", "\r\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.lists(st.integers(0, 40), max_size=6),
)
def test_lines_read_in_chunks_are_those_read_whole(text, ending, encoding, cuts):
    data = text.replace("\n", ending).encode(encoding)
    chunks = [data[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert list(chain(*decode_lines(chunks, "", 100))) == streams.split(data, "file", "")


def test_a_carriage_return_ends_lines_only_where_nothing_else_does():
    assert list(chain(*decode_lines([b"a\r\tb\r", b"\nc\rd"], "", 100))) == ["a\r\tb", "c\rd"]
    assert list(chain(*decode_lines([b"ab\r" * 50] * 2, "", 100))) == ["ab"] * 100


def test_a_huge_line_is_cut_and_wrong_bytes_are_marked(tmp_path):
    (file := tmp_path / "text.txt").write_bytes(b"a\xcc\x81" * 1_000_000 + b"\ncaf\xe9\na\xcc\x81")
    huge, *rest = chain(*streams.blocks(file))
    assert MAX_TEXT < len(huge) < MAX_TEXT + streams.CHUNK
    assert rest == ["caf\ufffd", "á"]
    assert list(chain(*streams.blocks(file, "windows-1252")))[1] == "café"


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [(b"%PDF-1.7", "", "is a PDF"), (b"text", "wolof", "not a known encoding")],
)
def test_what_cannot_be_read_is_refused_by_its_cause(tmp_path, content, encoding, cause):
    (file := tmp_path / "text.txt").write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        list(streams.blocks(file, encoding))
