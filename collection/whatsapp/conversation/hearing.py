"""The state machine: what one message means, given what it answers."""

from collections.abc import Callable
from contextlib import suppress
from unicodedata import decimal
from uuid import UUID

from django.db import transaction

from collection.whatsapp.conversation import account, consenting, entering, storing, working
from collection.whatsapp.conversation.state import Scene, State
from collection.whatsapp.conversation.talk import COMMAND, LEFT_TO_RIGHT, MARKS, Talk, members, read
from collection.whatsapp.models import Chat, Message
from collection.whatsapp.shapes import Heard
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.writing.text import typed


def _purpose(talk: Talk, state: State, choice: str) -> None:
    if consenting.take_purpose(talk, state, choice):
        working.go_on(talk)


SCENES: dict[Scene, tuple[Callable[[Talk, State], None], Callable[[Talk, State, str], None] | None]] = {
    "code": (entering.ask_code, entering.take_code),
    "language": (entering.ask_language, entering.take_language),
    "name": (entering.ask_name, entering.take_name),
    "dialect": (entering.ask_dialect, entering.take_dialect),
    "who": (entering.ask_who, entering.take_who),
    "terms": (consenting.ask_terms, consenting.take_terms),
    "purpose": (consenting.ask_purpose, _purpose),
    "withdraw": (consenting.ask_withdraw, consenting.take_withdraw),
    "task": (working.again, None),
    "idle": (lambda talk, state: working.go_on(talk), None),
}
"""How each asks its question, and takes its answer."""
BEFORE_JOINING = ("code", "language", "name", "dialect", "who")
TYPED = ("code", "name")
COMMANDS: dict[str, Callable[[Talk], None]] = {
    "start": working.go_on,
    "next": working.go_on,
    "skip": working.go_on,
    "review": lambda talk: working.go_on(talk, review=True),
    "fix": working.correct,
    "menu": account.menu,
    "help": account.explain,
    "balance": account.balance,
    "link": account.link,
    "notices": account.notices,
    "notify": lambda talk: account.notices(talk, wanted=True),
    "stop": account.stop,
    "who": lambda talk: entering.ask_who(talk, State("who")),
    "join": lambda talk: entering.ask_code(talk, State("code")),
    "language": entering.change_language,
    "consent": lambda talk: consenting.ask_terms(talk, talk.state),
    "withdraw": lambda talk: consenting.ask_withdraw(talk, talk.state),
}
BARE = ("stop", "start", "help", "menu")
"""Commands that need no mark where no word of the language is awaited."""


@transaction.atomic(savepoint=False)
def hear(chat_id: int, heard: Heard) -> None:
    """Take one message, and put the reply in the outbox. The caller sees that each comes here once."""
    chat, is_member = storing.lock(chat_id)
    talk = Talk(chat)
    if chat.person and not is_member:
        talk.say(phrase("You can no longer take part from this phone. Ask your coordinator."))
        talk.become(None)
    if talk.state.scene not in BEFORE_JOINING and chat.person is None:
        talk.state = State("who" if members(chat).exists() else "code")
    try:
        _respond(talk, heard)
    except Refusal as refusal:
        talk.refuse(refusal)
        _ask_again(talk)
    chat.heard_at = max(heard.at, chat.heard_at or heard.at)
    storing.save(chat)


def _ask_again(talk: Talk) -> None:
    SCENES[talk.state.scene][0](talk, talk.state)


