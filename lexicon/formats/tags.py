"""Tags of words: parts of speech, and names in IOB2."""

import re
from collections.abc import Sequence

from lexicon.formats.table import quote

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
_SHORT_POS = frozenset(("N", "V", "PREP", "CONJ", "PRO"))
_PREFIXED = re.compile(r"[BIESLU]-\S+")


def is_tag(cell: str) -> bool:
    """Whether a cell could be a tag of any set, as opposed to a word of a comment."""
    return cell == cell.upper() or cell.upper() in UPOS or bool(_PREFIXED.fullmatch(cell))


def are_names(tags: Sequence[str]) -> bool:
    marked = sum(tag == "O" or bool(_PREFIXED.fullmatch(tag)) for tag in tags)
    return marked > len(tags) / 2


def are_universal(tags: Sequence[str]) -> bool:
    return sum(tag.upper() in UPOS for tag in tags) > len(tags) * 0.8


def are_parts_of_speech(tags: Sequence[str]) -> bool:
    """Any tag set will do, if it is in capitals, or well known, or small beside the number of words."""
    if are_names(tags) or sum(tag[:1].isalpha() for tag in tags) <= len(tags) / 2:
        return False
    usual = sum(tag.isupper() or tag.upper() in UPOS or tag.upper() in _SHORT_POS for tag in tags)
    return usual > len(tags) / 2 or 2 < len(set(tags)) < len(tags) / 5


def uses_prefixes(tags: Sequence[str]) -> bool:
    return any(_PREFIXED.fullmatch(tag) for tag in tags)


def to_iob2(tags: Sequence[str], *, prefixed: bool) -> tuple[str, ...]:
    """From IOB1, IOB2, BIOES or BILOU; or, in a file that has no prefixes, from bare types."""
    result, inside = [], ""
    for tag in tags:
        if tag == "O":
            result.append(tag)
            inside = ""
            continue
        if prefixed and not _PREFIXED.fullmatch(tag):
            raise ValueError(f"{quote(tag)} is not a tag such as O, B-PER or I-PER")
        prefix, kind = (tag[0], tag[2:]) if prefixed else ("I", tag)
        result.append(f"{'I' if prefix in 'IEL' and kind == inside else 'B'}-{kind}")
        inside = kind if prefix in "BI" else ""
    return tuple(result)
