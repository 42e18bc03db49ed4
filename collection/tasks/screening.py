"""Flags from the project's screen. They are worked out when shown and never stored, so they hold no pay."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from collection.tasks.kinds import KINDS
from collection.tasks.models import Campaign
from collection.tasks.steps import Answer, Payload
from lexicon.learned import screens
from lexicon.learned.samples import main_tag
from lexicon.screening.pairs import Lengths
from lexicon.screening.profile import ENOUGH_LINES
from lexicon.screening.reasons import Reason
from lexicon.screening.screen import Screen, Screening
from workbench.phrases import phrase
from workbench.projects.gate import Gate
from workbench.projects.models import Dialect, Person, Purpose, WritingSystem

FLAGS = {
    Reason.SCRIPT: phrase("It is written in another script"),
    Reason.LANGUAGE: phrase("It may be in another language"),
    Reason.ALPHABET: phrase("It has letters that are not in the alphabet"),
    Reason.LOOKALIKE: phrase("It has look-alike letters from another script"),
    Reason.REPEATS: phrase("A letter or word is repeated many times"),
    Reason.SYMBOLS: phrase("Much of it is signs or numbers"),
    Reason.UNLIKELY: phrase("Its spelling is very unusual"),
    Reason.LENGTH: phrase("It is very long or short for a translation"),
}
FEW_LETTERS = 20
"""With fewer, a loan or a rare word is often spelt unlike the language."""
SURELY_NOT = 0.01
"""The chance of being in the language, against its contact languages, under which even those are flagged."""


class Given(NamedTuple):
    campaign: Campaign
    prompt: Payload
    answer: Answer
    dialect: Dialect | None
    """Its author's."""


def prepare(reader: Person) -> Screen | None:
    """The screen, if there is one. Asking sets a job to make it, so ask before the first review is due."""
    return screens.ready(Gate(reader, Purpose.TRAIN))


def flags(answers: Sequence[Given], reader: Person) -> list[list[str]]:
    """The phrases for each answer, in as many queries for many as for one."""
    if not any(_written(given) for given in answers) or not (screen := prepare(reader)):
        return [[] for _ in answers]
    systems, dialects = (
        list(WritingSystem.with_text_only.all()),
        dict(Dialect.objects.values_list("pk", "name")),
    )
    tags = {system.pk: main_tag(system.tag, systems) for system in systems}
    found = [0] * len(answers)
    texts: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for place, given in enumerate(answers):
        dialect = dialects.get(given.campaign.dialect_id or 0, str(given.dialect or ""))
        for system, text in _written(given):
            if tags.get(system) in screen.own:
                texts[tags[system], dialect].append((place, text))
        found[place] = _length(screen, given, tags)
    for (tag, dialect), placed in texts.items():
        places, lines = zip(*placed, strict=True)
        for place, verdict in zip(places, judge(screen, lines, tag, dialect), strict=True):
            found[place] |= verdict
    return [[say for reason, say in FLAGS.items() if verdict & reason] for verdict in found]


def judge(screen: Screen, texts: Sequence[str], tag: str, dialect: str = "") -> list[int]:
    """Screening's verdicts, with the benefit of the doubt for short answers."""
    verdicts = Screening(screen, [tag], dialect).lines(texts)
    doubted = (verdicts & Reason.LANGUAGE.value > 0) & [sum(map(str.isalpha, t)) < FEW_LETTERS for t in texts]
    identifier = screen.identifier
    # A classifier that has seen only headwords is too sure of itself about inflected words.
    if doubted.any() and identifier.classifier and identifier.profiles[tag].lines >= ENOUGH_LINES:
        chances = identifier.classifier.chance_of(screen.own, list(compress(texts, doubted)))
        doubted[doubted.copy()] = chances >= SURELY_NOT
    verdicts[doubted] &= ~Reason.LANGUAGE.value
    verdicts[verdicts & Reason.LANGUAGE.value > 0] &= ~Reason.UNLIKELY.value
    return list(verdicts.tolist())


def _written(given: Given) -> list[tuple[int, str]]:
    """Each text with its writing system's id. A note on grammar mixes languages, so it is passed over."""
    campaign = given.campaign
    systems = {"answer": campaign.writing_system_id, "prompt": campaign.prompt_language_id}
    return [
        (systems[step.language], given.answer[step.name])
        for step in KINDS[campaign.kind].steps(campaign.chosen, given.prompt)
        if step.type == "text" and step.language and not step.paragraphs and step.name in given.answer
    ]


def _length(screen: Screen, given: Given, tags: dict[int, str]) -> int:
    campaign = given.campaign
    sides = {campaign.prompt_language_id: given.prompt.text} | dict(_written(given))
    texts = {tags.get(system, ""): text for system, text in sides.items() if text}
    ours, theirs = texts.keys() & screen.own, texts.keys() - screen.own
    if not (KINDS[campaign.kind].translates and ours and theirs):
        return 0
    own, other = ours.pop(), theirs.pop()
    return int(screen.lengths[own].get(other, Lengths()).judge([(texts[own], texts[other])])[0])
