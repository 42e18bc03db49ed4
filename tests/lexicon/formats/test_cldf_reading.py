import io
import json
import zipfile

import pytest

from lexicon.documents.parts import Field
from lexicon.formats.cldf.reading import is_metadata, read
from lexicon.formats.cldf.terms import TERMS
from tests.lexicon.formats.files import first_sense, options, values
from tests.lexicon.formats.trees import part, shape
from workbench.errors import Refusal


def table(url, component, columns, **keys):
    """A column is `name:term@language`, with `+` after a list. `keys` name the files referred to."""
    described = []
    for column in columns.split():
        label, _, lang = column.rstrip("+").partition("@")
        name, _, term = label.partition(":")
        given = {"propertyUrl": term and TERMS + term, "lang": lang, "separator": ";" * column.endswith("+")}
        described.append({"name": name} | {key: value for key, value in given.items() if value})
    foreign = [{"columnReference": [name], "reference": {"resource": to}} for name, to in keys.items()]
    schema = {"columns": described, "foreignKeys": foreign}
    return {"url": url, "dc:conformsTo": TERMS + component, "tableSchema": schema}


def metadata(*tables, **more):
    return json.dumps({"dc:conformsTo": TERMS + "Dictionary", "tables": tables, **more}).encode()


def reading(described, files, **given):
    beside = {
        name: lambda text=text: text.encode() if isinstance(text, str) else text
        for name, text in files.items()
    }
    return read(described, "metadata.json", beside, options(**given))


WORDS = table("w.csv", "EntryTable", "N:id Word:headword")
MEANINGS = table("m.csv", "SenseTable", "N:id Of:entryReference Says:description")
DICTIONARY = metadata(
    table(
        "w.csv",
        "EntryTable",
        "N:id Word:headword Class:partOfSpeech See+ Files:mediaReference+ Root",
        See="w.csv",
    ),
    table("m.csv", "SenseTable", "N:id Of:entryReference Says:description@fra alt_translation1 Gloss_2@es"),
    table(
        "x.csv",
        "ExampleTable",
        "N:id Text:primaryText Free:translatedText In:metaLanguageReference Senses+",
        Senses="m.csv",
    ),
    table("f.csv", "MediaTable", "N:id Name:name Type:mediaType URL:downloadUrl"),
    table("l.csv", "LanguageTable", "N:id ISO:iso639P3code"),
    table("c.csv", "CognateTable", "N:id"),
)
FILES = {
    "w.csv": "N,Word,Class,See,Files,Root,Added\n1,ndox,n,2 ; 9,a;p,dox,new\n2,ke\u0308r,,,,,\n",
    "m.csv": "N,Of,Says,alt_translation1,Gloss_2\ns1,1,eau,ji,agua\ns2,1,sève,,\ns3,8,perdu,,\n",
    "x.csv": "N,Text,Free,In,Senses\nx1,Naan ndox,Trink,german,s1;s2\nx2,Waaw,Yes,,\n",
    "f.csv": "N,Name,Type,URL\na,ndox.wav,audio/wav,sounds/ndox%201.wav\np,ndox.jpg,image/jpeg,../ndox.jpg\n",
    "l.csv": "N,ISO\ngerman,deu\n",
    "sounds/ndox 1.wav": b"sound",
}
WORDLIST = metadata(
    table("f.csv", "FormTable", "N:id L:languageReference P:parameterReference+ F:form Value:value"),
    table("p.csv", "ParameterTable", "N:id Name:name Concepticon"),
    table("l.csv", "LanguageTable", "N:id Name:name ISO:iso639P3code"),
)
FORMS = {
    "f.csv": "N,L,P,F,Value\n1,a,w;r,ndox,ndokh\n2,b,w,ndiyam,\n3,Fuuta_Jaloo,w,ndiyan,\n4,d,w,foofi,\n",
    "p.csv": "N,Name,Concepticon\nw,water,948\nr,rain,\n",
    "l.csv": "N,Name,ISO\na,Wolof,wol\nb,Pulaar,ful\nFuuta_Jaloo,Pular,ful\nd,Seereer,\n",
}


def test_a_dictionary_is_read_by_its_terms_and_keys():
    result = reading(DICTIONARY, FILES)
    example = part("example", "form@wo Naan ndox", "translation@de Trink")
    expected = part(
        "entry",
        *("lexeme@wo ndox", "other:Root dox", "other:Added new"),
        Field("relation", "kër", type="See", ref="2"),
        Field("relation", "9", type="See"),
        part("pronunciation", "audio ndox.wav"),
        part(
            "sense",
            *("pos n", "gloss@fr eau", "gloss@es agua", "other:alt_translation1 ji", "picture ndox.jpg"),
            example,
            id="s1",
        ),
        part("sense", "pos n", "gloss@fr sève", example, id="s2"),
    )
    assert [(found.key, shape(found.entry)) for found in result.entries] == [
        ("1", shape(expected)),
        ("2", shape(part("entry", "lexeme@wo kër"))),
    ]
    assert {name: load() for name, load in result.media.items()} == {"ndox.wav": b"sound"}
    assert ("URL", "../ndox.jpg") in result.entries[0].entry.of_kind("sense")[0].named("picture")[0].details


