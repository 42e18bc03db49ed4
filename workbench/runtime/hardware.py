"""What the machine has, found without importing torch."""

import os
import subprocess
from functools import cache
from typing import NamedTuple


class Gpu(NamedTuple):
    number: str
    uuid: str
    name: str


@cache
def installed() -> list[Gpu]:
    """All that NVIDIA's driver reports."""
    command = ["nvidia-smi", "--query-gpu=index,uuid,name", "--format=csv,noheader"]
    try:
        listed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=30).stdout
    except (OSError, subprocess.SubprocessError):
        return []
    return [Gpu(*fields) for line in listed.splitlines() if len(fields := line.split(", ", 2)) == 3]


def devices() -> dict[str, str]:
    """The name of each GPU that CUDA_VISIBLE_DEVICES leaves, by the driver's number or a MIG slice's id."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return {gpu.number: gpu.name for gpu in installed()}
    found: dict[str, str] = {}
    for entry in map(str.strip, visible.split(",")):
        if entry.startswith("MIG-") and installed():
            return found or {entry: "a slice of a GPU"}  # A process can use only one.
        by_uuid = entry.startswith("GPU-")
        named = [
            gpu for gpu in installed() if gpu.number == entry or (by_uuid and gpu.uuid.startswith(entry))
        ]
        if not named:
            break  # As CUDA does, with all that follow.
        found[named[0].number] = named[0].name
    return found


def gpus() -> list[str]:
    return list(devices().values())
