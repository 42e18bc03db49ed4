import pytest

from benchmarks.compare_toolbox import differences
from lexicon.documents.parts import Field
from tests.lexicon.formats.toolbox.exchange import MDF, contents, exported, marked, part, records, said


def gloss(text, lang="en"):
    return Field("gloss", text, lang)


def edited(lines, edit):
    found = contents(marked(lines))
    entries = [each.entry for each in found.entries]
    edit(*entries)
    text = exported(entries, found.header)
    assert [said(each.entry) for each in contents(text).entries] == [said(each) for each in entries]
    return "||".join(records(text))


@pytest.mark.parametrize("with_header", [True, False])
def test_an_import_comes_out_as_it_came(with_header):
    found = contents(MDF)
    text = exported([each.entry for each in found.entries], *[found.header] * with_header)
    assert records(text) == records(MDF)
    assert differences(MDF, text) == []


def test_a_chosen_mapping_travels_with_the_export():
    found = contents(MDF, {"gn": "definition:de", "zz": "dialect"})
    entries = [each.entry for each in found.entries]
    assert [each.entry for each in contents(exported(entries, found.header)).entries] == entries


def test_a_changed_headword_is_written_with_its_echo():
    def edit(entry):
        entry.fields[0].text = "b"

    assert edited("lx a|lx_Swa a|ge c", edit) == "lx b|lx_Swa b|ge c"


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("lx a|ge b|de c", lambda e: e.parts[0].fields.pop(0), "lx a|de c"),
        ("lx a|ge b|rf c|xv d|xe|nt e", lambda e: e.parts[0].parts.pop(), "lx a|ge b|nt e"),
        ("lx a|ps n|sn 1|ge b|sn 2|ge c", lambda e: e.parts.pop(0), "lx a|ps n|sn 1|ge c"),
        (
            "lx a|ps n|sn 1|ge b|sn 2|ge c",
            lambda e: e.parts[1].fields.pop(0),
            "lx a|ps n|sn 1|ge b|ps|sn 2|ge c",
        ),
        ("lx a|ps n|sn 1|ge b|sn 2|ge c", lambda e: e.parts.reverse(), "lx a|ps n|sn 1|ge c|ps n|sn 2|ge b"),
        ("lx a|ge|de b|nt", lambda e: e.parts[0].fields.append(gloss("c")), "lx a|ge c|de b|nt"),
        (
            "lx a|ps n|xv b|lx c|g_Eng d",
            lambda e, _: e.parts[0].fields.append(gloss("e")),
            "lx a|ps n|g_Eng e|xv b||lx c|g_Eng d",
        ),
        (
            "lx a|ge b|se c|ge d|dt 1",
            lambda e: e.parts.append(part("sense", gloss("e"))),
            "lx a|ge b|sn 2|ge e|se c|ge d|dt 1",
        ),
        (
            "lx a|ps n|sn 1|ge b|dt 1",
            lambda e: e.parts.append(part("sense", Field("pos", "v"), gloss("c"))),
            "lx a|ps n|sn 1|ge b|ps v|sn 2|ge c|dt 1",
        ),
        ("lx a|ge b|nt c", lambda e: e.fields.append(Field("note", "d", "en")), "lx a|nt d|ge b|nt c"),
        (
            "lx a|ge b|zz c|lx d|ge e|dt 1",
            lambda one, two: two.parts.append(one.parts.pop()),
            "lx a||lx d|sn 1|ge e|sn 2|ge b|zz c|dt 1",
        ),
        (
            "lx a|ge b|va c|dt 1",
            lambda e: e.parts.append(part("sense", gloss("d"))),
            "lx a|ge b|va c|sn 2|ge d|dt 1",
        ),
        ("lx a|hm 1b|ge c", lambda e: e.parts.clear(), "lx a|hm 1b"),
    ],
)
def test_edits_overrule_the_imported_order(before, edit, after):
    assert edited(before, edit) == after


def test_a_new_entry_gets_mdf_markers():
    example = part("example", Field("form", "Maji moto.", "sw"), Field("translation", "Hot water.", "en"))
    sense = part(
        "sense", example, gloss("eau", "fr"), gloss("water"), Field("pos", "n"), Field("relation", "mto")
    )
    entry = part("entry", sense, Field("lexeme", "ماجي", "sw-Arab"), Field("lexeme", "maji", "sw"))
    text = exported([entry])
    assert "_marker" not in text
    assert records(text) == [
        "lx maji|lx_sw-Arab ماجي|ps n|g_fr eau|ge water|xv Maji moto.|xe Hot water.|cf mto"
    ]


def test_a_citation_form_alone_heads_its_record_and_stays_a_citation_form():
    entry = part("entry", Field("citation", "maji", "sw"))
    text = exported([entry])
    assert records(text) == ["lx maji|kusanya_copy maji|lc maji"]
    assert said(contents(text).entries[0].entry) == said(entry)


def test_a_variant_keeps_its_morpheme_type():
    variant = part("variant", Field("form", "-b", "sw"), Field("morph-type", "suffix"))
    entry = part("entry", Field("lexeme", "-a", "sw"), variant)
    assert said(contents(exported([entry])).entries[0].entry) == said(entry)


def test_what_another_format_showed_beside_a_field_is_written():
    picture = Field("picture", "a.jpg", details=[("Caption", "A well")])
    text = exported([part("entry", Field("lexeme", "a", "sw"), part("sense", picture))])
    assert contents(text).entries[0].entry.parts[0].details == [("Caption", "A well")]


def test_imports_that_differ_share_one_record_marker_and_one_meaning_for_a_marker():
    first = contents(marked("lex a|dn b"), {"dn": "definition:de"})
    second = contents(marked("lx c|dn d"))
    entries = [first.entries[0].entry, second.entries[0].entry]
    text = exported(entries, first.header, second.header)
    assert records(text) == ["lx a|d_de b", "lx c|dn d"]
    assert [said(each.entry) for each in contents(text).entries] == [said(each) for each in entries]


def test_no_value_starts_a_field():
    entry = part("entry", Field("lexeme", "\\ge a", "sw"), Field("note", "b\r\n\\lx c\u2028\\lx d", "en"))
    assert exported([entry]).splitlines()[2:4] == ["\\lx \\ge a", "\\nt b \\lx c \\lx d"]


def test_a_stamp_returns_as_a_stamp():
    found = contents(MDF)
    back = contents(exported([found.entries[0].entry], found.header, stamp="12:ab")).entries[0]
    assert (back.stamp, back.entry) == ("12:ab", found.entries[0].entry)
