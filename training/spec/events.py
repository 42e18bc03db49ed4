"""What the engine reports, one JSON object a line on standard output."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue, TypeAdapter

from training.spec.chat import Completed, Measured
from training.spec.translating import Translated


class Log(BaseModel):
    """A sentence for the researcher, such as an automatic choice and its reason."""

    event: Literal["log"] = "log"
    message: str


class Progress(BaseModel):
    event: Literal["progress"] = "progress"
    stage: str
    fraction: float
    """Of the whole run, from 0 to 1."""


class Loss(BaseModel):
    event: Literal["loss"] = "loss"
    series: Literal["before", "after"]
    step: int
    loss: float


class Score(BaseModel):
    """A further figure: another metric, or the main one for a single dialect or writing system."""

    name: str
    before: float
    after: float


class Result(BaseModel):
    """The last event of a run that trained. All but bits per byte are in points, from 0 to 100."""

    event: Literal["result"] = "result"
    metric: Literal["accuracy", "f1", "bits_per_byte", "chrf++"]
    before: float | None
    after: float | None
    scored_on: int
    """How many held-out sentences the scores rest on."""
    scores: list[Score] = []
    notes: list[str] = []
    """What the reader must know to trust the scores, such as what could not be measured."""
    settings: dict[str, JsonValue] = {}


class Guess(BaseModel):
    piece: str
    """The word, the whole text or the blank that was asked about."""
    label: str
    confidence: float


class Answer(BaseModel):
    event: Literal["answer"] = "answer"
    guesses: list[Guess]


class Failure(BaseModel):
    """One sentence that names the cause. It ends a run; when serving, it answers one question."""

    event: Literal["failure"] = "failure"
    message: str


Event = Log | Progress | Loss | Result | Answer | Translated | Measured | Completed | Failure
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])
