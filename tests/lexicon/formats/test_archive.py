import io
import struct
import zipfile

import pytest

from lexicon.formats import archive
from lexicon.formats.archive import folder, is_zip, unzip
from workbench.errors import Refusal

FLAGS, SIZE = 8, 24


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as file:
        for path, content in members.items():
            file.writestr(path, content)
    return out.getvalue()


def patched(data, offset, layout, value):
    """Change what the zip's directory says of its first member."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def contents(files):
    return {path: load() for path, load in files.items()}


def test_a_zip_is_known_by_its_content():
    assert is_zip(zipped({"a": "1"})) and is_zip(zipped({}))
    assert not is_zip(b"PKa,b")


def test_paths_are_tidied_and_hidden_or_climbing_ones_ignored():
    names = [
        "d\\e\u0301.txt",
        "./a.txt",
        "/b.txt",
        "d/",
        "__MACOSX/a.txt",
        "d/.DS_Store",
        "../up",
        "d/../../up",
    ]
    found = contents(unzip(zipped(dict.fromkeys(names, "x")), "words.zip"))
    assert found == {"d/é.txt": b"x", "a.txt": b"x", "b.txt": b"x"}


def test_names_in_utf8_without_the_flag():
    data = zipped({"XX.txt": "x"}).replace(b"XX", "ŋ".encode())
    assert contents(unzip(data, "words.zip")) == {"ŋ.txt": b"x"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a": "x" * 100})[:-30], "cut short"),
        (patched(zipped({"a": "x"}), FLAGS, "<H", 1), "password"),
        (patched(zipped({"a": "x"}), SIZE, "<I", 2**31), "400 MB when unpacked"),
        (patched(zipped({"a": "x"}), SIZE, "<I", 300_000_000), "larger than 200 MB"),
        (zipped({"a": "x"}, zipfile.ZIP_BZIP2), "unusual way"),
    ],
    ids=["cut", "locked", "large in all", "large member", "method"],
)
def test_bad_zips_are_refused_before_anything_is_unpacked(data, cause):
    with pytest.raises(Refusal, match=cause):
        unzip(data, "words.zip")


def test_a_member_larger_than_it_claims_is_refused():
    files = unzip(patched(zipped({"a": bytes(1_000_000)}), SIZE, "<I", 10), "words.zip")
    with pytest.raises(Refusal, match=r"words\.zip is cut short or damaged"):
        files["a"]()


def test_damage_to_any_byte_is_harmless_or_refused():
    data = zipped({"a.txt": "words " * 20})
    outcomes = set()
    for place in range(len(data)):
        damaged = data[:place] + bytes([data[place] ^ 0xFF]) + data[place + 1 :]
        try:
            outcomes.update(contents(unzip(damaged, "words.zip")).values())
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {b"words " * 20, "refused"}


def test_a_folder_is_read_without_following_links(tmp_path):
    root = tmp_path / "words"
    for path in ("words/d/e\u0301.txt", "words/.git/config", "outside/secret"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text("x")
    (root / "folder").symlink_to(tmp_path / "outside")
    (root / "file").symlink_to(tmp_path / "outside/secret")
    assert contents(folder(root)) == {"d/é.txt": b"x"}


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="gone cannot be read"):
        folder(tmp_path / "gone")


@pytest.mark.parametrize(("limit", "cause"), [("MAX_FILES", "2 files"), ("MAX_UNPACKED_BYTES", "unpacked")])
def test_zips_and_folders_have_the_same_limits(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(archive, limit, 2)
    for name in "abc":
        (tmp_path / name).write_text("x")
    with pytest.raises(Refusal, match=cause):
        folder(tmp_path)
    with pytest.raises(Refusal, match=cause):
        unzip(zipped(dict.fromkeys("abc", "x")), "words.zip")
