"""Matching the tags of a snapshot's rows."""

from functools import cache

from langcodes import Language


@cache
def written_language(tag: str) -> str:
    """Reduce a tag to its language and script: `en`, `eng` and `en-US` all give `en-Latn`."""
    try:
        given = Language.get(tag)
    except ValueError:
        return tag.lower()
    if given.language is None or given.language.startswith("x-"):
        return tag.lower()
    return f"{given.language}-{given.maximize().script}"


ENGLISH = written_language("en")
