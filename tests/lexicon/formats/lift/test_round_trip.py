"""Any entry that Kusanya can hold leaves as LIFT and returns the same."""

import unicodedata
from collections import Counter

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexicon.documents.parts import Field, Part
from lexicon.documents.vocabulary import FIELDS, KINDS
from lexicon.formats.lift.reading import read
from tests.lexicon.formats.lift.files import exported, made

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)

TYPES = ["", "", "source", "etymology type", "morph-type", "kusanya", "kusanya-gloss", "kusanya-lang", "a: b"]
letters = st.text("ab1 <&\"'%#:/[\\é\u0301ŋ\n\r\t", min_size=1, max_size=6)
texts = letters.map(lambda text: unicodedata.normalize("NFC", text)).filter(str.strip)
details = st.lists(st.tuples(st.sampled_from(["Caption", "Speaker"]), texts), max_size=2)
fields = st.builds(
    Field,
    name=st.sampled_from(list(FIELDS)),
    text=texts | st.just("2"),
    lang=st.sampled_from(["", "", "sw", "en"]),
    type=st.sampled_from(TYPES),
    ref=st.just(""),
    file=st.just(""),
    details=st.just([]) | details,
    kept=st.sampled_from([None, {"toolbox": "ge"}]),
    sources=st.just([]),
)


@st.composite
def parts(draw, kind, depth=0):
    below = KINDS[kind].parts + (("subentry",) if kind == "entry" else ())
    kinds = draw(st.lists(st.sampled_from(below), max_size=3)) if below and depth < 3 else []
    inner = [draw(parts(kind, depth + 1)) for kind in kinds]
    part = made("neno", kind=kind) if kind.endswith("entry") else Part(kind)
    part.fields += draw(st.lists(fields, max_size=6))
    part.parts, part.details = inner, draw(details)
    return part


def shape(part):
    """LIFT keeps the order of parts, but for subentries, and not that of fields of different names."""
    own = Counter((*field.key, field.text, field.ref, *sorted(field.details)) for field in part.fields)
    below = sorted(part.parts, key=lambda part: part.kind == "subentry")
    return part.kind, own, part.details, [shape(part) for part in below]


@seeded
@given(parts("entry"))
def test_an_entry_returns_the_same_twice(entry):
    [once] = read(exported(entry), "words.lift").entries
    assert shape(once.entry) == shape(entry)
    [twice] = read(exported(once.entry), "words.lift").entries
    assert shape(twice.entry) == shape(entry)


def test_a_relation_keeps_its_text_when_its_target_is_not_exported():
    entry = made("paka", Field("relation", "nyau", type="see", ref="elsewhere"))
    assert shape(read(exported(entry), "words.lift").entries[0].entry) == shape(entry)
