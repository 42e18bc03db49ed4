"""The languages that contributors can read Kusanya in, and the phrases of each."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from collection.phrasebook.models import Interface
from workbench.writing import tags

ENGLISH = "en"
SHIPPED = {ENGLISH: "English", "fr": "Français", "sw": "Kiswahili", "ar": "العربية"}
FOLDER = Path(__file__).with_name("catalogues")


class Language(NamedTuple):
    tag: str
    name: str
    rtl: bool
    machine: bool
    """Whether any of it is still model-written."""


@cache
def shipped(tag: str) -> dict[str, str]:
    """English needs no catalogue: its phrases are the keys of the others."""
    return {} if tag == ENGLISH else json.loads((FOLDER / f"{tag}.json").read_bytes())


def english() -> list[str]:
    return list(shipped("fr"))


def interfaces() -> dict[str, Interface]:
    """The shipped languages, which have no row until the project changes them, then the project's own."""
    stored = {interface.tag: interface for interface in Interface.objects.order_by("pk")}
    return {tag: Interface(tag=tag, name=name, fallback=tag) for tag, name in SHIPPED.items()} | stored


def languages() -> list[Language]:
    return [
        Language(
            tag,
            each.name,
            tags.is_right_to_left(tag),
            not shipped(each.fallback).keys() <= each.phrases.keys(),
        )
        for tag, each in interfaces().items()
        if tag in SHIPPED or each.phrases
    ]


def phrases(tag: str) -> dict[str, str]:
    """An unknown language is English."""
    interface = interfaces().get(tag)
    return shipped(interface.fallback) | interface.phrases if interface else {}
