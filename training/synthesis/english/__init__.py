"""Model-written English prose, a paragraph a line, for projects that have imported none."""

from importlib.resources import files
from typing import Literal


def paragraphs(part: Literal["test", "replay"]) -> list[str]:
    return files(__name__).joinpath(f"{part}.txt").read_text("utf-8").splitlines()
