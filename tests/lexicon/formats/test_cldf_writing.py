import io
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pycldf
import pytest
from hypothesis import given, settings

from lexicon.documents.parts import Field
from lexicon.formats.archive import unzip
from lexicon.formats.cldf.reading import is_metadata, read
from lexicon.formats.cldf.writing import write_dictionary, write_wordlist
from tests.lexicon.formats.files import options, values
from tests.lexicon.formats.trees import PUBLICATION, dictionaries, outgoing, part, received, sent

WRITERS = pytest.mark.parametrize("write", [write_dictionary, write_wordlist])
EXAMPLE = part("example", "form@wo Naan ndox", "translation@fr Bois de l'eau")
AWKWARD = outgoing(
    part(
        "entry",
        "lexeme@wo ndox",
        "lexeme@wo-Arab ندخ",
        part("sense", "pos n", "gloss@en water", "gloss@fr eau", EXAMPLE, part("sense", "gloss@fr sève")),
        id="ndox_1",
    ),
    part("entry", "lexeme@wo naan", Field("relation", "ndox", ref="ndox_1"), part("sense", "pos v", EXAMPLE)),
    part("entry", "citation@wo #kër"),
    part("entry", part("sense", "gloss@en dog", part("example", "translation@fr Un chien"))),
)


def written(write, entries, publication=PUBLICATION):
    out = io.BytesIO()
    write(entries, publication, out)
    return out.getvalue()


def validated(data, folder):
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
    dataset = pycldf.Dataset.from_metadata(next(Path(folder).glob("*-metadata.json")))
    assert dataset.validate()
    return dataset


def read_back(data, edit=lambda data: data):
    files = {path: lambda load=load: edit(load()) for path, load in unzip(data, "out.zip").items()}
    (name,) = [path for path, load in files.items() if is_metadata(load())]
    return read(files[name](), name, files, options())


@WRITERS
@settings(derandomize=True, database=None, deadline=None, max_examples=8)
@given(dictionaries())
def test_what_is_written_is_valid(write, entries):
    with tempfile.TemporaryDirectory() as folder:
        dataset = validated(written(write, entries), folder)
        assert {row["ID"] for row in dataset.tables[0]} >= {item.uuid for item in entries}


@WRITERS
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(dictionaries())
def test_what_is_written_is_read_back(write, entries):
    result = read_back(written(write, entries))
    assert (received(result), result.skipped, result.notes) == (sent(entries), [], [])


def test_other_programs_find_a_dictionary_in_the_standard_columns(tmp_path):
    data = written(write_dictionary, AWKWARD)
    dataset = validated(data, tmp_path)
    entries, senses = list(dataset["EntryTable"]), list(dataset["SenseTable"])
    assert [(row["ID"], row["Headword"], row["Part_Of_Speech"]) for row in entries] == list(
        zip(
            [item.uuid for item in AWKWARD],
            ["ndox", "naan", "#kër", "?"],
            ["n", "v", None, None],
            strict=True,
        )
    )
    assert entries[1]["Entry_IDs"] == [AWKWARD[0].uuid]
    assert [row["Description"] for row in senses] == ["water", "sève", "?", "dog"]
    assert senses[0]["Example_IDs"] == senses[2]["Example_IDs"] == ["x1"]
    assert [(row["Primary_Text"], row["Meta_Language_ID"]) for row in dataset["ExampleTable"]] == [
        ("Naan ndox", "fr"),
        ("?", "fr"),
    ]
    assert [row["ISO639P3code"] for row in dataset["LanguageTable"]] == ["wol", "fra"]
    assert received(read_back(data)) == sent(AWKWARD)
    assert read_back(data).entries[0].entry.id == "ndox_1"


def test_other_programs_find_a_form_and_a_concept_for_each_sense(tmp_path):
    dataset = validated(written(write_wordlist, AWKWARD), tmp_path)
    names = {row["ID"]: row["Name"] for row in dataset["ParameterTable"]}
    assert [(row["Form"], names[row["Parameter_ID"]]) for row in dataset["FormTable"]] == [
        ("ndox", "water"),
        ("ndox", "sève"),
        ("naan", "?"),
        ("#kër", "?"),
        ("?", "dog"),
    ]


def test_an_edit_to_a_standard_column_is_read():
    data = written(write_dictionary, AWKWARD)
    result = read_back(data, lambda table: table.replace(b"water", b"rain").replace(b",wo,?,", b",wo,xaj,"))
    assert (values(result)[0], values(result)[-1]) == (("ndox", "rain", "n"), ("xaj", "dog"))


@WRITERS
@pytest.mark.parametrize("tag", ["wo", "qaa-x-baat", "seh-fonipa-x-etic"])
def test_an_empty_dictionary_or_a_private_tag_is_valid(write, tag, tmp_path):
    publication = replace(PUBLICATION, own=(tag,))
    for name, entries in {"empty": [], "one": outgoing(part("entry", f"lexeme@{tag} a"))}.items():
        dataset = validated(written(write, entries, publication), tmp_path / name)
        assert len(list(dataset.tables[0])) == len(entries)


@WRITERS
def test_stored_media_go_along_and_two_files_never_share_a_name(write, tmp_path):
    stored = {"a" * 64: b"first", "b" * 64: b"second", "c" * 64: b"picture"}
    first, second, picture = stored
    entries = outgoing(
        part(
            "entry",
            "lexeme@wo ndox",
            part("pronunciation", Field("audio", "../é a.wav", file=first), "audio absent.wav"),
            part(
                "sense",
                Field("picture", "ndox.jpg", file=picture),
                part("example", Field("audio", "../é a.wav", file=second)),
            ),
        )
    )
    data = written(write, entries, replace(PUBLICATION, open_media=lambda file: io.BytesIO(stored[file])))
    assert len(list(validated(data, tmp_path)["MediaTable"])) == 3
    result = read_back(data)
    names = [f.text for p in result.entries[0].entry.walk() for f in p.named("audio", "picture")]
    assert [result.media[name]() if name in result.media else name for name in names] == [
        b"first",
        "absent.wav",
        b"picture",
        b"second",
    ]
