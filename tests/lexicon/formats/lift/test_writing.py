import io
from datetime import UTC, datetime
from xml.etree.ElementTree import fromstring

import pytest

from benchmarks.compare_lift import differences
from lexicon.documents.parts import Field, Part
from lexicon.formats.archive import unzip
from lexicon.formats.lift.reading import read
from lexicon.formats.lift.writing import write_zip
from tests.lexicon.formats.lift.files import (
    FULL,
    entry,
    exported,
    files,
    first,
    form,
    lift,
    made,
    tree,
    values,
)

RANGES = f"""<lift-ranges><range id="status"><range-element id="Done" guid="r1">
<label>{form("en", "Finished")}</label><trait name="colour" value="green"/>
<field type="why">{form("en", "Checked twice")}<trait name="by" value="Asha"/></field></range-element>
<range-element id="New"><trait name="colour" value="red"/></range-element></range></lift-ranges>""".encode()

ODD = lift(
    '<entry order="first" xml:lang="sw">loose',
    "<lexical-unit>bare<form><text> a </text></form></lexical-unit></entry>",
    entry("b", '<sense><grammatical-info value="n"/><grammatical-info value="v"/></sense>'),
    entry(
        "c", '<sense><illustration href="5%[].jpg"/><gloss lang="en">old <span>style</span></gloss></sense>'
    ),
    entry(
        "d",
        f"<note type='x'>{form('sw-Zxxx-x-audio', 'd.wav')}</note>"
        f"<field name='new'>{form('en', 'e')}</field>",
    ),
    entry(
        "e", f"<pronunciation><note>{form('en', 'misplaced')}</note></pronunciation><trait value='nameless'/>"
    ),
    entry("f", f"<note>{form('en', '<span>one</span><span><span>two</span></span>')}</note>"),
)


@pytest.mark.parametrize("source", [FULL, ODD], ids=["full", "odd"])
def test_an_import_leaves_with_every_value_where_it_was(source):
    contents = read(source, "words.lift")
    export = exported(*(incoming.entry for incoming in contents.entries), headers=[contents.header])
    assert differences(source, export) == []


def test_an_export_reads_back_the_same():
    entries = [incoming.entry for incoming in read(FULL, "words.lift").entries]
    assert [incoming.entry for incoming in read(exported(*entries), "words.lift").entries] == entries


def test_a_changed_text_overrules_its_spans_and_keeps_its_annotations():
    paka = first(FULL)
    paka.named("note")[0].text = "Changed"
    paka.of_kind("sense")[0].named("gloss")[0].text = "feline"
    root = tree(paka)
    assert root.findtext("entry/note/form/text") == "Changed"
    assert b"example.org" not in exported(paka)
    assert root.findtext("entry/sense/gloss/annotation[@who='Asha']/../text") == "feline"


def test_what_is_removed_leaves_no_trace():
    paka = first(FULL)
    sense = paka.of_kind("sense")[0]
    paka.parts, sense.parts = [sense], []
    paka.fields = paka.named("citation")
    sense.fields = sense.named("domain")
    export = exported(paka).decode()
    gone = (
        "mapaka",
        "paka.wav",
        'order="2"',
        "Slowly",
        "Bantu",
        "9/10",
        "Asha",
        "animal",
        "Asleep",
        "kitten",
    )
    assert [text for text in gone if text in export] == []
    assert "1.6 Animal" in export


def test_one_language_can_be_removed_from_a_shared_element():
    paka = first(FULL)
    example = paka.of_kind("sense")[0].parts[0]
    example.fields = [field for field in example.fields if field.lang != "en"]
    [translation] = tree(paka).findall(".//translation")
    assert (translation.get("type"), translation.findtext("form/text")) == ("Literal", "Chat il-dort")


def test_added_fields_fill_what_came_empty():
    paka = first(FULL)
    one, two = paka.of_kind("sense")
    one.fields += [Field("gloss", "chat", "fr"), Field("definition", "Un félin", "fr")]
    paka.fields.append(Field("other", "cats", "en", "plural"))
    two.fields.append(Field("pos", "Verb"))
    root = tree(paka)
    assert [text.text for text in root.findall(".//sense/gloss[@lang='fr']/text")] == ["chat"]
    assert [text.text for text in root.findall(".//definition/form/text")] == ["A small feline", "Un félin"]
    assert [len(field) for field in root.findall("entry/field")] == [3]
    [pos] = root.findall(".//sense[@id='s4']/grammatical-info")
    assert (pos.get("value"), pos[0].get("value")) == ("Verb", "inflAffix")


def test_moved_senses_take_their_values_along_and_are_renumbered():
    one, two = first(FULL).of_kind("sense")
    root = tree(made("nyau", parts=[two, one]), stamp="7")
    assert [(sense.get("id"), sense.get("order")) for sense in root.iter("sense")] == [
        ("s4", "0"),
        ("s1", "1"),
    ]
    assert root.find("entry/sense[@id='s1']/scribble").get("pen") == "red"


def test_a_stamp_returns_as_a_stamp():
    before = datetime.now(UTC).replace(microsecond=0)
    export = exported(first(FULL), stamp="3:abc")
    [incoming] = read(export, "words.lift").entries
    assert incoming.stamp == "3:abc"
    assert values(incoming.entry) == values(first(FULL))
    assert datetime.fromisoformat(fromstring(export)[0].get("dateModified")) >= before
    assert b"3:abc" not in exported(incoming.entry)


