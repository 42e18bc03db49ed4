"""Toolbox and Shoebox dictionaries, in MDF or with markers of their own."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from lexicon.documents.parts import Part
from lexicon.documents.vocabulary import MAX_FIELDS, MAX_TEXT
from lexicon.formats.checks import field_fault, is_blank
from lexicon.formats.decoding import first_lines
from lexicon.formats.entries import Contents, Incoming
from lexicon.formats.items import Options, Skip
from lexicon.formats.toolbox.building import Builder
from lexicon.formats.toolbox.layout import FORMAT
from lexicon.formats.toolbox.lines import DECLARATION, MARKER, RECORD_DECLARATION, Line, Scan, scan
from lexicon.formats.toolbox.mapping import Plan, plan
from lexicon.formats.toolbox.markers import STAMP, look_up
from lexicon.formats.toolbox.suffixes import UNKNOWN
from workbench.errors import Refusal

_TEXT_TIERS = {"tx", "t", "txt", "text", "trs"}
_ANALYSIS_TIERS = {"mb", "m", "mr", "mph", "morph", "ft", "f"}


def is_toolbox(text: str) -> bool:
    """Whether the text starts with a marked line, or has many near its start."""
    lines = [line for line in first_lines(text, 200) if line.strip()]
    marked = [bool(MARKER.match("\n" + line)) for line in lines]
    return any(marked) and (
        lines[0].startswith("\\_sh") or sum(marked) > len(lines) / (5 if marked[0] else 2)
    )


def read(text: str, name: str, options: Options, chosen: Mapping[str, str] = {}) -> Contents:
    file = scan(text)
    found = plan(file, options, chosen)
    if not found.record:
        raise Refusal(
            f"{name} has no Toolbox records: choose the dictionary's own file, with lines like \\lx."
        )
    if _is_interlinear(found) and not any(target.startswith("lexeme") for target in chosen.values()):
        raise Refusal(
            f"{name} holds interlinear texts, not a dictionary: choose the Toolbox project's lexicon file."
        )
    starts = [index for index, (marker, _) in enumerate(file.lines) if marker == found.record]
    contents = Contents(FORMAT, header=_header(file, found, starts[0]))
    builder = Builder(found.rules)
    damaged = "\x00" in text
    for start, end in pairwise([*starts, len(file.lines)]):
        record, place = file.lines[start:end], f"line {file.numbers[start]}"
        if fault := _fault(record, damaged):
            contents.skipped.append(Skip(place, fault))
            continue
        entry = builder.build(record)
        headword = entry.text("lexeme") or entry.text("citation")
        if fault := "it has no headword" if is_blank(headword) else field_fault("lexeme", headword):
            contents.skipped.append(Skip(place, fault))
        else:
            contents.entries.append(Incoming(place, entry, stamp=dict(record).get(STAMP, "")))
    _give_keys(contents.entries, {rule.type for rule in found.rules.values() if rule.target == "id"})
    contents.notes = _language_notes(found)
    if starts[0] or file.title:
        contents.notes.append(
            f"What stands before the first \\{found.record}, on line {file.numbers[starts[0]]}, is in no "
            "entry: it is kept as the file's heading."
        )
    contents.notes += [
        f"The file has no marker \\{marker}, so the choice for it was not used."
        for given in chosen
        if (marker := given.strip().removeprefix("\\")) not in found.rules
    ]
    return contents


def _is_interlinear(found: Plan) -> bool:
    """Whether a tier of running text comes before any headword, and is analysed or translated."""
    for marker in found.rules:
        known = look_up(marker)[0]
        if known and known.target == "lexeme":
            return False
        if marker in _TEXT_TIERS:
            return not _ANALYSIS_TIERS.isdisjoint(found.rules)
    return False


def _header(file: Scan, found: Plan, start: int) -> dict[str, object]:
    settings = {line[0]: line for line in reversed(file.settings)}
    own = [line for marker, line in settings.items() if marker not in (DECLARATION, RECORD_DECLARATION)]
    heading = [*sorted(own, key=lambda line: line[0] != "_sh"), *file.lines[:start]]
    return {
        "record": found.record,
        "markers": [[marker, *rule] for marker, rule in found.rules.items()],
        "title": file.title.replace("\x00", ""),
        "lines": [[piece.replace("\x00", "") for piece in line] for line in heading],
    }


def _fault(record: list[Line], damaged: bool) -> str:
    if len(record) > MAX_FIELDS:
        return f"it has {len(record):,} fields, and the limit is {MAX_FIELDS:,}"
    for marker, value in record:
        if len(value) > MAX_TEXT:
            return f"its \\{marker} has {len(value):,} characters, and the limit is {MAX_TEXT:,}"
        if damaged and "\x00" in marker + value:
            return "it holds a NUL character, a sign of a damaged file"
    return ""


def _give_keys(entries: list[Incoming], markers: set[str]) -> None:
    def key(entry: Part) -> str:
        return next((field.text for field in entry.named("other") if field.type in markers), "")

    keys = [key(incoming.entry) for incoming in entries] if markers else []
    uses = Counter(keys)
    for incoming, found in zip(entries, keys, strict=False):
        incoming.key = found if uses[found] == 1 else ""


def _language_notes(found: Plan) -> list[str]:
    by_language = defaultdict(list)
    for marker in found.assumed:
        by_language[found.rules[marker].lang].append(marker)
    notes = []
    for lang, markers in by_language.items():
        outcome = f"it is left undetermined ({lang})" if lang.startswith(UNKNOWN) else f"{lang} is assumed"
        listed = ", ".join("\\" + marker for marker in markers)
        notes.append(
            f"The file does not name the language of {listed}, so {outcome}: to set it, choose it on the "
            f"import page or give, for example, --marker {markers[0]}={found.rules[markers[0]].target}:fr."
        )
    return notes
