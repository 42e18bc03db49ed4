"""What passes between Kusanya and a chat model, whether a server's or the engine's."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter


class Message(BaseModel, frozen=True):
    role: Literal["system", "user", "assistant"]
    content: str


def without_system(messages: Sequence[Message]) -> list[Message]:
    """For a model that has no system role: the instructions open the first turn."""
    if messages[0].role != "system":
        return list(messages)
    opening = "\n\n".join(message.content for message in messages[:2])
    return [Message(role="user", content=opening), *messages[2:]]


class Trouble(StrEnum):
    """Why there is no answer."""

    TIMEOUT = "time-out"
    UNREACHABLE = "unreachable"
    RATE_LIMIT = "rate limit"
    QUOTA = "quota"
    KEY = "key"
    ADDRESS = "address"
    SERVER = "server error"
    REJECTED = "rejected"
    MALFORMED = "malformed reply"
    CONTEXT = "context"
    EMPTY = "empty reply"
    CUT = "cut reply"
    DECLINED = "declined"
    ECHO = "echo"
    UNUSABLE = "unusable reply"

    @property
    def is_general(self) -> bool:
        """Whether the next request would meet it too, so that a job should stop and be resumed later."""
        return self.name in {"UNREACHABLE", "RATE_LIMIT", "QUOTA", "KEY", "ADDRESS", "SERVER", "MALFORMED"}


class Measure(BaseModel):
    """Asks the engine for a `Measured`."""

    do: Literal["measure"] = "measure"
    messages: list[Message]


class Complete(BaseModel):
    """Asks the engine for a `Completed`."""

    do: Literal["complete"] = "complete"
    messages: list[Message]
    most_tokens: int = Field(gt=0)


class Measured(BaseModel):
    event: Literal["measured"] = "measured"
    tokens: int
    context: int


class Completed(BaseModel):
    event: Literal["completed"] = "completed"
    text: str
    ended: bool
    """Whether the model stopped by itself."""
    prompt_tokens: int
    completion_tokens: int


TURN: TypeAdapter[Measure | Complete] = TypeAdapter(Annotated[Measure | Complete, Field(discriminator="do")])
