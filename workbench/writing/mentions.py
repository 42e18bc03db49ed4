"""Finding and masking certain texts where they are quoted in others."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

MASK = "…"


class Mentions:
    """A text is mentioned where it stands with no letter or digit on either side."""

    def __init__(self, texts: Iterable[str]) -> None:
        longest_first = sorted(filter(None, texts), key=len, reverse=True)
        self.pattern = re.compile(
            rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![^\W_])"
        )

    def mask(self, text: str) -> str:
        return self.pattern.sub(MASK, text)

    def inside(self, value: Any) -> bool:
        """Whether any string in a JSON value, apart from its keys, mentions one."""
        return any(map(self.pattern.search, _strings(value)))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
