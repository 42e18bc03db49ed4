"""What every item must satisfy, whichever format it came from."""

from lexicon.formats.items import Item, Labelled, Pair, Text, Word
from lexicon.formats.limits import MAX_HEADWORD, MAX_LABEL, MAX_TEXT
from lexicon.formats.table import quote

_INVISIBLE = " \u200b\u200c\u200d\u200e\u200f\u2060\ufeff"


def item_fault(item: Item) -> str:
    """Why an item cannot be kept, or nothing."""
    match item:
        case Word() if "\n" in item.headword:
            return "the headword has a line break in it"
        case Word():
            return (
                _fault("headword", item.headword, MAX_HEADWORD)
                or (item.gloss and _fault("gloss", item.gloss, MAX_TEXT))
                or (item.pos and _fault("part of speech", item.pos, MAX_LABEL))
            )
        case Text():
            return _fault("text", item.text, MAX_TEXT)
        case Pair():
            return _fault("text", item.text, MAX_TEXT) or _fault("translation", item.translation, MAX_TEXT)
        case Labelled(tokens=()):
            return _fault("text", item.text, MAX_TEXT) or _fault("label", item.label, MAX_LABEL)
    return _fault("text", item.text, MAX_TEXT) or _tagging_fault(item)


def _tagging_fault(item: Labelled) -> str:
    if "" in item.tokens:
        return f"word {item.tokens.index('') + 1} is empty"
    for missing in ("", "_"):
        if missing in item.tags:
            return f"the word {quote(item.tokens[item.tags.index(missing)])} has no tag"
    return (
        _fault("text", "".join(item.tokens), MAX_TEXT)
        or _fault("tag", max(item.tags, key=len), MAX_LABEL)
        or _fault("tag", "".join(item.tags), MAX_TEXT * MAX_LABEL)
    )


def _fault(what: str, text: str, limit: int) -> str:
    if not text.strip(_INVISIBLE):
        return f"it has no {what}"
    if len(text) > limit:
        return f"the {what} has {len(text):,} characters, and the limit is {limit:,}"
    if "\x00" in text:
        return f"the {what} holds a NUL character, a sign of a damaged file"
    return ""
