"""The file that tells a bundle what to do, and the one in which it reports."""

from pathlib import Path

from pydantic import BaseModel, Field, JsonValue

from training.runs.portable.journal import Journal
from training.spec.orders import Train

TICKET, REPORT = "bundle.json", "report.json"
SNAPSHOT, PARENT, ADAPTER, MODEL = "snapshot", "parent", "adapter", "model"
CHECKPOINT = "checkpoint.safetensors"


class Origin(BaseModel):
    project: str
    run: int
    snapshot: str

    def __str__(self) -> str:
        return f"{self.project}-run-{self.run}"

    @property
    def result_file(self) -> str:
        return f"{self}-result.zip"


class Report(BaseModel, allow_inf_nan=False):
    origin: Origin
    journal: Journal
    minutes: float = Field(gt=0)
    seconds: float = Field(ge=0)


class Ticket(BaseModel):
    order: Train
    """Its paths are relative to the bundle."""
    report: Report
    """What the run had done before it left."""
    shape: dict[str, JsonValue]
    libraries: list[str]
    """By the names that they are imported with."""


def shape_of(config: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """What any copy of a model has in its config.json, whichever version of Transformers saved it."""
    sizes = ("_size", "_layers", "_heads", "_layer", "_embd", "d_model", "dim")
    return {name: value for name, value in config.items() if name == "model_type" or name.endswith(sizes)}


def placed(order: Train, folder: Path) -> Train:
    """The order with its files in `folder`."""
    paths = {"snapshot": SNAPSHOT, "output": ADAPTER, "checkpoint": CHECKPOINT}
    paths |= {"parent": PARENT} if order.parent else {}
    return order.model_copy(update={field: folder / name for field, name in paths.items()})
