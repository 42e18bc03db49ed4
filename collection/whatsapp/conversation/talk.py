"""One turn of a chat: it gathers what there is to say, and sends it with the next question."""

import time
from collections.abc import Sequence
from functools import cached_property, lru_cache
from unicodedata import bidirectional
from uuid import uuid4

import msgspec
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from collection.phrasebook import catalogue, translating
from collection.whatsapp import shapes
from collection.whatsapp.conversation.state import State
from collection.whatsapp.models import Chat, Message
from collection.whatsapp.shapes import Content
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects.models import Channel, Identity, Person, WritingSystem

CACHED_SECONDS = 30
MARKS = "/#*@"
COMMAND = "command"
LEFT_TO_RIGHT = "\u200e"
"""Without it, a right-to-left sentence shows a command's mark after its name."""


def period() -> int:
    """Part of a cache's key, so that what it keeps is soon read again."""
    return int(time.monotonic() // CACHED_SECONDS)


@lru_cache(maxsize=256)
def _phrases(project: int, tag: str, period: int) -> dict[str, str]:
    return catalogue.phrases(tag)


def mark() -> str:
    """What a command begins with. Some alphabets write clicks with the first two."""
    letters = "".join("".join(each) for each in WritingSystem.objects.values_list("alphabet", flat=True))
    return next((sign for sign in MARKS if sign not in letters), MARKS[0] * 3)


def members(chat: Chat) -> QuerySet[Person]:
    sharing = Person.objects.filter(identities__kind=Identity.Kind.WHATSAPP, identities__key=chat.key)
    return sharing.exclude(roles=[]).order_by("pk")


class Talk:
    def __init__(self, chat: Chat) -> None:
        self.chat = chat
        self.question = chat.question
        self.state = read(chat.question) or State("code")
        self.lines: list[str] = []
        self.media: list[Content] = []

    @property
    def person(self) -> Person:
        assert self.chat.person
        return self.chat.person

    @property
    def channel(self) -> Channel:
        """What is typed into the simulator never passes through the platform."""
        return Channel.WEB if self.chat.simulator_id else Channel.WHATSAPP

    @cached_property
    def mark(self) -> str:
        return mark()

    def become(self, person: Person | None) -> None:
        self.chat.person, self.chat.hand = person, []
        self.chat.language = (person and person.language) or self.chat.language

    def words(self, english: str, /, **values: object) -> str:
        known = _phrases(self.chat.project_id, self.chat.language, period())
        wording = known.get(english, english)
        if "command" in values and any(bidirectional(sign) in ("R", "AL") for sign in wording):
            values["command"] = f"{LEFT_TO_RIGHT}{values['command']}"
        return translating.BLANK.sub(lambda blank: str(values.get(blank[1], blank[0])), wording)

    def say(self, english: str, /, **values: object) -> None:
        self.lines.append(self.words(english, **values))

    def refuse(self, refusal: Refusal) -> None:
        self.say(refusal.said.say, **refusal.said.values)

    def show(self, *lines: str, audio: str = "", picture: str = "") -> None:
        """Text that is not translated."""
        self.lines += filter(None, lines)
        self.media += [Content(picture=picture)] * bool(picture) + [Content(audio=audio)] * bool(audio)

    def ask(
        self,
        state: State,
        choices: Sequence[tuple[str, str]] = (),
        commands: Sequence[tuple[str, str]] = (),
    ) -> None:
        """End the turn. Choices are values with their labels, and commands are names with their phrases."""
        token, labels = uuid4(), tuple(label for _, label in choices)
        values = tuple(value for value, _ in choices)
        numbered = len(choices) + len(commands) > shapes.ROWS
        state = replace(
            state, person=self.chat.person_id or 0, values=values, labels=labels, numbered=numbered
        )
        options = [(f"{token.hex} {place}", label) for place, label in enumerate(labels)]
        if numbered:
            self.show("\n".join(f"{place}. {label}" for place, label in enumerate(labels, 1)))
            self.say(phrase("Send its number."))
            options = []
        options += [(f"{token.hex} {COMMAND} {name}", self.words(label)) for name, label in commands]
        text, choose = "\n\n".join(self.lines), self.words(phrase("Choose"))
        parts = [*self.media, *shapes.fit(text or choose, options, choose)]
        self.lines, self.media = [], []
        if self.chat.stopped:
            return
        # A browser has a message as soon as it is made.
        sent = {"status": Message.Status.READ, "sent_at": timezone.now()} if self.chat.simulator_id else {}
        asked = msgspec.to_builtins(state)
        messages = [
            Message(chat=self.chat, content=msgspec.to_builtins(p), state=asked, **sent) for p in parts
        ]
        messages[-1].token = token
        for message in messages if sent else ():
            message.wamid = message.token.hex
        self.chat.question = Message.objects.bulk_create(messages)[-1]


def read(message: Message | None) -> State | None:
    return msgspec.convert(message.state, State) if message and message.state else None
