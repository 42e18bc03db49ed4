"""Entries to write, and a way to compare them with what is read back."""

import unicodedata
import uuid

from hypothesis import strategies as st

from lexicon.documents.parts import Field, Part
from lexicon.documents.vocabulary import FIELDS, KINDS, TYPED
from lexicon.formats.entries import Outgoing, Publication

PUBLICATION = Publication("Baat yi", ("wo", "wo-Arab"), ("en", "fr"))
LOOKALIKES = ["=ka", "-a", "+x", "@x", "nan", "TRUE", "1-2", "007", "1e5", "Mar 3", "#N/A", "'=ka", "''-a"]


def part(kind, *content, id=""):
    """Fields are written as `name:type@language text`."""
    made = Part(kind, id, parts=[item for item in content if isinstance(item, Part)])
    for item in content:
        if isinstance(item, Field):
            made.fields.append(item)
        elif isinstance(item, str):
            label, _, text = item.partition(" ")
            label, _, lang = label.partition("@")
            name, _, type_ = label.partition(":")
            made.fields.append(Field(name, text, lang, type_))
    return made


def outgoing(*entries):
    return [Outgoing(str(uuid.UUID(int=10**37 + n)), entry) for n, entry in enumerate(entries)]


def shape(tree):
    """All that a table keeps: the order of unlike fields or parts is not part of it."""
    fields = sorted(((f.key, f.text, f.ref) for f in tree.fields), key=lambda field: field[0])
    parts = sorted(map(shape, tree.parts), key=lambda below: below[0])
    return tree.kind, tree.id if tree.kind == "sense" else "", fields, parts


def sent(entries):
    return [(item.uuid, item.stamp, shape(item.entry)) for item in entries]


def received(contents):
    return [(item.key, item.stamp, shape(item.entry)) for item in contents.entries]


_pieces = st.sampled_from([*"ab ,;|\t\n\"'#=-1ŋé\u200dማ𞤀\\", " | ", "_x0041_", "<r>", "</r>", "(en)", ": "])
_texts = st.sampled_from(LOOKALIKES) | (
    st.lists(_pieces, min_size=1, max_size=6)
    .map(lambda pieces: unicodedata.normalize("NFC", "".join(pieces).strip()))
    .map(lambda text: text if text.strip("\u200d \t\n") else "x")
)


@st.composite
def _fields(draw, kind):
    name = draw(st.sampled_from(KINDS[kind].fields))
    text = draw(_texts)
    return Field(
        name,
        text.replace("\n", " ") if name in ("lexeme", "citation") else text,
        draw(st.sampled_from(["wo", "wo-Arab", "en", "fr", ""] if FIELDS[name].language else ["", "", "en"])),
        draw(st.sampled_from(["", "Gloss", "a: b (c)", 'é,"x'])) if name in TYPED else "",
        draw(st.sampled_from(["", "elsewhere"])) if name == "relation" else "",
    )


@st.composite
def _parts(draw, kind, depth=0):
    may_be_empty = kind in ("entry", "sense")
    fields = draw(st.lists(_fields(kind), min_size=0 if may_be_empty else 1, max_size=4))
    kinds = KINDS[kind].parts + (("sense", "sense", "subentry") if "entry" in kind else ())
    below = draw(st.lists(st.sampled_from(kinds), max_size=3)) if kinds and depth < 3 else []
    return Part(kind, fields=fields, parts=[draw(_parts(name, depth + 1)) for name in below])


@st.composite
def dictionaries(draw):
    entries = outgoing(*draw(st.lists(_parts("entry"), min_size=1, max_size=3)))
    for item in entries:
        item.stamp = draw(st.sampled_from(["", "", "12e4", "7:abc"]))
        for number, sense in enumerate(p for p in item.entry.walk() if p.kind == "sense"):
            sense.id = draw(st.sampled_from(["", f"{item.uuid} {number}"]))
    return entries
