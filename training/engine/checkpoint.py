"""The one file from which a run goes on after it was stopped."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from pydantic import BaseModel, JsonValue, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from workbench.errors import Refusal


class Facts(BaseModel):
    order: str
    """A hash of all that the run's course depends on."""
    seconds: float = 0
    decisions: dict[str, JsonValue] = {}
    stages: dict[str, JsonValue] = {}
    """How far each stage has come."""


@dataclass
class Checkpoint:
    facts: Facts
    tensors: dict[str, torch.Tensor] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, order: str) -> Self:
        try:
            with safe_open(path, "pt") as file:
                facts = Facts.model_validate_json((file.metadata() or {}).get("kusanya", ""))
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except (SafetensorError, ValidationError) as error:
            raise Refusal(f"The checkpoint {path.name} is damaged: start the run afresh.") from error
        if facts.order != order:
            raise Refusal(
                f"The checkpoint {path.name} is of a run with other data, settings or base model: "
                "start the run afresh."
            )
        return cls(facts, tensors)

    def write(self, path: Path) -> None:
        partial = path.with_name(f".{path.name}.partial")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            save_file(self.tensors, partial, {"kusanya": self.facts.model_dump_json()})
            with partial.open("rb") as file:
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def get(self, folder: str) -> dict[str, torch.Tensor]:
        prefix = f"{folder}/"
        return {
            name[len(prefix) :]: tensor for name, tensor in self.tensors.items() if name.startswith(prefix)
        }

    def put(self, folder: str, tensors: dict[str, torch.Tensor]) -> None:
        """Keep copies of these, in place of all that the folder held."""
        for name in self.get(folder):
            del self.tensors[f"{folder}/{name}"]
        for name, tensor in tensors.items():
            self.tensors[f"{folder}/{name}"] = tensor.detach().to("cpu", copy=True).contiguous()
