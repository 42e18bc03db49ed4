import pytest

from lexicon.documents.parts import Field
from lexicon.formats.items import Skip
from lexicon.formats.toolbox.reading import is_toolbox
from tests.lexicon.formats.toolbox.exchange import MDF, contents, entry, marked, texts
from workbench.errors import Refusal


def test_an_mdf_record():
    found = contents(MDF)
    assert [(each.place, each.key) for each in found.entries] == [("line 3", ""), ("line 26", "")]
    paa = found.entries[0].entry
    assert texts(paa) == [
        "paa",
        "1",
        ("sense", "n", "roof; top", ("example", "story 4", "Paa linavuja.", "The roof leaks.")),
        ("pronunciation", "paa.wav"),
        ("sense", "n", "gazelle", "shy"),
        ("sense", "v", "rise", "panda"),
        ("subentry", "paa moto", ("sense", "v", "take embers")),
    ]
    assert paa.parts[2].fields[2] == Field("other", "shy", type="zz")
    assert paa.parts[3].fields[2].key == ("relation", "syn", "")
    assert paa.details == [("Last edited in Toolbox", "01/Jan/2020")]
    assert found.header["lines"] == [["_sh", "v3.0  400  MDF 4.0"]]


@pytest.mark.parametrize(
    ("lines", "parts"),
    [
        ("sn 1|ps n|ge b|sn 2|ge c|ps v", [("sense", "n", "b"), ("sense", "c", "v")]),
        ("sn 1|ps n|ge b|sn 2|ge c", [("sense", "n", "b"), ("sense", "c")]),
        ("ps n|ge b|ps v|ge c", [("sense", "n", "b"), ("sense", "v", "c")]),
        ("ps n|ge b|sn|ge c", [("sense", "n", "b"), ("sense", "n", "c")]),
        ("gv x|ps n|sn|ge b", [("sense", "x", "n", "b")]),
        ("gv x|ps n|sn 1|ge b|sn 2|ge c", [("sense", "x", "n", "b"), ("sense", "n", "c")]),
        ("sn 1|ge b|sn 1.1|ge c|sn 2|ge d", [("sense", "b", ("sense", "c")), ("sense", "d")]),
        ("xv b|xe c|rf d|xv e|rf f", [("sense", ("example", "b", "c", "d"), ("example", "e", "f"))]),
        ("xv b|xe|xv|xe c", [("sense", ("example", "b"), ("example", "c"))]),
        ("xv b|nt c|xe d|sf e.wav", [("sense", "c", ("example", "b", "d", "e.wav"))]),
        ("va b|ve c|va d", [("variant", "b", "c"), ("variant", "d")]),
        ("ps|ge|rf|xv|xe|et|es|va|se", []),
    ],
)
def test_hierarchies(lines, parts):
    assert texts(entry(f"lx a|{lines}")) == ["a", *parts]


def test_wrapped_blank_and_indented_lines_and_decomposed_letters():
    (found,) = contents("\\lx e\u0301\n\n  \\de one \n\n two\n\\\n\\ge\tb\n").entries
    assert texts(found.entry) == ["é", ("sense", "one two \\", "b")]


@pytest.mark.parametrize(
    "lines",
    [
        "lex a|de x|lex b|de y",
        "neno a|ge x|neno b|ge y",
        "neno a|lc c|ge x|neno b|ge y",
        "no 1|neno a|ge x|no 2|neno b|ge y",
        "no 1|lx a|ge x|no 2|lx b|ge y",
        "name My words|lx a|ge x|lx b|ge y",
        "ge cut|dt 1|lx a|ge x|dt 2|lx b|ge y|dt 3",
        "lx a|ge x|_sh v3.0|lx b|ge y",
    ],
)
def test_the_record_marker_is_found(lines):
    found = [each.entry for each in contents(marked(lines)).entries]
    assert [(each.text("lexeme"), texts(each)[-1]) for each in found] == [
        ("a", ("sense", "x")),
        ("b", ("sense", "y")),
    ]


def test_an_inserted_line_or_a_new_date_changes_no_other_field():
    before = entry("lx a|sn 1|ge b|de c|sn 2|ge d|dt 1")
    after = entry("lx a|hm 2|sn 1|ps n|ge b|de c|sn 2|ge new|sn 3|ge d|dt 2")
    assert after.fields[:1] == before.fields
    assert after.parts[0].fields[1:] == before.parts[0].fields
    assert after.parts[2] == before.parts[1]


def test_a_repeated_headword_is_one_field_and_a_homograph_is_a_number():
    assert texts(entry("lx a|lx_Swa a")) == ["a"]
    assert texts(entry("lx -a|lx_Swa a")) == ["-a", "a"]
    assert entry("lx a|hm 1b").fields[1].key == ("other", "hm", "")


def test_only_unique_ids_are_keys():
    lines = "|".join(f"lx w|guid {number}" for number in (*range(20), 0))
    assert [each.key for each in contents(marked(lines)).entries] == ["", *map(str, range(1, 20)), ""]


def test_broken_records_are_skipped_with_their_lines():
    found = contents(marked(f"lx|ge a|lx b|de {'c' * 20_001}|lx d|ge \0|lx {'e' * 251}|lx|lc f"))
    assert [skip.place for skip in found.skipped] == ["line 1", "line 3", "line 5", "line 7"]
    assert found.skipped[0] == Skip("line 1", "it has no headword")
    assert [texts(each.entry) for each in found.entries] == [["f"]]


def test_texts_and_files_without_records_are_refused():
    with pytest.raises(Refusal, match="interlinear texts"):
        contents(marked("_sh v3.0 Text|id tale|ref 1|tx ab|mb a -b|ge go -PST|ps v -sfx|ft Went."))
    with pytest.raises(Refusal, match="no Toolbox records"):
        contents(marked("_sh v3.0  400  MDF 4.0"))


def test_toolbox_is_told_from_sheets():
    assert is_toolbox(MDF)
    assert is_toolbox("My words\n" + marked("lx a|ge b"))
    assert not is_toolbox("word,gloss\na,b\n\\o/,joy\n")
    assert not is_toolbox("")
