"""What a column's name or letters say about its language."""

from collections.abc import Container, Iterable
from functools import cache, lru_cache

import langcodes
import regex
from language_data import names
from language_data.util import data_filename

_LETTER = regex.compile(r"\p{L}")
_MIXED_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}


def by_name(name: str) -> str:
    """The tag of the language with this name, in English or another language, or nothing."""
    # `langcodes.find` would also take any word that only starts with a language's name.
    return str(langcodes.find(name)) if len(name) > 2 and names.normalize_name(name) in _names() else ""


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


@cache
def _names() -> Container[str]:
    return names.load_trie(data_filename("trie/und/name_to_language.marisa"))
