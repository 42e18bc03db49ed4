"""Words in scripts that are written without spaces, which only the dictionary can tell apart."""

from collections.abc import Iterable, Iterator

import regex

from workbench.writing.words import UNSPACED, split

LONGEST = 30
"""Characters in a headword."""
_RUN = regex.compile(rf"((?:{UNSPACED.pattern}\p{{M}}*)+)")
_BETWEEN = regex.compile(rf"(?<={UNSPACED.pattern}) (?={UNSPACED.pattern})")
_MARK = regex.compile(r"\p{M}")


class Splitter:
    """Cuts the language's text into words and signs. In an unspaced run it takes the longest headwords."""

    def __init__(self, headwords: Iterable[str]) -> None:
        self._listed = {run for headword in headwords for run in _RUN.findall(headword)}

    def __call__(self, text: str) -> list[str]:
        if not self._listed:
            return split(text)
        parts = enumerate(_RUN.split(text))
        return [word for at, part in parts for word in (self._cut(part) if at % 2 else split(part))]

    def _cut(self, run: str) -> Iterator[str]:
        done = start = 0
        while start < len(run):
            ends = range(min(len(run), start + LONGEST), start, -1)
            if end := next((e for e in ends if run[start:e] in self._listed and not _MARK.match(run, e)), 0):
                yield from split(run[done:start])
                yield run[start:end]
                done = end
            start = end or start + 1
        yield from split(run[done:])


def closed(text: str) -> str:
    """Without the spaces between letters of such scripts."""
    return _BETWEEN.sub("", text)


def lacks_spaces(texts: Iterable[str], splitter: Splitter) -> bool:
    """Some languages put spaces between words in a script whose main language does not."""
    runs = [run for text in texts for run in _RUN.findall(text)]
    return sum(len(splitter(run)) for run in runs) > 2 * len(runs)