def test_only_entries_and_senses_have_ids():
    sense = Part("sense", "s", parts=[Part("example", "x", [Field("form", "Paka!", "sw")])])
    root = tree(made("paka", parts=[sense]))
    uuid = "00000000-0000-0000-0000-000000000001"
    assert [element.attrib for element in root.iter() if "id" in element.attrib] == [
        {"id": uuid, "guid": uuid},
        {"id": "s"},
    ]


def test_a_subentry_leaves_as_a_complex_form_and_returns_to_its_parent():
    inner = made("paka shume mkubwa", kind="subentry")
    export = exported(
        made("paka", id="p", parts=[made("paka shume", kind="subentry", id="q", parts=[inner])])
    )
    links = [(link.get("type"), link.get("ref")) for link in fromstring(export).iter("relation")]
    assert links == [("_component-lexeme", "p"), ("_component-lexeme", "q")]
    [incoming] = read(export, "words.lift").entries
    assert incoming.records == 3
    assert [(part.kind, len(part.fields)) for part in incoming.entry.walk()] == [
        ("entry", 1),
        ("subentry", 1),
        ("subentry", 1),
    ]


def test_subentries_of_each_other_do_not_vanish():
    under = '<trait name="kusanya-subentry-of" value="{}"/>'.format
    contents = read(lift(entry("a", under("b")), entry("b", under("a")), entry("c", under("gone"))), "w.lift")
    assert [[part.id for part in incoming.entry.walk()] for incoming in contents.entries] == [
        ["b", "a"],
        ["c"],
    ]


def test_parts_go_where_lift_admits_them():
    example, variant = (Part(kind, fields=[Field("form", kind, "sw")]) for kind in ("example", "variant"))
    root = tree(made("paka", parts=[example, Part("sense", parts=[variant])]))
    assert root.findtext("entry/sense/example/form/text") == "example"
    assert root.findtext("entry/variant/form/text") == "variant"


def test_control_characters_become_their_symbols():
    assert first(exported(made("a\x00b\x1b\r\n\tc"))).text("lexeme") == "a␀b␛\r\n\tc"


def test_recordings_on_an_example_each_have_a_writing_system():
    example = Part("example", fields=[Field("audio", "1.wav"), Field("audio", "2.wav")])
    root = tree(made("paka", parts=[Part("sense", parts=[example])]))
    assert [form.get("lang") for form in root.find(".//example")] == ["sw-Zxxx-x-audio", "sw-Zxxx-x-audio-2"]


def test_ranges_survive_a_lone_file_and_return_to_a_ranges_file():
    header = read(FULL, "words.lift", files(**{"words.lift-ranges": RANGES})).header
    alone = exported(headers=[header])
    root = fromstring(alone)
    assert root.findtext(".//range[@id='status']/range-element/label/form/text") == "Finished"
    assert root.findall(".//range-element/trait") == root.findall(".//range[@href]") == []
    members = unzip(exported(headers=[read(alone, "w.lift").header], writer=write_zip), "w.zip")
    before, after = (
        lift(f"<header>{data[data.index(b'<lift-ranges') :].decode()}</header>")
        for data in (RANGES, members["Kamusi/Kamusi.lift-ranges"]())
    )
    assert differences(before, after) == []
    assert b"annotation" not in after and b"und-x-none" not in after
    assert {range.get("href") for range in fromstring(members["Kamusi/Kamusi.lift"]()).iter("range")} == {
        "Kamusi.lift-ranges"
    }


def test_headers_are_merged_and_the_later_wins():
    def header(*elements):
        inside = "".join(f'<range-element id="{id}" guid="{guid}"/>' for id, guid in elements)
        return read(
            lift(f'<header><ranges><range id="r">{inside}</range></ranges></header>'), "w.lift"
        ).header

    [range] = tree(headers=[header("a1", "b1"), None, header("b2", "c2")]).iter("range")
    assert {element.get("id"): element.get("guid") for element in range} == {"a": "1", "b": "2", "c": "2"}


def test_a_zip_holds_each_file_once_under_a_safe_name():
    names = [
        "a.wav",
        "a.wav",
        "A.WAV",
        "a.wav/b",
        "../../up.wav",
        "C:\\x\\y.wav",
        ".wav",
        "nul.wav",
        "é" * 300,
    ]
    fields = [Field("audio", name, file=f"hash{number}") for number, name in enumerate(names)]
    fields += [
        fields[0],
        Field("picture", "a.wav", file="drawing"),
        Field("picture", "pictures\\p.jpg", file="p"),
    ]
    export = exported(
        made("paka", parts=[Part("pronunciation", fields=fields)]),
        writer=write_zip,
        name="../K",
        ldml={"sw": b"<ldml/>", "../en": b"<ldml/>"},
        open_media=lambda file: io.BytesIO(file.encode()),
    )
    members = {path.removeprefix("_K/"): load for path, load in unzip(export, "w.zip").items()}
    assert len({path.casefold() for path in members}) == 4 + len(fields) - 1
    assert {"audio/a.wav", "audio/up.wav", "audio/y.wav", "audio/_nul.wav", "pictures/p.jpg"} < set(members)
    assert max(len(path.encode()) for path in members) < 255
    contents = read(members["_K.lift"](), "_K.lift", members)
    returned = contents.entries[0].entry.parts[0].fields
    assert [contents.media[field.text]().decode() for field in returned] == [field.file for field in fields]
    assert set(contents.ldml) == {"sw", "_en"}
