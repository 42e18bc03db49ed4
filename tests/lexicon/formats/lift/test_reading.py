import pytest

from lexicon.documents.vocabulary import MAX_DEPTH, MAX_FIELDS, MAX_TEXT
from lexicon.formats.items import Skip
from lexicon.formats.lift.reading import is_lift, read
from tests.lexicon.formats.lift.files import FULL, entry, files, first, form, lift, values
from workbench.errors import Refusal


def test_an_entry_is_mapped_to_the_vocabulary():
    incoming = read(FULL, "words.lift").entries[0]
    assert (incoming.key, incoming.entry.id, incoming.stamp) == ("g1", "paka_1", "")
    assert [values(part) for part in incoming.entry.walk()] == [
        [
            ("homograph", "", "", "2"),
            ("lexeme", "", "sw", "paka"),
            ("lexeme", "", "sw-Arab", "پاك"),
            ("audio", "", "", "paka.wav"),
            ("citation", "", "sw", "páka"),
            ("note", "", "en", "See nyau too"),
            ("morph-type", "", "", "stem"),
            ("dialect", "", "", "Mvita"),
            ("other", "plural", "sw", "mapaka"),
            ("other", "plural", "sw-Arab", "مپاك"),
        ],
        [("form", "", "sw-fonipa", "ˈpʰaka"), ("audio", "", "", "paka 2.wav")],
        [("form", "", "sw", "pʰaka"), ("other", "environment", "", "/ _ #")],
        [("form", "", "sw-fonipa", "pʰa")],
        [
            ("other", "etymology type", "", "proto"),
            ("other", "source", "", "Bantu"),
            ("form", "", "bnt", "*paka"),
            ("gloss", "", "en", "wildcat"),
        ],
        [
            ("pos", "", "", "Noun"),
            ("gloss", "", "en", "cat"),
            ("gloss", "", "en", "puss"),
            ("definition", "", "en", "A small feline"),
            ("reversal", "", "en", "cat"),
            ("note", "grammar", "en", "Animate"),
            ("relation", "Synonym", "", "nyau"),
            ("picture", "", "", "pictures\\cat.jpg"),
            ("domain", "", "", "1.6 Animal"),
        ],
        [
            ("other", "source", "", "Asha"),
            ("form", "", "sw", "Paka analala."),
            ("translation", "", "en", "The cat sleeps."),
            ("translation", "", "en", "Cat it-sleeps"),
            ("translation", "", "fr", "Chat il-dort"),
            ("other", "source", "", "notebook"),
        ],
        [("gloss", "", "en", "kitten")],
        [],
    ]


def test_what_is_not_a_field_is_shown_as_details():
    paka = first(FULL)
    sense = paka.of_kind("sense")[0]
    assert paka.details == [("mood", "odd"), ("complex-form-type", "Compound")]
    assert sense.details == [("scribble", "red, in the "), ("b", "margin")]
    assert [detail for field in sense.fields for detail in field.details] == [
        ("class", "9/10"),
        ("checked", "yes, Asha"),
        ("main", "animal"),
        ("Caption", "Asleep"),
    ]


def test_ordinary_fields_and_senses_keep_nothing():
    nyau = read(FULL, "words.lift").entries[1].entry
    assert [nyau.fields[0].kept, nyau.parts[0].kept, nyau.parts[0].fields[0].kept] == [None] * 3


def test_text_and_ids_are_normalised_so_that_relations_resolve():
    relations = '<relation type="see" ref="be\u0301"/><relation type="see" ref="nowhere"/>'
    contents = read(lift(entry("a", relations), entry("ce\u0301", attributes='id="bé"')), "words.lift")
    found = [(field.ref, field.text) for field in contents.entries[0].entry.named("relation")]
    assert found == [("bé", "cé"), ("nowhere", "nowhere")]
    assert contents.notes == [
        "Relations that name no entry or sense by its id, kept as written: 1 (nowhere)."
    ]


def test_every_entry_is_read_or_skipped_with_its_line():
    contents = read(
        lift(
            '<entry id="old" guid="g0" dateDeleted="2020-01-01"/>',
            '<entry id="empty"><lexical-unit><form lang="sw"><text/></form></lexical-unit></entry>',
            entry("deep", "<sense>" + "<subsense>" * MAX_DEPTH + "</subsense>" * MAX_DEPTH + "</sense>"),
            entry("long", f"<note>{form('en', 'x' * (MAX_TEXT + 1))}</note>"),
            entry("wide", '<trait name="a" value="b"/>' * MAX_FIELDS),
            entry("bulky", f'<note who="{"x" * 50_000}">{form("en", "x") * 50}</note>'),
            f"<entry><sense>{form('en', 'cat', 'gloss')}</sense></entry>",
            "<word>paka</word>",
        ),
        "words.lift",
    )
    assert contents.skipped == [
        Skip("line 2", "the file marks it as deleted"),
        Skip("line 3", "it is empty"),
        Skip("line 4", "its parts are nested more than 12 deep"),
        Skip("line 5", "one of its fields is longer than 20,000 characters"),
        Skip("line 6", "it has more than 5,000 fields and parts"),
        Skip("line 7", "a note in it holds too much besides its text"),
        Skip("line 9", "<word> is not an entry"),
    ]
    assert contents.deleted == ["g0"]
    assert [incoming.place for incoming in contents.entries] == ["line 8"]
    assert contents.notes == [
        "Senses without an id, which will be given one: 1.",
        "Entries without a headword, read all the same: 1 (line 8).",
    ]


