"""The places for a part's lines, and where a new one goes among them."""

from collections.abc import Mapping

from lexicon.formats.toolbox.layout import CHILD, EMPTY, MARKED, RESUME, VALUE, Slot, short
from lexicon.formats.toolbox.targets import HEADS, MEANINGS, Rule

_SENSE, _SUBENTRY = CHILD + short("sense"), CHILD + short("subentry")

# Targets, names of fields, and kinds of parts, in MDF's order as far as it cannot be misread.
_ORDER = (
    *("sense-number", "example-reference", "lexeme", "homograph", "citation", "form", "morph-type", "pos"),
    *("gloss", "reversal", "definition", "translation", "audio", "dialect", "other", "detail", ">exa"),
    *("relation", "relation-type", "domain", "picture", "note"),
    *(">pro", ">var", _SENSE, ">ety", _SUBENTRY, "date"),
)
_RANKS = {name: rank for rank, name in enumerate(_ORDER)}


class Slots:
    def __init__(self, slots: list[Slot], rules: Mapping[str, Rule], kind: str) -> None:
        self.all = slots
        self.rules = rules
        self.kind = kind

    def first(self, target: str) -> int | None:
        for index, slot in enumerate(self.all):
            if slot.sign in MARKED and self.rules[slot.name].target == target:
                return index
        return None

    def make_room(self, marker: str, count: int) -> None:
        """See that there are places for `count` values of a marker. An empty line's place comes first."""
        slot = Slot(VALUE, marker)
        if slot not in self.all and Slot(EMPTY, marker) in self.all:
            self.all[self.all.index(Slot(EMPTY, marker))] = slot
        self._extend(slot, count, (slot,))

    def make_room_for_parts(self, kind: str, count: int) -> None:
        slot = Slot(CHILD, short(kind))
        like = (slot, Slot(RESUME, slot.name))
        if kind == "sense" and self.kind in HEADS and 0 < self.all.count(slot) < count:
            # What follows the last sense stays with it, in case the linguist meant it so.
            end = max(index for index, other in enumerate(self.all) if other in like) + 1
            while end < len(self.all) and self._rank(self.all[end]) < _RANKS[_SUBENTRY]:
                end += 1
            self.all.insert(end, slot)
        self._extend(slot, count, like)

    def resumes(self, index: int) -> bool:
        """Whether the part at this place goes on at a later one."""
        for slot in self.all[index + 1 :]:
            if slot.sign in (CHILD, RESUME) and slot.name == self.all[index].name:
                return slot.sign == RESUME
        return False

    def insert(self, slot: Slot, count: int = 1) -> None:
        """After the last line that should precede it, and before any sense or subentry that would take it."""
        rank, place = self._rank(slot), 0
        for index, other in enumerate(self.all):
            theirs = self._rank(other)
            if theirs <= rank:
                place = index + 1
            elif other.sign + other.name in (_SENSE, _SUBENTRY):
                break
        self.all[place:place] = [slot] * count

    def _extend(self, slot: Slot, count: int, after: tuple[Slot, ...]) -> None:
        missing = count - self.all.count(slot)
        if missing <= 0:
            return
        if places := [index + 1 for index, other in enumerate(self.all) if other in after]:
            self.all[places[-1] : places[-1]] = [slot] * missing
        else:
            self.insert(slot, missing)

    def _rank(self, slot: Slot) -> int:
        if slot.sign not in MARKED:
            return _RANKS.get(CHILD + slot.name, len(_ORDER))
        target = self.rules[slot.name].target
        if slot.sign == EMPTY and target == "subentry" and self.kind in HEADS:
            return _RANKS[_SUBENTRY]
        if target == "example-note" and self.kind != "example":
            return _RANKS["other"]
        return _RANKS[target if target in _RANKS else MEANINGS[target].field]
