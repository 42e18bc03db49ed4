"""Compare a Toolbox file with its export. Nothing here comes from Kusanya's reader or writer."""

import unicodedata
from collections import Counter, defaultdict

HEADWORDS = ("lx", "lex")
FILE_LEVEL = ("_sh", "_DateStampHasFourDigitYear", "_marker", "_record")
RECORD_LEVEL = ("dt",)
MEANINGS = ("ge", "gn", "de", "dn", "xv", "ex")

Value = tuple[str, int, str, str]
"""Subentry, sense, marker and text."""


def differences(source: str, export: str) -> list[str]:
    """The values of `source` that `export` lacks in the same record, subentry and sense."""
    ours, theirs = _fields(source), _fields(export)
    markers = [marker for marker, _ in ours]
    start = next((marker for marker in markers if marker in HEADWORDS), markers[0] if markers else "")
    candidates = _records(theirs, start)
    found = []
    for headword, records in _records(ours, start).items():
        others = candidates.get(headword, [])
        # Homographs can come in any order: the pairs that differ least are taken first.
        pairs = sorted(
            ((record - other).total(), (other - record).total(), mine, yours)
            for mine, record in enumerate(records)
            for yours, other in enumerate(others)
        )
        matches: dict[int, int] = {}
        for _, _, mine, yours in pairs:
            if mine not in matches and yours not in matches.values():
                matches[mine] = yours
        for mine, record in enumerate(records):
            if mine not in matches:
                found.append(f"{headword}: the record is missing")
                continue
            other = others[matches[mine]]
            elsewhere = {value[2:] for value in other - record}
            for subentry, sense, marker, text in (record - other).elements():
                fate = "moved from" if (marker, text) in elsewhere else "is missing from"
                place = f"{subentry or headword}, sense {sense}"
                found.append(f"{headword}: \\{marker} {text} {fate} {place}")
    return found


def _fields(text: str) -> list[tuple[str, str]]:
    fields: list[list[str]] = []
    for line in unicodedata.normalize("NFC", text).lstrip("\ufeff").replace("\r", "\n").split("\n"):
        words = line.split()
        if words and words[0].startswith("\\") and len(words[0]) > 1:
            fields.append(words)
        elif fields:
            fields[-1] += words
    return [(words[0][1:], " ".join(words[1:])) for words in fields if words[0][1:] not in FILE_LEVEL]


def _records(fields: list[tuple[str, str]], start: str) -> dict[str, list[Counter[Value]]]:
    starts = [index for index, (marker, _) in enumerate(fields) if marker == start]
    records = defaultdict(list)
    for first, end in zip(starts, [*starts[1:], len(fields)], strict=False):
        records[fields[first][1]].append(_values(fields[first:end]))
    return records


def _values(record: list[tuple[str, str]]) -> Counter[Value]:
    """A sense starts at a second \\sn, or at a \\ps or \\sn that follows a meaning."""
    values: Counter[Value] = Counter()
    subentry, sense = "", 1
    seen: set[str] = set()
    for index, (marker, text) in enumerate(record):
        stem = marker.split("_")[0]
        following = record[index + 1][0] if index + 1 < len(record) else ""
        if marker == "se":
            subentry, sense, seen = text or "an unnamed subentry", 1, set()
        elif (marker == "sn" and seen & {"sn", "meaning"}) or (
            stem == "ps" and "meaning" in seen and (marker in seen or following == "sn")
        ):
            sense, seen = sense + 1, set()
        seen.add("meaning" if text and (stem in MEANINGS or stem in ("g", "d")) else marker)
        if text:
            values[("", 1, marker, text) if marker in RECORD_LEVEL else (subentry, sense, marker, text)] += 1
    return values
