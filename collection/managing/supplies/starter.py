"""The lists that let a project begin from nothing. A model wrote them, in each of their languages."""

from pathlib import Path

from collection.managing.supplies.setting import Setting
from collection.tasks.campaigns import Ask
from collection.tasks.steps import Payload
from lexicon.formats.languages import closest
from workbench.errors import Refusal
from workbench.projects.gate import Gate
from workbench.projects.models import WritingSystem

LANGUAGES = ("en", "fr", "sw", "ar")
"""A list has a tab-separated column for each. A cell is `text`, `text | note` or `title | form; form`."""


def lacking(system: WritingSystem) -> str:
    """Why there is no list in this language, if there is none."""
    if closest(system.tag, LANGUAGES):
        return ""
    return (
        f"The starter lists are in English, French, Swahili and Arabic, and not in {system.name}: type or "
        "upload your own prompts, or add one of those as a gloss language."
    )


def read(name: str, setting: Setting, gate: Gate) -> list[Ask]:
    if fault := lacking(setting.prompt_language):
        raise Refusal(fault)
    column = LANGUAGES.index(closest(setting.prompt_language.tag, LANGUAGES))
    rows = (Path(__file__).parent / "starters" / f"{name}.tsv").read_text("utf-8").splitlines()[1:]
    cells = (row.split("\t")[column].partition(" | ") for row in rows)
    if name == "paradigms":
        return [Ask(Payload(text=text, parts=tuple(forms.split("; ")))) for text, _, forms in cells]
    return [Ask(Payload(text=text, note=note)) for text, _, note in cells]
