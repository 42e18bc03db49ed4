"""What each marker of a file means, judged by its name, its values and its neighbours."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from lexicon.formats.toolbox.lines import Line
from lexicon.formats.toolbox.markers import Known, look_up
from lexicon.formats.toolbox.targets import MEANINGS, SMALL_PARTS

Values = dict[str, list[str]]
"""Each marker's values, empty ones too, in the order of first use."""

MOSTLY = 0.9
_SOUND = re.compile(r"(?i)\.(wav|mp3|ogg|opus|m4a|flac|aiff?|wma|webm)$")
_IMAGE = re.compile(r"(?i)\.(jpe?g|png|gif|bmp|tiff?|webp|svg|pcx)\b")
_DIGITS = re.compile(r"^[\d.]+$")
_NUMBER = re.compile(r"^\w{1,3}$")
# Of several markers for one of these, as \ps_Eng and \ps_Fre, the most used has the meaning.
_SINGLE = {"pos": "other", "domain": "other", "id": "entry-other", "subentry": "lexeme"}


def by_name_and_value(values: Values) -> dict[str, Known]:
    """The markers that are recognised."""
    found = {}
    for marker, texts in values.items():
        if known := _recognise(marker, [text for text in texts if text]):
            found[marker] = known
    for target, lesser in _SINGLE.items():
        rivals = [marker for marker, known in found.items() if known.target == target]
        rivals.sort(key=lambda marker: (values[marker].count("") - len(values[marker]), marker == "pn"))
        for marker in rivals[1:]:
            if target == "id" or marker == "pn" or look_up(marker)[1]:
                found[marker] = found[marker]._replace(target=lesser)
    # Words like \w and \word can head a record, but beside a headword's marker they are something else.
    lexemes = [marker for marker, known in found.items() if known.target == "lexeme"]
    main = min(lexemes, key=lambda marker: marker != "lx" and len(values[marker]) == 1, default="")
    for marker in lexemes:
        if marker not in (main, "lx") and not look_up(marker)[1]:
            del found[marker]
    return found


def _recognise(marker: str, texts: list[str]) -> Known | None:
    known, suffix = look_up(marker)
    if not texts:
        return known
    if known is None or known.target in ("other", "picture"):
        if _mostly(_SOUND, texts):
            return Known("recording")
        if _mostly(_IMAGE, texts):
            return Known("picture")
    match known:
        case Known(target="picture") if suffix:
            return Known("other")
        case Known(target="homograph" | "sense-number") if marker != "sn" and not _mostly(_NUMBER, texts):
            return None
        case Known(target="id") if len(set(texts)) < len(texts) * MOSTLY:
            return None
    return known


def _mostly(pattern: re.Pattern[str], texts: list[str]) -> bool:
    sample = texts[:200]
    return sum(bool(pattern.search(text)) for text in sample) > len(sample) / 2


def headword_marker(values: Values, targets: dict[str, str]) -> str:
    """The first lexeme's marker, or else the first of any sort that recurs and is no record number."""
    lexemes = [marker for marker in values if targets.get(marker) == "lexeme"]
    plain = [marker for marker in lexemes if not look_up(marker)[1]]
    words = [m for m in values if targets.get(m) != "id" and not _mostly(_DIGITS, values[m])]
    counts = {marker: len(values[marker]) for marker in plain or lexemes or words or values}
    most = max(counts.values())
    return next(marker for marker, count in counts.items() if count > most / 20 and count >= min(most, 2))


def record_marker(values: Values, targets: dict[str, str], headword: str) -> str:
    """The headword's marker, or one that stands before it in every record, such as a record number."""
    count = len(values[headword])
    first = next(marker for marker, texts in values.items() if len(texts) >= count * MOSTLY)
    numbering = targets.get(first, "id") == "id" and len(values[first]) * MOSTLY <= count
    return first if numbering else headword


def by_place(lines: list[Line], targets: dict[str, str], record: str) -> dict[str, str]:
    """Targets for the markers that have none, and for references that follow their examples."""
    homes = {marker: MEANINGS[target].home for marker, target in targets.items()}
    homes |= {marker: "entry" for marker, target in targets.items() if target in ("date", "subentry")}
    homes[record] = "entry"
    after: dict[str, Counter[str]] = defaultdict(Counter)
    records_with: dict[str, set[int]] = defaultdict(set)
    records, home = 0, "entry"
    for marker, value in lines:
        records += marker == record
        if not value:
            continue
        if marker in homes:
            home = homes[marker]
            records_with[home].add(records)
        else:
            after[marker][home] += 1
    found = {}
    for marker, counts in after.items():
        home, count = counts.most_common(1)[0]
        # To follow a part that every record has is no sign of belonging to it.
        telling = count > 2 and len(records_with[home]) < records * MOSTLY
        named = home == "example" and marker.startswith(("x", "ex"))
        if count >= counts.total() * MOSTLY and (
            home == "entry" or (home in SMALL_PARTS and (telling or named))
        ):
            found[marker] = f"{home}-other"
            homes[marker] = home
    for marker, target in targets.items():
        if target == "example-reference" and _follows_examples(marker, lines, homes, targets):
            found[marker] = "example-note"
    return found


def _follows_examples(marker: str, lines: list[Line], homes: dict[str, str], targets: dict[str, str]) -> bool:
    balance = 0
    for (first, _), (second, _) in pairwise(lines):
        if second == marker:
            balance += homes.get(first) == "example"
        if first == marker:
            balance -= targets.get(second) == "example"
    return balance > 0
