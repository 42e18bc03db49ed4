"""The proposed meaning of each marker, with the file's own declarations and the user's choices on top."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from lexicon.formats.items import Options
from lexicon.formats.table import quote
from lexicon.formats.toolbox import guessing, suffixes
from lexicon.formats.toolbox.lines import DECLARATION, RECORD_DECLARATION, Scan, scan
from lexicon.formats.toolbox.markers import COPY, STAMP, Known, look_up, usual_side
from lexicon.formats.toolbox.targets import MEANINGS, TARGETS, Rule
from workbench.errors import Refusal
from workbench.writing import tags

__all__ = ["TARGETS", "Marker", "Plan", "plan", "propose"]

SAMPLE_LENGTH = 80


@dataclass(frozen=True)
class Marker:
    marker: str
    count: int
    """How many values it has."""
    sample: str
    target: str
    lang: str


@dataclass
class Plan:
    record: str
    """The marker that starts a record."""
    rules: dict[str, Rule]
    values: guessing.Values
    assumed: list[str]
    """The markers in use whose language the file does not settle."""


def propose(text: str, options: Options, chosen: Mapping[str, str] = {}) -> list[Marker]:
    """The file's markers in the order of first use. `chosen` has "target" or "target:lang" by marker."""
    found = plan(scan(text), options, chosen)
    markers = []
    for marker, rule in found.rules.items():
        texts = [value for value in found.values[marker] if value]
        sample = texts[len(texts) // 2][:SAMPLE_LENGTH] if texts else ""
        markers.append(Marker(marker, len(texts), sample, rule.target, rule.lang))
    return markers


def plan(file: Scan, options: Options, chosen: Mapping[str, str] = {}) -> Plan:
    values: guessing.Values = defaultdict(list)
    for marker, value in file.lines:
        if marker not in (STAMP, COPY):
            values[marker].append(value)
    stated = _stated(file, chosen)
    if not values:
        return Plan("", {}, {}, [])
    known = guessing.by_name_and_value(values)
    targets = {marker: meaning.target for marker, meaning in known.items()}
    targets |= {marker: words[0] for marker, words in stated.items()}
    headword = guessing.headword_marker(values, targets)
    if targets.get(headword) != "citation":
        targets[headword] = "lexeme"
    record = dict(file.settings).get(RECORD_DECLARATION, "")
    if record not in values:
        record = guessing.record_marker(values, targets, headword)
    if targets.get(record) not in ("lexeme", "citation", "id"):
        targets[record] = "id" if record not in targets else "entry-other"
    targets |= guessing.by_place(file.lines, targets, record)

    own = _vernacular_suffixes(known, options)
    found = Plan(record, {}, dict(values), [])
    for marker, texts in values.items():
        words = stated.get(marker, [])
        target = targets.get(marker, "other") if marker in (headword, record) or not words else words[0]
        meaning = _as_target(known.get(marker), target)
        rule = Rule(target, _language(marker, meaning, own, options), meaning.type)
        if MEANINGS[target].field == "other":
            rule = rule._replace(type=marker)
        found.rules[marker] = rule = Rule(target, *words[1:], *rule[max(len(words), 1) :])
        doubt = len(words) < 2 and meaning.side in ("g", "n", "r") and not look_up(marker)[1]
        unknown = rule.lang.startswith(suffixes.UNKNOWN) and meaning.side not in ("u", "")
        if (doubt or unknown) and any(texts):
            found.assumed.append(marker)
    return found


def _stated(file: Scan, chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """The target, and the language and type where given, of each marker that is declared or chosen."""
    stated = {}
    for setting, value in file.settings:
        marker, _, meaning = value.partition(" ")
        words = meaning.split(":", 2)
        if setting == DECLARATION and words[0] in TARGETS:
            stated[marker] = words
    for given, meaning in chosen.items():
        marker = given.strip().removeprefix("\\")
        target, *rest = [word.strip() for word in meaning.strip().removesuffix(":").split(":", 2)]
        target = target.lower().replace(" ", "-").replace("_", "-")
        if target not in TARGETS:
            raise Refusal(f"\\{marker} cannot be read as {quote(target)}: use one of {', '.join(TARGETS)}.")
        if rest and rest[0] and not rest[0].startswith(suffixes.UNKNOWN):
            rest[0] = tags.clean(rest[0])
        declared = stated.get(marker, [""])
        stated[marker] = [target, *rest, *(declared[len(rest) + 1 :] if declared[0] == target else ())]
    return stated


def _as_target(known: Known | None, target: str) -> Known:
    """A marker's usual meaning, with as much of its language and type as suits another target."""
    side = usual_side(target)
    if known is None:
        return Known(target, "g" if side == "e" else side)
    if MEANINGS[known.target].field == MEANINGS[target].field:
        return known
    glossing = ("e", "n", "r", "g")
    return Known(target, known.side if side in glossing and known.side in (*glossing, "v") else side)


def _vernacular_suffixes(known: dict[str, Known], options: Options) -> dict[str, str]:
    """The writing system of each suffix on a headword or an example, the headwords' first."""
    found = [
        suffix
        for target in ("lexeme", "citation", "subentry", "example", "variant", "pronunciation")
        for marker, meaning in known.items()
        if meaning.target == target and (suffix := look_up(marker)[1])
    ]
    return {suffix: suffixes.of_vernacular(suffix, suffix == found[0], options) for suffix in found}


def _language(marker: str, meaning: Known, own: dict[str, str], options: Options) -> str:
    suffix = look_up(marker)[1]
    if not suffix or not meaning.side:
        return suffixes.of_side(meaning.side, options)
    tag = suffixes.of_suffix(suffix, options)
    if suffix in own and (meaning.side == "v" or tag not in ("en", *options.gloss_languages)):
        return own[suffix]
    return tag
