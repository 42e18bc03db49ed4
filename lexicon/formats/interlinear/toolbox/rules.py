"""What a marker is taken for, and how a person or an export says so."""

from typing import NamedTuple
from urllib.parse import quote, unquote

from lexicon.formats.interlinear.stories import ROLES
from workbench.errors import Refusal
from workbench.writing import tags

FORMAT = "toolbox"
FAILED = "***"
"""What Toolbox writes where it has nothing for a column."""
WORD, MORPH = "word", "morph"
FRAME = ("story", "title", "sentence", "start", "end", "recording")
"""Targets that are no tier of a sentence."""
TRANSLATED = ("translation", "word-gloss", "gloss")
LEVELS = {"words": WORD, "word-gloss": WORD, "morphemes": MORPH, "gloss": MORPH}


class Rule(NamedTuple):
    target: str
    lang: str = ""
    level: str = ""
    """`word` or `morph` for a line that is set in columns."""
    name: str = ""
    """Of the item that an `other` line becomes."""

    def declared(self) -> str:
        rest = [f"{key}={quote(getattr(self, key))}" for key in ("level", "name") if getattr(self, key)]
        return " ".join([self.target + (f":{quote(self.lang)}" if self.lang else ""), *rest])


def chosen(marker: str, choice: str) -> Rule:
    """A person's `ROLE[:TAG]`."""
    target, _, lang = (part.strip() for part in choice.partition(":"))
    if target not in ROLES and target not in FRAME:
        raise Refusal(f"\\{marker} cannot be read as “{target}”: use one of {', '.join([*ROLES, *FRAME])}.")
    return Rule(target, tags.clean(lang) if lang else "", LEVELS.get(target, ""))


def declared(line: str) -> tuple[str, Rule] | None:
    """The marker and the rule of a `\\_marker` line, unless it is none of ours."""
    marker, choice, *rest = [*line.split(), "", ""]
    said = {key: unquote(value) for key, _, value in (part.partition("=") for part in rest)}
    target, _, lang = choice.partition(":")
    try:
        rule = chosen(marker, choice if target in (*TRANSLATED, "words", "text") else target)
    except Refusal:
        return None
    level = said["level"] if said.get("level") in (WORD, MORPH) else ""
    if target in ("pos", "other", "text"):
        rule = rule._replace(level=level or (MORPH if target == "pos" else ""))
    return marker, rule._replace(
        lang=rule.lang or unquote(lang), name=said.get("name", marker) if target == "other" else ""
    )
