"""One edit that can be made to many entries: where it applies, and what it does to their fields."""

from collections.abc import Iterator, Set
from math import prod
from typing import Literal

import msgspec
import regex
from msgspec.structs import replace

from lexicon.documents.checks import clean_field
from lexicon.documents.parts import Field, Part
from lexicon.documents.provenance import redact, sources
from lexicon.documents.reading import headword
from lexicon.documents.vocabulary import FIELDS, KINDS, MEDIA, TYPED
from workbench.errors import Refusal

HEADWORD = "headword"
PATTERN_SECONDS = 1
MAX_REPEATS = 100_000
COUNTED_REPEAT = regex.compile(r"(?<!\\[xuUNpP])\{(\d+)")


class Unfit(Exception):
    """The edit would spoil this entry. The message says how, and holds none of its text."""


class Spot(msgspec.Struct):
    """A field of one kind of part. With no `lang` or `type`, it is that field in any."""

    kind: str
    name: str
    lang: str = ""
    type: str = ""

    def holds(self, field: Field) -> bool:
        return (
            field.name in (("lexeme", "citation") if self.name == HEADWORD else (self.name,))
            and self.lang.lower() in ("", field.lang.lower())
            and self.type.casefold() in ("", field.type.casefold())
        )

    def __str__(self) -> str:
        name = "Headword" if self.name == HEADWORD else FIELDS[self.name].label
        notes = filter(None, [KINDS[self.kind].label.lower(), self.type, self.lang])
        return f"{name} ({', '.join(notes)})"


class Condition(msgspec.Struct):
    spot: Spot
    test: Literal["contains", "equals", "empty"]
    text: str = ""
    ignore_case: bool = False

    def parts(self, entry: Part, allowed: Set[int]) -> list[Part]:
        """The parts that meet it."""
        return [
            part for part in _parts(entry, self.spot, allowed) if self._met(_fields(part, self.spot, allowed))
        ]

    def _met(self, fields: list[Field]) -> bool:
        if self.test == "empty":
            return not fields
        wanted, *texts = (
            text.casefold() if self.ignore_case else text for text in (self.text, *(f.text for f in fields))
        )
        return wanted in texts if self.test == "equals" else any(wanted in text for text in texts)


class Rewrite(msgspec.Struct):
    action: Literal["replace", "set", "add", "clear"]
    spot: Spot
    text: str = ""
    find: str = ""
    is_pattern: bool = False
    ignore_case: bool = False


def _fields(part: Part, spot: Spot, allowed: Set[int]) -> list[Field]:
    return [field for field in part.fields if spot.holds(field) and not allowed.isdisjoint(field.sources)]


def _parts(within: Part, spot: Spot, allowed: Set[int]) -> Iterator[Part]:
    for part in within.walk():
        if part.kind == spot.kind and not (
            allowed.isdisjoint(part.sources) and allowed.isdisjoint(sources(part))
        ):
            yield part


