"""What a person can ask for besides work."""

from django.conf import settings

from collection.books import statements
from collection.joining import invitations
from collection.pay import money, policies
from collection.tasks import describing
from collection.whatsapp.conversation.state import State
from collection.whatsapp.conversation.talk import Talk
from collection.whatsapp.models import Message
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import audit, people

RECENT = 20
MENU = {
    "next": phrase("Next task"),
    "review": phrase("Review"),
    "fix": phrase("Change my last answer"),
    "balance": phrase("My answers and pay"),
    "link": phrase("Open the app"),
    "who": phrase("Switch person"),
    "language": phrase("Language"),
    "notices": phrase("Notices on or off"),
    "consent": phrase("Your consent"),
    "stop": phrase("Stop all messages"),
}
ONWARD = [("next", MENU["next"]), ("menu", phrase("Menu"))]


def _rest(talk: Talk, commands: list[tuple[str, str]] = ONWARD) -> None:
    talk.ask(State("idle", campaign=talk.state.campaign), commands=commands)


def menu(talk: Talk) -> None:
    talk.show(talk.person.name)
    _rest(talk, list(MENU.items()))


def explain(talk: Talk) -> None:
    talk.say(phrase("Answer each task by writing, by voice note or with its buttons."))
    talk.say(phrase("To change an earlier answer, reply to its task."))
    named = MENU | {"skip": phrase("Skip"), "withdraw": phrase("Withdraw")}
    talk.show("\n".join(f"{talk.mark}{name}: {talk.words(label)}" for name, label in named.items()))
    _rest(talk, list(MENU.items()))


def balance(talk: Talk) -> None:
    talk.show(talk.person.name)
    recent = describing.history(talk.person, RECENT)
    counts = {
        status: sum(past.status == status for past in recent)
        for status in ("accepted", "pending", "rejected")
    }
    talk.say(
        phrase("Your latest answers. Accepted: {accepted}. Waiting: {pending}. Not accepted: {rejected}."),
        **counts,
    )
    rejected = [past for past in recent if past.status == "rejected"][:3]
    talk.show(
        "\n".join(
            f"{past.prompt[:60]} → {talk.words(past.reason)} {past.remark}".strip() for past in rejected
        )
    )
    for totals in statements.totals(talk.person) if policies.current() else ():
        sums = {
            phrase("Owed to you"): totals.owed,
            phrase("Waiting for review"): totals.pending,
            phrase("On its way to you"): totals.sending,
            phrase("Paid to you"): totals.paid,
        }
        talk.show(
            "\n".join(
                f"{talk.words(name)}: {money.show(sum_, totals.currency)}" for name, sum_ in sums.items()
            )
        )
    _rest(talk, [ONWARD[0], ("link", MENU["link"]), ONWARD[1]])


def link(talk: Talk) -> None:
    """Anyone who has the phone can ask, so it opens no role above reviewer."""
    person = talk.person
    if not set(person.roles) <= people.COORDINATORS_MANAGE:
        raise Refusal(phrase("Your role needs you to sign in on the project's pages."))
    code = invitations.make_personal(person, by=person).code
    talk.say(phrase("This link opens the app as you, once. Give it to nobody else."))
    talk.show(f"{settings.PUBLIC_URL}/a/{person.project.slug}/#code={code}")
    _rest(talk)


def notices(talk: Talk, *, wanted: bool = False) -> None:
    """Switch them on or off. A button that asks for them never ends them, even if tapped twice."""
    if wanted := wanted or not talk.chat.notified.filter(pk=talk.person.pk).exists():
        talk.chat.notified.add(talk.person)
        talk.say(phrase("You will be told here of new work and of payments."))
    else:
        talk.chat.notified.remove(talk.person)
        talk.say(phrase("You will get no more notices."))
    audit.record(talk.person, "asked for notices" if wanted else "ended notices", talk.chat)
    _rest(talk, [ONWARD[0], ("notices", MENU["notices"]), ONWARD[1]])


def stop(talk: Talk) -> None:
    """For everyone who shares the chat. Their work and pay stay as they are."""
    chat = talk.chat
    waiting = chat.messages.filter(status=Message.Status.QUEUED)
    waiting.update(status=Message.Status.DROPPED)
    chat.notified.clear()
    talk.say(
        phrase("No more messages will come. To begin again, send {command}."), command=f"{talk.mark}start"
    )
    talk.ask(State("idle"))
    chat.stopped, chat.hand = True, []