def test_entries_that_share_an_id_get_keys_of_their_own():
    deleted = '<entry id="a" dateDeleted="2020-01-01"/>'
    contents = read(lift(deleted, entry("a"), entry("a"), entry("a#2"), entry("a")), "words.lift")
    assert [incoming.key for incoming in contents.entries] == ["a", "a#2#2", "a#2", "a#3"]
    assert contents.deleted == []
    assert contents.notes == ["Ids that several entries or senses share, all of which were read: 1 (a)."]


def test_forms_of_early_lift_are_read():
    data = lift('<entry><sense><gloss lang="en">a <span lang="la">felis</span></gloss></sense></entry>')
    assert values(first(data).parts[0]) == [("gloss", "", "en", "a felis")]


def test_media_and_writing_systems_are_found_among_the_files_given():
    beside = {"Audio/PAKA.wav": b"1", "pictures/cat.jpg": b"2", "WritingSystems/sw.ldml": b"3", "x.wav": b"4"}
    contents = read(FULL, "words.lift", files(**beside))
    assert {name: load() for name, load in contents.media.items()} == {
        "paka.wav": b"1",
        "pictures\\cat.jpg": b"2",
    }
    assert contents.ldml == {"sw": b"3"}
    assert contents.notes == ["Recordings and pictures that did not come with the file: 1 (paka 2.wav)."]


def test_links_are_never_followed(tmp_path):
    private = tmp_path / "private.lift-ranges"
    private.write_text('<lift-ranges><range id="a"><range-element id="secret"/></range></lift-ranges>')
    header = f'<header><ranges><range id="a" href="{private.as_uri()}"/></ranges></header>'
    contents = read(
        lift(header, entry("a", f'<sense><illustration href="{private}"/></sense>')), "words.lift"
    )
    assert "secret" not in str(contents.header)
    assert not contents.media


def test_an_outside_dtd_is_not_loaded(tmp_path):
    dtd = tmp_path / "lift.dtd"
    dtd.write_text('<!ENTITY word "secret">')
    doctype = f'<!DOCTYPE lift SYSTEM "{dtd.as_uri()}">'.encode()
    assert first(doctype + lift(entry("a"))).text("lexeme") == "a"
    with pytest.raises(Refusal, match="Entity 'word' not defined"):
        read(doctype + lift(entry("&word;")), "words.lift")


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("utf-8", "utf-8-sig"),
        ("utf-8", "utf-16"),
        ("utf-16", "utf-16"),
        ("utf-16", "utf-16-be"),
        ("utf-16", "utf-8"),
        ("iso-8859-1", "latin-1"),
    ],
)
def test_encodings(declared, encoding):
    text = f'<?xml version="1.0" encoding="{declared}"?>\r\n<!-- <b> -->' + lift(entry("bé")).decode()
    assert is_lift(text.encode(encoding))
    assert first(text.encode(encoding)).text("lexeme") == "bé"


@pytest.mark.parametrize(
    "data", [b"", b"word,<lift>", b"<lift-ranges/>", b"<html><lift/></html>", b"\xff\xfe\0"]
)
def test_other_files_are_not_lift(data):
    assert not is_lift(data)
    with pytest.raises(Refusal, match=r"words\.lift is not a LIFT file"):
        read(data, "words.lift")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FULL[:-200], r"cut short or damaged at line \d+"),
        (b"<lift", "cut short or damaged"),
        (lift(entry("a & b")), "damaged at line 2"),
        (lift(entry("bé")).decode().encode("latin-1"), "not in the encoding that it declares"),
        (lift("<a>" * 5000 + "</a>" * 5000), "nested too deeply"),
        (b'<!DOCTYPE lift [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>' + lift(entry("&b;")), "entities"),
        (b'<!DOCTYPE lift [<!ENTITY a SYSTEM "other.txt">]>' + lift(entry("a")), "entities"),
    ],
    ids=["cut", "cut early", "ampersand", "code page", "deep", "entity", "outside entity"],
)
def test_bad_files_are_refused(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data, "words.lift")


def test_a_damaged_ranges_file_is_named():
    with pytest.raises(Refusal, match=r"words\.lift-ranges is cut short"):
        read(FULL, "words.lift", files(**{"words.lift-ranges": b"<lift-ranges><range"}))
