"""The ready supplies of prompts, and the kinds of task that each suits."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from collection.managing.supplies import drawn, starter
from collection.managing.supplies.setting import Setting
from collection.tasks.campaigns import Ask
from collection.tasks.models import Campaign
from workbench.projects.gate import Gate

ENTRY, SENTENCE, RECORDING = Campaign.Origin.ENTRY, Campaign.Origin.SENTENCE, Campaign.Origin.RECORDING


class Supply(NamedTuple):
    label: str
    kinds: str
    own: bool | None
    """Whether its prompts are written in the project's language; None if they have no text."""
    find: Callable[[Setting, Gate], Iterable[Ask]]
    origin: str = ""
    """The table that it draws from. A starter list has none."""


def _starter(name: str, label: str, kinds: str) -> Supply:
    return Supply(f"The starter list of {label} (model-written)", kinds, False, partial(starter.read, name))


SUPPLIES = {
    "starter-words": _starter("words", "200 everyday words", "word write"),
    "starter-sentences": _starter("sentences", "40 sentences", "sentence record"),
    "starter-questions": _starter("questions", "40 grammar questions", "grammar"),
    "starter-paradigms": _starter("paradigms", "12 sets of forms", "paradigm"),
    "glosses": Supply(
        "The dictionary's meanings, to ask again in a dialect", "word", False, drawn.glosses, ENTRY
    ),
    "pictured-glosses": Supply(
        "The dictionary's pictures, with their meanings", "word", False, drawn.pictures, ENTRY
    ),
    "unrecorded-words": Supply(
        "Dictionary words that have no recording", "record", True, drawn.unrecorded_words, ENTRY
    ),
    "without-examples": Supply(
        "Dictionary words that have no example", "write", True, drawn.without_examples, ENTRY
    ),
    "pictured-words": Supply(
        "The dictionary's pictures, with their words", "write", True, drawn.pictures, ENTRY
    ),
    "untranslated": Supply(
        "Untranslated sentences in the project's language", "sentence", True, drawn.untranslated, SENTENCE
    ),
    "untranslated-glosses": Supply(
        "Untranslated sentences in the gloss language", "sentence record", False, drawn.untranslated, SENTENCE
    ),
    "unrecorded": Supply("Sentences that have no recording", "record", True, drawn.unrecorded, SENTENCE),
    "unjudged": Supply(
        "Sentences that nobody has judged, drafts too", "judge", True, drawn.unjudged, SENTENCE
    ),
    "unlabelled": Supply("Sentences that have no such labels", "label tag", True, drawn.unlabelled, SENTENCE),
    "sentences": Supply(
        "Any sentences in the project's language",
        "sentence record label tag",
        True,
        drawn.sentences,
        SENTENCE,
    ),
    "unwritten": Supply(
        "Recordings that nobody has written down", "transcribe", None, drawn.unwritten, RECORDING
    ),
}


def for_kind(kind: str) -> dict[str, Supply]:
    return {name: supply for name, supply in SUPPLIES.items() if kind in supply.kinds.split()}


def for_campaign(campaign: Campaign) -> dict[str, Supply]:
    """A campaign draws from one table, and is marked as a model's work as a whole or not at all."""
    return {
        name: supply
        for name, supply in for_kind(campaign.kind).items()
        if supply.own in (None, campaign.prompt_language.own)
        and (campaign.drawn_from in ("", supply.origin) if supply.origin else campaign.source.machine)
    }