@pytest.mark.parametrize(
    "said", ["line 4 of m.csv", "line 3 of x.csv", "w.csv does not have: 1", "followed: 1", "“c.csv”"]
)
def test_what_is_left_out_is_reported(said):
    assert [said in note for note in reading(DICTIONARY, FILES).notes].count(True) == 1


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ('3,"xaj', "never closed"),
        ("3,xaj,dog", "3 cells"),
        ("3", "1 cells"),
        ("3,", "no headword"),
        (",xaj", "no ID"),
        ("1,xaj", "repeats the ID “1” of line 2"),
        ("3,x\x00j", "NUL"),
    ],
)
def test_a_broken_row_is_skipped_and_the_rest_is_read(row, reason):
    result = reading(metadata(WORDS), {"w.csv": f'N,Word\n1,ndox\n{row}\n2,"kër"\n'})
    assert values(result) == [("ndox",), ("kër",)]
    (skip,) = result.skipped
    assert (skip.place, reason in skip.reason) == ("line 3 of w.csv", True)


def test_a_broken_sense_costs_only_itself():
    files = {"w.csv": "N,Word\n1,ndox\n", "m.csv": "N,Of,Says\na,1,wa\x00ter\nb,1\nc,1,rain\n"}
    result = reading(metadata(WORDS, MEANINGS), files)
    assert (values(result), result.skipped, len(result.notes)) == ([("ndox", "rain")], [], 2)


@pytest.mark.parametrize(
    ("dialect", "content"),
    [
        ({}, "\ufeffWORD,n\r\n\r\nkër,1\r\n"),
        ({}, "N,Word\n1,kër\n".encode("utf-16")),
        ({"delimiter": "\t", "quoteChar": "'"}, "N\tWord\n1\t'kër'\n"),
        ({"header": False, "commentPrefix": "#", "skipRows": 1}, "Words\n# mine\n1,kër\n"),
        ({"encoding": "windows-1252", "skipColumns": 1}, "x,N,Word\nx,1,kër\n".encode("cp1252")),
    ],
)
def test_the_stated_dialect_is_obeyed(dialect, content):
    result = reading(metadata(WORDS, dialect=dialect), {"w.csv": content})
    assert (values(result), result.skipped) == ([("kër",)], [])


def test_a_zipped_table_is_read():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("w.csv", "N,Word\n1,ndox\n")
    assert values(reading(metadata(WORDS), {"w.csv.zip": file.getvalue()})) == [("ndox",)]


def test_a_table_outside_the_data_set_is_never_opened(tmp_path):
    outside = tmp_path / "w.csv"
    outside.write_text("N,Word\n1,ndox\n")
    for url in (str(outside), outside.as_uri(), "../w.csv"):
        with pytest.raises(Refusal, match="whole folder, or a zip"):
            reading(metadata(WORDS | {"url": url}), {"w.csv": outside.read_text()})


@pytest.mark.parametrize(
    ("described", "content", "cause"),
    [
        (metadata(WORDS)[:-20], "", "damaged or incomplete"),
        (metadata(WORDS | {"tableSchema": 3}), "", "tableSchema"),
        (metadata(table("w.csv", "ValueTable", "N:id")), "", "no table of entries or forms"),
        (metadata(WORDS), "N;Word\n1;ndox\n", "header and separator"),
        (metadata(WORDS), "N,Word\n", "no record that can be used"),
        (metadata(WORDS, dialect={"delimiter": ", "}), "", "unusable delimiter"),
    ],
)
def test_an_unusable_data_set_is_refused_with_the_cause(described, content, cause):
    assert is_metadata(described)
    with pytest.raises(Refusal, match=cause):
        reading(described, {"w.csv": content})


@pytest.mark.parametrize("data", [b"", b'{"ndox": "water"}', b"\xff\x00", f"url\n{TERMS}\n".encode()])
def test_other_files_are_not_metadata(data):
    assert not is_metadata(data)


def test_a_wordlist_gives_the_forms_of_the_projects_language():
    result = reading(WORDLIST, FORMS)
    assert sorted(first_sense(result)) == [
        *("gloss@en rain", "gloss@en water", "other:Concepticon 948"),
        *("other:P r", "other:P w", "other:Value ndokh"),
    ]
    assert ([found.key for found in result.entries], len(result.skipped)) == (["1"], 3)


def test_a_language_that_cannot_be_told_is_asked_for():
    with pytest.raises(Refusal, match=r"none is sw: .*wo for “Wolof”.*qaa-x-d for “Seereer”"):
        reading(WORDLIST, FORMS, language="sw")
    with pytest.raises(
        Refusal, match=r"several are ff: .*ff-x-b for “Pulaar”, ff-x-fuuta-jaloo for “Pular”\."
    ):
        reading(WORDLIST, FORMS, language="ff")
    assert values(reading(WORDLIST, FORMS, language="ff-x-fuuta-jaloo")) == [("ndiyan", "water")]
