"""A campaign's state, and its answers, in the words of the team's pages."""

from typing import NamedTuple

from django.utils import timezone

from collection.tasks import rates
from collection.tasks.kinds import KINDS
from collection.tasks.models import Campaign, Contribution, Unit
from collection.tasks.steps import Answer, Step
from workbench.projects.models import WritingSystem


class Said(NamedTuple):
    label: str
    text: str
    corrected: str | None
    """None if it stands as given."""
    tag: str


def state(campaign: Campaign) -> str:
    today = timezone.localdate()
    if campaign.unasked:
        return "Offers"
    if not campaign.open:
        return "Closed"
    if campaign.closes_on and campaign.closes_on < today:
        return "Ended"
    return "Not yet open" if campaign.opens_on and campaign.opens_on > today else "Open"


def counted(kind: str, unit: str, *, review: bool) -> str:
    """What a rate is for."""
    if unit == Unit.ITEM:
        return "each review" if review else "each answer"
    if unit == Unit.WORD:
        return f"each word of the {'prompt' if rates.is_fixed(kind, unit) else 'answer'}"
    return f"each minute of sound that they {'hear' if review or rates.is_fixed(kind, unit) else 'record'}"


def steps(row: Contribution) -> tuple[Step, ...]:
    return KINDS[row.campaign.kind].steps(row.campaign.chosen, row.assignment.prompt.shown)


def system(step: Step, campaign: Campaign) -> WritingSystem:
    return campaign.prompt_language if step.language == "prompt" else campaign.writing_system


def label(step: Step, campaign: Campaign) -> str:
    return step.label or step.say.format(language=system(step, campaign).name)


def said(row: Contribution, corrected: Answer | None) -> list[Said]:
    """What was written or chosen at each step, beside its correction."""
    found = []
    for step in steps(row):
        choices = {choice.value: choice.say or choice.value for choice in step.choices}
        given, final = (answer.get(step.name, "") for answer in (row.answer, corrected or row.answer))
        if step.type != "audio" and (given or final):
            tag = system(step, row.campaign).tag if step.type == "text" else ""
            change = None if final == given else choices.get(final, final)
            found.append(Said(step.label, choices.get(given, given), change, tag))
    return found
