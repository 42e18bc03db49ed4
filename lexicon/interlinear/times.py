"""Times in a recording, as people read and type them."""

import re

from workbench.errors import Refusal

TIME = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,4}):)?(\d{1,6}(?:[.,]\d*)?)", re.ASCII)


def written(milliseconds: int | None) -> str:
    if milliseconds is None:
        return ""
    minutes, rest = divmod(milliseconds, 60_000)
    start = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{start}:{rest / 1000:06.3f}".rstrip("0").removesuffix(".")


def read(text: str) -> int | None:
    if not text:
        return None
    if not (found := TIME.fullmatch(text)):
        raise Refusal(f"“{text}” is not a time: write it as 1:02.5, or in seconds.")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    return round(((hours * 60 + minutes) * 60 + seconds) * 1000)
