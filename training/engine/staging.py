"""Write the output folder whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.errors import Refusal


@contextmanager
def staged(output: Path) -> Iterator[Path]:
    """Give a folder beside `output`, which takes its place if the block succeeds."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise Refusal(f"{output} already holds something: give a new or empty folder for the adapter.")
    discard(output)
    folder = _partial(output)
    folder.mkdir(parents=True)
    try:
        yield folder
        folder.replace(output)
    finally:
        discard(output)


def discard(output: Path) -> None:
    shutil.rmtree(_partial(output), ignore_errors=True)


def _partial(output: Path) -> Path:
    return output.parent / f".{output.name}.partial"
