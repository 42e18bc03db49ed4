"""`kusanya.json`: how the adapter in the same folder was made, and how it scored."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from training.spec.events import Result
from training.spec.options import Recipe
from training.spec.rows import Task


class Card(BaseModel):
    recipe: Recipe
    task: Task | None
    language: str
    labels: list[str]
    """In the order of the head's outputs."""
    base: str
    revision: str | None
    snapshot: str
    """The SHA-256 of the snapshot's manifest."""
    seed: int
    seconds: float
    result: Result

    @classmethod
    def path(cls, adapter: Path) -> Path:
        return adapter / "kusanya.json"

    @classmethod
    def read(cls, adapter: Path) -> Self:
        return cls.model_validate_json(cls.path(adapter).read_bytes())
