from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.parts import Field, Part
from lexicon.documents.vocabulary import FIELDS, KINDS, TYPED
from lexicon.formats.toolbox.lines import scan
from tests.lexicon.formats.toolbox.exchange import contents, exported, marked, said

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

MARKERS = (
    "lx_Swa lc hm se sn sn ps ps ge g_Eng gn de rf xv xv xe sf ph va ve et eg es lf lv cf nt com zz xz dt id"
)
lines = st.tuples(st.sampled_from(MARKERS.split()), st.sampled_from(["", "a", "b", "1", "2", "1.1"]))
files = st.lists(st.lists(lines, max_size=14), min_size=1, max_size=3).map(
    lambda records: "".join(marked("|".join(map(" ".join, [("lx", "a"), *record]))) for record in records)
)
LANGUAGES = {"own": ["sw", "sw-Arab"], "gloss": ["en", "fr", "sw", "und", ""], "": [""]}
TYPES = ["usage", "reference", "synonym", "Part of: whole", "ge", "lx", "zz", "kusanya", "_sh"]


@st.composite
def fields(draw, kind):
    name = draw(st.sampled_from(KINDS[kind].fields))
    types = [*TYPES, *[""] * (name != "other")] if name in TYPED else [""]
    text = "3" if name == "homograph" else draw(st.sampled_from(["c", "d\n\\ge e", "\\f", "g.wav"]))
    lang = draw(st.sampled_from(["", "en"] if name == "other" else LANGUAGES[FIELDS[name].language]))
    return Field(name, text, lang, draw(st.sampled_from(types)))


def identity(field):
    return field.key, FIELDS[field.name].repeats and field.text


@st.composite
def parts(draw, kind, depth=0):
    own = draw(st.lists(fields(kind), max_size=4, unique_by=identity))
    if kind in ("entry", "subentry"):
        name, lang = draw(st.sampled_from(["lexeme", "citation"])), draw(st.sampled_from(LANGUAGES["own"]))
        own.insert(0, Field(name, "word", lang))
    kinds = [*KINDS[kind].parts, *["subentry"] * (kind == "entry")] if depth < 3 else []
    below = draw(st.lists(st.sampled_from(kinds), max_size=3)) if kinds else []
    return Part(kind, fields=own, parts=[draw(parts(each, depth + 1)) for each in below])


def assert_returns(entries, *headers):
    back = contents(exported(entries, *headers)).entries
    assert [said(each.entry) for each in back] == [said(each) for each in entries]


@seeded
@given(files)
def test_any_file_comes_out_line_for_line(text):
    found = contents(text)
    entries = [each.entry for each in found.entries]
    export = exported(entries, found.header)
    assert scan(export).lines == scan(text).lines or ("se", "") in scan(text).lines
    assert [each.entry for each in contents(export).entries] == entries


@seeded
@given(st.lists(parts("entry"), min_size=1, max_size=2))
def test_any_entry_reads_back_the_same(entries):
    assert_returns(entries)


@seeded
@given(files, st.data())
def test_an_edited_import_reads_back_as_edited(text, data):
    found = contents(text)
    entries = [each.entry for each in found.entries]
    for edit in data.draw(st.lists(st.sampled_from(["add", "remove", "grow", "move"]), max_size=4)):
        owner = data.draw(st.sampled_from([each for entry in entries for each in entry.walk()]))
        if edit == "add":
            field = data.draw(fields(owner.kind))
            if identity(field) not in map(identity, owner.fields):
                owner.fields.append(field)
        elif edit == "remove" and len(owner.fields) > (owner.kind == "entry"):
            owner.fields.pop()
        elif edit == "grow" and KINDS[owner.kind].parts:
            owner.parts.insert(0, data.draw(parts(data.draw(st.sampled_from(KINDS[owner.kind].parts)), 2)))
        elif edit == "move" and owner.parts:
            moved = owner.parts.pop(0)
            homes = [each for entry in entries for each in entry.walk() if each.kind == owner.kind]
            data.draw(st.sampled_from(homes)).parts.append(moved)
    assert_returns(entries, found.header)
