"""Bringing together two edits of one note, and showing what an edit changed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from rapidfuzz.distance import Indel

Edit = tuple[int, int, tuple[str, ...]]


class Merged(NamedTuple):
    values: dict[str, Any]
    clashes: list[str]
    """The columns that both changed in the same place. These hold `ours`."""


def merge(base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> Merged:
    """Column by column, for the columns of `ours`, and the body line by line."""
    merged = Merged(dict(ours), [])
    for column, mine in ours.items():
        was, other = base[column], theirs[column]
        if mine == was:
            merged.values[column] = other
        elif other not in (was, mine):
            if column == "body" and (text := _lines(was, mine, other)) is not None:
                merged.values[column] = text
            else:
                merged.clashes.append(column)
    return merged


def _lines(base: str, ours: str, theirs: str) -> str | None:
    lines = base.split("\n")
    merged: list[str] = []
    at, last = 0, -1
    for start, end, new in sorted({*_edits(lines, ours.split("\n")), *_edits(lines, theirs.split("\n"))}):
        if start < at or start == last:
            return None
        merged += [*lines[at:start], *new]
        at, last = end, start
    return "\n".join(merged + lines[at:])


def _edits(before: Sequence[str], after: Sequence[str]) -> Iterator[Edit]:
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield start, end, tuple(after[first:last])


def differences(before: str, after: str) -> Iterator[list[tuple[str, str]]]:
    """Each changed stretch of lines, as runs of words marked `equal`, `delete` or `insert`."""
    lines = before.split("\n") if before else []
    for start, end, new in _edits(lines, after.split("\n") if after else []):
        was, now = (_words("\n".join(side).strip()) for side in (lines[start:end], new))
        runs = [
            (step.tag, "".join(now[step.dest_start : step.dest_end] or was[step.src_start : step.src_end]))
            for step in Indel.opcodes(was, now)
        ]
        if runs:
            yield runs


def _words(text: str) -> list[str]:
    return re.findall(r"\s*\S+", text)
