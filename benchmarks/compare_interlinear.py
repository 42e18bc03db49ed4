"""Compare an interlinear text with its export. Nothing here comes from Kusanya's readers or writers."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import zip_longest
from pathlib import Path

TIMES = ("ELANBegin", "ELANEnd")
HEADINGS = ("id", "name", "title", "ELANMediaURL")
WORDS, MORPHEMES = ("mot", "tx", "t"), ("mb", "m")
GLOSSES = re.compile(r"g.?|ps?")
NOTHING = re.compile(r"|\?\?\?|\*.*")
"""Toolbox writes *word and *** where it has no analysis."""

Record = list[tuple[str, str]]


def toolbox(source: Path, exported: Path, encoding: str = "") -> list[str]:
    """What `exported` lacks in the same sentence and marker, or has in another order or column."""
    ours, theirs = _fields(source, encoding), _fields(exported, "")
    found = [
        f"\\{marker} {value} is missing" for marker, value in (_headings(ours) - _headings(theirs)).elements()
    ]
    records, others = _records(ours, "ref"), _records(theirs, "ref")
    if len(records) != len(others):
        return [*found, f"there are {len(others)} records, not {len(records)}"]
    for number, (record, other) in enumerate(zip(records, others, strict=True), 1):
        place = f"record {number}"
        mine, yours = _tiers(record), _tiers(other)
        for marker, tokens in mine.items():
            if marker not in yours:
                found.append(f"{place}: \\{marker} is missing")
            elif not _within(tokens, yours[marker]):
                lost = " ".join((Counter(tokens) - Counter(yours[marker])).elements())
                found.append(f"{place}: \\{marker} " + (f"lacks {lost}" if lost else "is in another order"))
        placed = _placed(other, ("utf-8",))
        found += [
            f"{place}: {lower} is no longer under {upper}"
            for upper, lower in (_placed(record, ("utf-8", "utf-32-le")) - placed).elements()
        ]
    return found


def backslash(source: Path, exported: Path) -> list[str]:
    """The lines of `source` that `exported` does not have, token for token, in the same sentence."""
    found = []
    sentences = (_records(_fields(path, ""), "t") for path in (source, exported))
    for number, (record, other) in enumerate(zip_longest(*sentences, fillvalue=[]), 1):
        mine, yours = (Counter((m, " ".join(_nfc(v).split())) for m, v in r if v) for r in (record, other))
        found += [f"sentence {number}: \\{marker} {value} is missing" for marker, value in mine - yours]
        if not record:
            found.append(f"sentence {number} is not in the source")
    return found


def _within(tokens: list[str], others: list[str]) -> bool:
    rest = iter(others)
    return all(token in rest for token in tokens)


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _fields(path: Path, encoding: str) -> Record:
    fields: Record = []
    for line in re.split(r"\r\n|\r|\n", path.read_bytes().decode(encoding or "utf-8").lstrip("\ufeff")):
        if found := re.fullmatch(r"\s*\\(\S+)\s?(.*)", line):
            fields.append((found[1], found[2].rstrip()))
        elif line.strip() and fields:
            fields[-1] = (fields[-1][0], f"{fields[-1][1]} {line.strip()}")
    return [field for field in fields if not field[0].startswith("_")]


def _headings(fields: Record) -> Counter[tuple[str, str]]:
    return Counter((marker, _nfc(value.strip())) for marker, value in fields if marker in HEADINGS and value)


def _records(fields: Record, opener: str) -> list[Record]:
    """The headings and the sentences that hold anything. The first sentence of a text can lack its opener."""
    records: list[Record] = [[]]
    numbered = False
    for marker, value in fields:
        if marker in (opener, "id") or (marker in WORDS and not numbered):
            records.append([])
            numbered = marker != "id"
        if marker not in HEADINGS:
            records[-1].append((marker, value))
    return [record for record in records if any(value for marker, value in record if marker != "ref")]


def _tiers(record: Record) -> dict[str, list[str]]:
    """Each marker's tokens over all its lines. Where a hyphen stands is only layout."""
    tiers: dict[str, list[str]] = defaultdict(list)
    for marker, value in record:
        if marker in TIMES and re.fullmatch(r"\s*(\d+:)*\d+(\.\d+)?", value):
            seconds = sum(float(part) * 60**n for n, part in enumerate(reversed(value.split(":"))))
            tiers[marker].append(f"{seconds:.3f}")
        else:
            tiers[marker] += _tokens(value)
    return tiers


def _tokens(value: str) -> list[str]:
    return [token for token in re.split(r"[-=~\s]+", _nfc(value)) if not NOTHING.fullmatch(token)]


def _placed(record: Record, encodings: tuple[str, ...]) -> Counter[tuple[str, str]]:
    """Each word with its first morpheme, and each morpheme with its glosses, where columns leave no doubt."""
    pairs: Counter[tuple[str, str]] = Counter()
    words = morphemes = ""
    for marker, value in record:
        if marker in WORDS:
            words, morphemes = value, ""
        elif marker in MORPHEMES:
            morphemes = value
            pairs.update(_columns(words, value, marker, encodings))
        elif GLOSSES.fullmatch(marker) and morphemes:
            pairs.update(_columns(morphemes, value, marker, encodings))
    return pairs


def _columns(upper: str, lower: str, marker: str, encodings: tuple[str, ...]) -> list[tuple[str, str]]:
    for encoding in encodings:
        above, below = (
            {
                len(line[: found.start()].encode(encoding)): _tokens(found[0])
                for found in re.finditer(r"\S+", line)
            }
            for line in (upper, lower)
        )
        if above.keys() <= below.keys():
            return [(top[0], f"\\{marker} {below[at][0]}") for at, top in above.items() if top and below[at]]
    return []
