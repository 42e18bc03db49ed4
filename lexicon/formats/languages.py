"""What a column's name or letters say about its language."""

from collections.abc import Iterable
from functools import lru_cache

import langcodes
import regex

_LETTER = regex.compile(r"\p{L}")
_MIXED_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}


@lru_cache(maxsize=4096)
def by_name(name: str) -> str:
    """The tag of the language with this name, in English or another language, or nothing."""
    if not 3 < len(name) < 40:
        return ""
    tag = _find(name)
    # `find` also takes any text that only starts with a language's name.
    return "" if " " in name and _find(name.rpartition(" ")[0]) == tag else tag


def by_tag(name: str) -> str:
    """The standard form of a tag such as `fra` or `wol latn`, or nothing."""
    tag = name.replace(" ", "-")
    if regex.fullmatch(r"[a-z]{2,3}(-[a-z]{2,4})?", tag) and langcodes.tag_is_valid(tag):
        return langcodes.standardize_tag(tag)
    return ""


def closest(tag: str, among: Iterable[str]) -> str:
    """The one of `among` that is this very tag, or else the first for the same language, or nothing."""
    same = [other for other in among if _language(other) == _language(tag)]
    return tag if tag in same else next(iter(same), "")


def written_in(text: str, tag: str) -> bool:
    """Whether nearly all the letters of a text are in the usual script of a language."""
    try:
        script = langcodes.get(tag).maximize().script or ""
        classes = "".join(rf"\p{{Script={part}}}" for part in _MIXED_SCRIPTS.get(script, script).split())
        own = regex.findall(rf"(?=\p{{L}})[{classes}]", text)
    except (ValueError, regex.error):
        return False
    return len(own) > len(_LETTER.findall(text)) * 0.8


@lru_cache(maxsize=4096)
def _language(tag: str) -> str:
    try:
        return langcodes.get(tag).prefer_macrolanguage().language or tag
    except ValueError:
        return tag


def _find(name: str) -> str:
    try:
        return str(langcodes.find(name))
    except LookupError:
        return ""