def _respond(talk: Talk, heard: Heard) -> None:
    question, tapped = _addressed(talk, heard)
    state = talk.state if question == talk.question else read(question)
    name, argument = _command(talk, heard, state, tapped)
    if name:
        return _obey(talk, name, argument, question, state, heard)
    if talk.chat.stopped and not (state and state.scene == "task"):
        return None
    if heard.kind == "lost audio":
        raise Refusal(phrase("Your voice note did not arrive. Please send it again."))
    if heard.kind == "other":
        raise Refusal(phrase("Only writing, voice notes and the buttons can be read here."))
    past = state is None or (question != talk.question and state.scene != "task")
    if past and tapped:
        raise Refusal(phrase("That button belongs to an earlier question."))
    if state is None or past or (state.scene == "idle" and (state.campaign or heard.kind == "audio")):
        raise Refusal(phrase("That does not reply to a task, so it was not taken as an answer."))
    unaddressed = state.scene != "idle" and not (tapped or heard.quoted)
    if question and unaddressed and _too_early(talk.chat, question, heard):
        raise Refusal(phrase("That came before this question. To change an answer, reply to its task."))
    value = _chosen(state, heard, tapped)
    if question and state.scene == "task":
        return working.take(talk, question, state, heard, value)
    if state.scene in TYPED and heard.kind == "text":
        value = heard.text
    if (take := SCENES[state.scene][1]) and value is not None:
        return take(talk, state, value)
    return _ask_again(talk)


def _addressed(talk: Talk, heard: Heard) -> tuple[Message | None, str]:
    """The message that this answers, and what of it was tapped."""
    theirs = Message.objects.filter(chat=talk.chat)
    if heard.kind == "tap":
        token, _, tapped = heard.text.partition(" ")
        with suppress(ValueError):
            if talk.question and talk.question.token == UUID(token):
                return talk.question, tapped
            return theirs.filter(token=UUID(token)).first(), tapped
        return None, tapped
    if not heard.quoted:
        return talk.question, ""
    quoted = theirs.exclude(wamid="").filter(wamid=heard.quoted).first()
    # The parts of one question, such as its picture and its text, are one question.
    return (talk.question if quoted and read(quoted) == talk.state else quoted), ""


def _command(talk: Talk, heard: Heard, state: State | None, tapped: str) -> tuple[str, str]:
    """A command is a button, or a known name after a mark that is no letter here. All else is language."""
    text = typed(heard.text).strip(LEFT_TO_RIGHT) if heard.kind == "text" else ""
    if tapped.startswith(COMMAND):
        text = tapped.removeprefix(COMMAND)
    elif text.startswith(tuple(MARKS)) and text.startswith(talk.mark):
        text = text.removeprefix(talk.mark)
    elif text.casefold() not in BARE or state is None or _could_answer(state, text):
        return "", ""
    name, _, argument = text.strip().casefold().partition(" ")
    return (name, argument) if name in COMMANDS and (name == "join" or not argument) else ("", "")


def _could_answer(state: State, text: str) -> bool:
    awaits_writing = state.scene == "task" and not any(state.values)
    return awaits_writing or text.casefold() in map(str.casefold, state.labels)


def _obey(
    talk: Talk, name: str, argument: str, question: Message | None, state: State | None, heard: Heard
) -> None:
    chat = talk.chat
    # A command that a later stop overtook must not undo it.
    if name != "stop" and heard.at >= (chat.heard_at or heard.at):
        chat.stopped = False
    if name == "join" and argument:
        entering.take_code(talk, talk.state, argument)
    elif name == "skip" and question and state and state.scene == "task":
        working.skip(talk, question, state, heard)
    elif chat.person or name in ("stop", "join", "language"):
        COMMANDS[name](talk)
    else:
        _ask_again(talk)


def _too_early(chat: Chat, question: Message, heard: Heard) -> bool:
    """Whether it was written before the question could be seen. No two clocks are compared."""
    latest = max(filter(None, [chat.heard_at, question.stamped_at]), default=heard.at)
    return question.sent_at is None or heard.received_at < question.sent_at or heard.at < latest


def _chosen(state: State, heard: Heard, tapped: str) -> str | None:
    """The value of the choice that was tapped, or typed by its label or its number."""
    if tapped:
        return {str(place): value for place, value in enumerate(state.values)}.get(tapped)
    if heard.kind != "text" or not any(state.values):
        return None
    text = "".join(str(decimal(sign, sign)) for sign in typed(heard.text)).rstrip(".").casefold()
    by_number = {str(place): value for place, value in enumerate(state.values, 1)}
    by_label = dict(zip(map(str.casefold, state.labels), state.values, strict=True))
    return (by_label | by_number if state.numbered else by_label).get(text)