class Rewriter:
    """Makes a rewrite in what `allowed` sources gave. New fields are credited to `source`."""

    def __init__(self, rewrite: Rewrite, condition: Condition | None, allowed: Set[int], source: int) -> None:
        self.rewrite, self.condition, self.allowed, self.source = rewrite, condition, allowed, source
        spot = rewrite.spot
        if rewrite.action != "clear" and spot.name in (*MEDIA, "relation"):
            raise Refusal("Recordings, pictures and relations can be cleared in bulk, but not changed.")
        if rewrite.action == "replace":
            self.pattern = _compiled(rewrite)
        elif rewrite.action != "clear":
            self.value = _value(spot, rewrite.text)

    def apply(self, entry: Part) -> bool:
        """Change the entry in place, and say whether it changed. After `Unfit`, do not store it."""
        named, changed = self._named(entry), []
        for part in self._targets(entry):
            if (fields := self._rewritten(part)) != part.fields:
                part.fields = fields
                changed.append(part)
        if changed and named and not self._named(entry):
            raise Unfit("An entry needs a headword.")
        # An empty sense stays, since it has a number and relations can point at it.
        emptied = {id(p) for p in changed if p.kind != "sense" and not (p.fields or p.parts or p.details)}
        for part in entry.walk() if emptied else ():
            part.parts = [inner for inner in part.parts if id(inner) not in emptied]
        return bool(changed)

    def _named(self, entry: Part) -> bool:
        return bool(headword(redact(replace(entry, parts=[]), self.allowed)).text)

    def _targets(self, entry: Part) -> list[Part]:
        """A condition on senses narrows the edit to those senses, and to their examples."""
        spot, condition = self.rewrite.spot, self.condition
        scope = condition.parts(entry, self.allowed) if condition else [entry]
        if not scope:
            return []
        if condition and condition.spot.kind == spot.kind:
            return scope
        if not (condition and spot.kind in KINDS[condition.spot.kind].parts):
            scope = [entry]
        found = {id(part): part for within in scope for part in _parts(within, spot, self.allowed)}
        if not found and spot.kind == "sense" and self.rewrite.action in ("set", "add"):
            scope[0].parts.append(Part("sense", sources=[self.source]))
            return scope[0].parts[-1:]
        return list(found.values())

    def _rewritten(self, part: Part) -> list[Field]:
        action, held = self.rewrite.action, _fields(part, self.rewrite.spot, self.allowed)
        if action == "replace":
            return _retyped(part, {id(field): self._replaced(field) for field in held})
        if action == "clear":
            return _retyped(part, {id(field): "" for field in held})
        held = [field for field in held if field.type.casefold() == self.value.type.casefold()]
        same = [field for field in held if field.text == self.value.text]
        if not held or (action == "add" and not same and FIELDS[self.value.name].repeats):
            return [*part.fields, replace(self.value, sources=[self.source])]
        if action == "add":
            return part.fields
        return _retyped(part, {id(field): "" for field in held} | {id((same or held)[0]): self.value.text})

    def _replaced(self, field: Field) -> str:
        template = self.rewrite.text if self.rewrite.is_pattern else self.rewrite.text.replace("\\", "\\\\")
        try:
            text = self.pattern.sub(template, field.text, timeout=PATTERN_SECONDS)
        except (TimeoutError, MemoryError):
            raise Refusal("That regular expression takes too long: make it simpler.") from None
        except (regex.error, IndexError, ValueError) as error:
            raise Refusal(f"The replacement does not fit the regular expression: {error}.") from None
        if text == field.text:
            return text
        try:
            return clean_field(replace(field, text=text)).text
        except Refusal:
            raise Unfit("The new text would be too long for its field, or not of its kind.") from None


def _retyped(part: Part, texts: dict[int, str]) -> list[Field]:
    """The part's fields with new texts, by their identity. One whose new text is empty goes."""
    return [
        replace(field, text=texts[id(field)]) if id(field) in texts else field
        for field in part.fields
        if texts.get(id(field)) != ""
    ]


def _value(spot: Spot, text: str) -> Field:
    if spot.name == HEADWORD:
        raise Refusal("Choose the lexeme form or the citation form to set.")
    if FIELDS[spot.name].language and not spot.lang:
        raise Refusal("Choose the language of the new value.")
    value = clean_field(Field(spot.name, text, spot.lang, spot.type if spot.name in TYPED else ""))
    if not value.text:
        raise Refusal("Type the new value, or choose to clear the field.")
    return value


def _compiled(rewrite: Rewrite) -> regex.Pattern[str]:
    if not rewrite.find:
        raise Refusal("Type the text to find.")
    pattern = rewrite.find if rewrite.is_pattern else regex.escape(rewrite.find)
    # Compiling unrolls counted repeats, and has no timeout.
    counts = COUNTED_REPEAT.findall("".join(pattern.split())) if rewrite.is_pattern else []
    if prod(int(count) or 1 for count in counts) > MAX_REPEATS:
        raise Refusal("That regular expression repeats too much: make its counts smaller.")
    try:
        return regex.compile(pattern, regex.IGNORECASE if rewrite.ignore_case else 0)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        raise Refusal(f"That is not a regular expression: {error}.") from None
