"""Opening and closing campaigns."""

from collections.abc import Iterable

from django.db import transaction

from collection.tasks.kinds import KINDS
from collection.tasks.models import Campaign, Prompt
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Channel, Person, Source, WritingSystem
from workbench.projects.roles import Permission
from workbench.writing.text import typed

MAX_PROMPTS = 20_000


@transaction.atomic
def start(
    *,
    title: str,
    kind: str,
    prompts: Iterable[str],
    prompt_language: WritingSystem,
    writing_system: WritingSystem,
    answers_wanted: int = 1,
    instructions: str = "",
    machine: bool = False,
    by: Person,
) -> Campaign:
    by.require(Permission.COORDINATE)
    texts = list(dict.fromkeys(filter(None, map(typed, prompts))))
    if not 0 < len(texts) <= MAX_PROMPTS:
        raise Refusal(
            f"A campaign has 1 to {MAX_PROMPTS:,} prompts, one a line, and this has {len(texts):,}."
        )
    limit = KINDS[kind].steps[0].max_length
    if long := next((text for text in texts if len(text) > limit), None):
        raise Refusal(f"The prompt “{long[:40]}…” is longer than {limit:,} characters: shorten it.")
    campaign = Campaign.objects.create(
        title=typed(title),
        kind=kind,
        instructions=typed(instructions),
        prompt_language=prompt_language,
        writing_system=writing_system,
        answers_wanted=answers_wanted,
        source=Source.objects.create(channel=Channel.WEB, machine=machine),
    )
    Prompt.objects.bulk_create([Prompt(campaign=campaign, payload={"text": text}) for text in texts])
    audit.record(by, "opened", campaign, prompts=len(texts))
    return campaign


@transaction.atomic
def change(campaign: Campaign, *, title: str, instructions: str, open: bool, by: Person) -> None:
    """A closed campaign gives out no more work. Work already given out still counts when it arrives."""
    by.require(Permission.COORDINATE)
    campaign.title, campaign.instructions, campaign.open = typed(title), typed(instructions), open
    campaign.save()
    audit.record(by, "changed", campaign, state="open" if open else "closed")
