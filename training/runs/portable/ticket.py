"""The file that tells a bundle what to do, and the one in which it reports."""

from pathlib import Path

from pydantic import BaseModel, Field, JsonValue

from training.runs.portable.journal import Journal
from training.spec.orders import Train

TICKET, REPORT = "bundle.json", "report.json"
SNAPSHOT, PARENT, CHECKPOINT, ADAPTER, MODEL = (
    "snapshot",
    "parent",
    "checkpoint.safetensors",
    "adapter",
    "model",
)


class Origin(BaseModel):
    project: str
    run: int
    snapshot: str

    def __str__(self) -> str:
        return f"{self.project}-run-{self.run}"


class Ticket(BaseModel):
    origin: Origin
    order: Train
    """Its paths are relative to the bundle."""
    shape: dict[str, JsonValue]
    """What the base model's config.json must agree with."""
    journal: Journal
    spent: float


class Report(BaseModel, allow_inf_nan=False):
    origin: Origin
    journal: Journal
    minutes: float = Field(gt=0)
    seconds: float = Field(ge=0)


def placed(order: Train, folder: Path) -> Train:
    """The order with its files in `folder`."""
    paths = {"snapshot": SNAPSHOT, "output": ADAPTER, "checkpoint": CHECKPOINT}
    paths |= {"parent": PARENT} if order.parent else {}
    return order.model_copy(update={field: folder / name for field, name in paths.items()})
