"""Short ways to write entries, and strategies that make and edit them."""

from itertools import count

from hypothesis import strategies as st

from lexicon.documents import provenance
from lexicon.documents.parts import Field, Part, copy
from lexicon.documents.vocabulary import FIELDS, KINDS

KEYS = {
    "entry": [("citation", "sw"), ("morph-type", ""), ("note", "en")],
    "sense": [("gloss", "en"), ("gloss", "fr"), ("definition", "en"), ("pos", "")],
    "example": [("form", "sw"), ("translation", "en")],
    "variant": [("form", "sw")],
}
TEXTS = st.sampled_from("abcde")
SOURCES = st.sampled_from([[1], [2], [1, 2]])


def field(name, text, **rest):
    lang = {"own": "sw", "gloss": "en", "": ""}[FIELDS[name].language]
    return Field(name, text, **{"lang": lang} | rest)


def part(kind, *contents, id="", **texts):
    """`part("sense", example, gloss="dog")`: fields by name or as they are, and the parts below."""
    fields = [field(name.replace("_", "-"), text) for name, text in texts.items()]
    fields += [each for each in contents if isinstance(each, Field)]
    return Part(kind, id, fields, [each for each in contents if isinstance(each, Part)])


def sense(gloss, *contents, **texts):
    return part("sense", *contents, gloss=gloss, **texts)


def entry(lexeme, *contents, source=1, **texts):
    made = part("entry", *contents, lexeme=lexeme, **texts)
    provenance.credit(made, source)
    return made


def texts(document, name):
    return [each.text for inner in document.walk() for each in inner.named(name)]


def facts(document):
    """What it says and where, whatever the order."""
    return {(inner.id, each.key, each.text) for inner in document.walk() for each in inner.fields}


def _add_field(draw, to, texts, sources):
    name, lang = draw(st.sampled_from(KEYS[to.kind]))
    new = Field(name, draw(texts), lang, sources=list(draw(sources)))
    held = [each.text for each in to.fields if each.key == new.key]
    if new.text not in held and (FIELDS[name].repeats or not held):
        to.fields.append(new)


def _part(draw, kind, ids, texts, sources, depth):
    made = Part(kind, next(ids), sources=list(draw(sources)))
    for _ in range(draw(st.integers(1, 3))):
        _add_field(draw, made, texts, sources)
    for _ in range(draw(st.integers(0, depth))):
        _add_part(draw, made, ids, texts, sources, depth - 1)
    return made


def _add_part(draw, to, ids, texts, sources, depth):
    if kinds := [kind for kind in KINDS[to.kind].parts if kind in KEYS]:
        to.parts.append(_part(draw, draw(st.sampled_from(kinds)), ids, texts, sources, depth))


@st.composite
def entries(draw, prefix="p"):
    made = _part(draw, "entry", (f"{prefix}{n}" for n in count()), TEXTS, SOURCES, 3)
    made.fields.insert(0, Field("lexeme", draw(TEXTS), "sw", sources=[1]))
    return made


@st.composite
def edits(draw, base, prefix, texts=TEXTS, sources=SOURCES):
    """The entry after a few edits. New parts' ids start with `prefix`."""
    edited, ids = copy(base), (f"{prefix}{n}" for n in count())
    for _ in range(draw(st.integers(0, 5))):
        at = draw(st.sampled_from(list(edited.walk())))
        match draw(st.sampled_from(["add", "retype", "drop", "add part", "drop part", "reorder"])):
            case "add":
                _add_field(draw, at, texts, sources)
            case "retype" if at.fields:
                old, text = draw(st.sampled_from(at.fields)), draw(texts)
                if not any((each.key, each.text) == (old.key, text) for each in at.fields):
                    old.text, old.sources = text, list(draw(sources))
            case "drop" if at.fields:
                at.fields.remove(draw(st.sampled_from(at.fields)))
            case "add part":
                _add_part(draw, at, ids, texts, sources, 1)
            case "drop part" if at.parts:
                at.parts.remove(draw(st.sampled_from(at.parts)))
            case "reorder":
                at.parts.reverse()
    return edited


@st.composite
def versions(draw):
    """A base, and ours and theirs as edited from it."""
    base = draw(entries())
    return base, draw(edits(base, "o")), draw(edits(base, "t"))
