"""Which task a chat is asked next. It takes a few at a time, since finding them costs more than asking."""

from datetime import timedelta
from functools import lru_cache

from django.utils import timezone

from collection.tasks import assigning, eligible
from collection.tasks.models import Assignment, Campaign, Prompt
from collection.whatsapp.conversation.talk import period
from collection.whatsapp.models import Chat
from workbench.projects import sql
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose

TRUSTED = timedelta(minutes=10)
ASKED_HELD = timedelta(days=2)
LANGUAGES = ("prompt_language", "writing_system")
TURN = sql.Columns(turn=Assignment, prompt=Prompt)
LOAD = f"""
    SELECT {TURN.sql}, (SELECT md5(campaign::text) FROM tasks_campaign campaign WHERE id = turn.campaign_id)
    FROM (SELECT * FROM tasks_assignment WHERE id = %(task)s OFFSET 0) turn,
        LATERAL (SELECT * FROM tasks_prompt WHERE id = turn.prompt_id OFFSET 0) prompt
    WHERE turn.payee_id = %(person)s AND turn.project_id = %(project)s
"""
HOLD = """
    UPDATE tasks_assignment SET holds_until = greatest(holds_until, statement_timestamp() + %(held)s)
    WHERE id = %(task)s AND holds_until > statement_timestamp() RETURNING id
"""


@lru_cache(maxsize=256)
def _campaign(pk: int, digest: str, period: int) -> Campaign:
    """Read again as soon as its own row changes, and now and then for the names of its languages."""
    found = Campaign.objects.select_related(*LANGUAGES, "source")
    return found.defer(*(f"{side}__ldml" for side in LANGUAGES)).get(pk=pk)


def load(task: int, person: Person) -> Assignment | None:
    for turn, prompt, digest in map(TURN.read, sql.often(LOAD, task=task, person=person.pk)):
        turn.prompt, prompt.campaign = prompt, _campaign(turn.campaign_id, digest, period())
        return turn
    return None


def draw(chat: Chat, person: Person, *, review: bool) -> Assignment | None:
    """The first that is still wanted, which is then held long enough to be answered the next day."""
    fresh = chat.hand_until is not None and chat.hand_until > timezone.now()
    if fresh and (turn := _first(chat, person, review)):
        return turn
    among = Campaign.objects.filter(in_chat=True)
    if review:
        assigning.top_up_reviews(person, online=True, among=among)
    turns = eligible.held(person) if review else assigning.top_up(person, online=True, among=among)
    held = (turn for turn in turns if turn.review == review and turn.prompt.campaign.in_chat)
    # An answer can be decided at any moment, so reviews are looked for afresh each time.
    chat.hand = sorted(turn.pk for turn in held)[: 1 if review else assigning.FEW]
    chat.hand_until = timezone.now() + TRUSTED
    return _first(chat, person, review)


def _first(chat: Chat, person: Person, review: bool) -> Assignment | None:
    while chat.hand:
        turn = load(chat.hand[0], person)
        if (
            turn
            and turn.review == review
            and _wanted(turn)
            and sql.often(HOLD, task=turn.pk, held=ASKED_HELD)
        ):
            return turn
        del chat.hand[0]
    return None


def _wanted(turn: Assignment) -> bool:
    campaign = turn.prompt.campaign
    return campaign.in_chat and (turn.review or (campaign.open and not turn.prompt.retired))


def is_out(turn: Assignment, person: Person) -> bool:
    return turn.prompt.campaign.in_chat and turn in eligible.held(person)


def may_show(turn: Assignment, person: Person) -> bool:
    gate = Gate(person, Purpose.SHOW, with_deleted=turn.review)
    if turn.about and turn.about.source_id in gate.withheld:
        return False
    return eligible.showable(turn.prompt.campaign, gate).filter(pk=turn.prompt_id).exists()


def forget(person: Person) -> None:
    """When someone withdraws, no chat may go on to a task that shows their words."""
    free = Chat.objects.exclude(hand=[]).select_for_update(no_key=True, skip_locked=True)
    Chat.objects.filter(pk__in=free.values("pk")).update(hand=[])
