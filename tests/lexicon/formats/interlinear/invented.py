"""Stories as another format or the editor makes them, for the XML formats to write."""

import json
import unicodedata

import msgspec
from hypothesis import settings
from hypothesis import strategies as st

from lexicon.documents.interlinear import Item, Morph, Phrase, Story, Word
from lexicon.formats.items import Options

OPTIONS = Options("texts", "sw", ("en",))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

said = st.text("aé<&\"' \nŋ字.", max_size=5).map(lambda text: unicodedata.normalize("NFC", f"k{text}a"))
maybe = st.just("") | said
items = st.lists(
    st.builds(
        Item, st.sampled_from(["note", "literal", "citation", "gloss", "text", "so@x"]), said, st.just("fr")
    ),
    max_size=2,
)
morphs = st.builds(
    Morph,
    st.sampled_from(["soma", "-a", "ni-", "=ko"]),
    maybe,
    maybe,
    st.sampled_from(["", "e1"]),
    maybe,
    items,
)
words = st.builds(
    Word, said, st.lists(morphs, max_size=3), said, maybe, guess=st.booleans(), items=items
) | st.sampled_from(["kitu", "?"]).map(lambda form: Word(form, punctuation=form == "?"))


@st.composite
def phrases(draw, number=0):
    start = draw(st.none() | st.integers(0, 9).map(lambda time: number * 1000 + time * 100))
    return Phrase(
        draw(said),
        f"story.{number}",
        draw(st.lists(words, max_size=3)),
        draw(st.dictionaries(st.sampled_from(["en", "pt-BR"]), said)),
        draw(st.sampled_from(["", "A", "Mama B"])),
        start,
        None if start is None else start + draw(st.sampled_from([50, 1000, 4000])),
        draw(items),
    )


@st.composite
def stories(draw):
    found = [draw(phrases(number)) for number in range(draw(st.integers(0, 4)))]
    # A file shows its gloss language only by glossing in it.
    found.append(Phrase("ndiyo", "last", [Word("ndiyo", gloss="yes")], start=9000, end=9500))
    id = draw(st.sampled_from(["", "my story", "bfd12693-a187-4dce-9a8a-bfbe9828d04c"]))
    return Story(
        draw(said), "sw", "en", id, found, draw(st.sampled_from(["", "hadithi #1.wav"])), draw(items)
    )


def stored(story):
    """As it comes back from the database."""
    return msgspec.convert(json.loads(msgspec.json.encode(story)), Story)


def modelled(part):
    """Without what is kept for a format."""

    def without(value):
        if isinstance(value, list):
            return [without(one) for one in value]
        if not isinstance(value, dict):
            return value
        value = {name: without(one) for name, one in value.items() if name != "kept"}
        return value | {"items": sorted(value.get("items", []), key=str)} if "items" in value else value

    return without(json.loads(msgspec.json.encode(part)))
