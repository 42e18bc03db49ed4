"""What Kusanya needs of a chat model, and the engine's way of giving it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from training.prompting.failures import Usage
from training.prompting.replies import has_thoughts
from training.spec.chat import Complete, Completed, Measure, Measured, Message
from training.spec.events import Event


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage
    ended: bool = True
    """Whether the model stopped by itself, and not at the limit."""
    suspect: bool = False
    """Whether the count of the prompt's tokens hints that the server read only a part of it."""


class Model(Protocol):
    context: int
    """It is lowered if the model turns out to have less."""
    thinks: bool
    """Whether it has been seen to reason before it answers, which takes room."""

    def count(self, messages: Sequence[Message]) -> int: ...

    def complete(self, messages: Sequence[Message], most_tokens: int) -> Reply:
        """One try. `asking.ask` judges the reply and tries again."""


class Local:
    """The model of a `Chat` order. `exchange` sends the child a line and returns its answering event."""

    def __init__(self, exchange: Callable[[Measure | Complete], Event]) -> None:
        self._exchange = exchange
        self.thinks = False
        self.context = self._measure([Message(role="user", content="")]).context

    def count(self, messages: Sequence[Message]) -> int:
        return self._measure(messages).tokens

    def complete(self, messages: Sequence[Message], most_tokens: int) -> Reply:
        done = self._exchange(Complete(messages=list(messages), most_tokens=most_tokens))
        assert isinstance(done, Completed)
        self.thinks |= has_thoughts(done.text)
        return Reply(done.text, Usage(done.prompt_tokens, done.completion_tokens), done.ended)

    def _measure(self, messages: Sequence[Message]) -> Measured:
        measured = self._exchange(Measure(messages=list(messages)))
        assert isinstance(measured, Measured)
        return measured
