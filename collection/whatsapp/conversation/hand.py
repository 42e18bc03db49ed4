"""Which task a chat is asked next. It takes a few at a time, since finding them costs more than asking."""

from datetime import timedelta

from django.db.models.functions import Now
from django.utils import timezone

from collection.tasks import assigning, eligible
from collection.tasks.models import Assignment, Campaign
from collection.whatsapp.models import Chat
from workbench.projects.models import Person

TRUSTED = timedelta(minutes=10)
ASKED_HELD = timedelta(days=2)
LANGUAGES = ("prompt__campaign__prompt_language", "prompt__campaign__writing_system")
RELATED = (*LANGUAGES, "prompt__campaign__source", "about__author__dialect")


def load(task: int, person: Person) -> Assignment | None:
    found = Assignment.objects.filter(pk=task, payee=person).select_related(*RELATED)
    return found.defer(*(f"{side}__ldml" for side in LANGUAGES)).first()


def draw(chat: Chat, person: Person, *, review: bool) -> Assignment | None:
    """The first that is still wanted, which is then held long enough to be answered the next day."""
    fresh = chat.hand_until is not None and chat.hand_until > timezone.now()
    if fresh and (turn := _first(chat, person, review)):
        return turn
    among = Campaign.objects.filter(in_chat=True)
    (assigning.top_up_reviews if review else assigning.top_up)(person, online=True, among=among)
    held = (turn for turn in eligible.held(person) if turn.review == review and turn.prompt.campaign.in_chat)
    # An answer can be decided at any moment, so reviews are looked for afresh each time.
    chat.hand = [turn.pk for turn in held][: 1 if review else assigning.FEW]
    chat.hand_until = timezone.now() + TRUSTED
    return _first(chat, person, review)


def _first(chat: Chat, person: Person, review: bool) -> Assignment | None:
    while chat.hand:
        turn = load(chat.hand[0], person)
        if turn and turn.review == review and _wanted(turn):
            until = max(turn.holds_until or timezone.now(), timezone.now() + ASKED_HELD)
            if Assignment.objects.filter(pk=turn.pk, holds_until__gt=Now()).update(holds_until=until):
                return turn
        del chat.hand[0]
    return None


def _wanted(turn: Assignment) -> bool:
    campaign = turn.prompt.campaign
    return campaign.in_chat and (turn.review or (campaign.open and not turn.prompt.retired))


def is_out(turn: Assignment, person: Person) -> bool:
    return turn.prompt.campaign.in_chat and turn in eligible.held(person)


def may_show(turn: Assignment, person: Person) -> bool:
    return eligible.in_use(turn.prompt.campaign, person).filter(pk=turn.prompt_id).exists()


def forget(person: Person) -> None:
    """When someone withdraws, no chat may go on to a task that shows their words."""
    free = Chat.objects.exclude(hand=[]).select_for_update(no_key=True, skip_locked=True)
    Chat.objects.filter(pk__in=free.values("pk")).update(hand=[])
