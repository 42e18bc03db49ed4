from typing import Literal

from msgspec import Struct

from collection.tasks.steps import Answer

Scene = Literal["code", "language", "name", "dialect", "terms", "purpose", "withdraw", "who", "task", "idle"]


class State(Struct, omit_defaults=True, frozen=True):
    """Where a question stands in the conversation."""

    scene: Scene
    person: int = 0
    values: tuple[str, ...] = ()
    """What each of its choices means, in order."""
    labels: tuple[str, ...] = ()
    numbered: bool = False
    """Whether there were too many for a list, and they were shown by number."""

    invitation: int = 0
    name: str = ""

    version: int = 0
    purposes: tuple[str, ...] = ()

    task: int = 0
    campaign: int = 0
    review: bool = False
    step: str = ""
    """Also the purpose that is being asked about."""
    answer: Answer = {}
    seconds: float = 0
    correcting: bool = False
