"""Three-way merging. It serves two people editing at once, a file that comes back changed, and undoing."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal

import msgspec

from lexicon.documents.aligning import complete_ids
from lexicon.documents.parts import Field, Key, Part, copy
from lexicon.documents.vocabulary import FIELDS


class Conflict(msgspec.Struct, omit_defaults=True):
    """One change of theirs that the merge left out. `settle` makes it."""

    kind: Literal["clash", "deletion"]
    part: str
    """The id of the part that it changes."""
    drop: list[Field] = []
    add: list[Field] = []
    drop_part: str = ""
    add_part: Part | None = None


def merge(
    base: Part, ours: Part, theirs: Part, *, ask_to_delete: bool = False, ask_to_change: bool = False
) -> tuple[Part, list[Conflict]]:
    """Ours, with all that theirs changed since `base`. Where both changed one value, ours stands.

    Parts are matched by id. With `ask_to_delete`, what theirs removed stays too, as a conflict;
    with `ask_to_change`, what it added or replaced is left as a conflict as well.
    """
    merged, theirs = copy(ours), copy(theirs)
    merger = _Merger(ask_to_delete, ask_to_change, {part.id for part in theirs.walk()})
    merger.part(base, merged, theirs)
    complete_ids(merged)
    return merged, merger.conflicts


def settle(entry: Part, conflict: Conflict) -> None:
    """Take their side. Whatever has gone from the entry since is passed over."""
    if (part := next((part for part in entry.walk() if part.id == conflict.part), None)) is None:
        return
    present = {(field.key, field.text) for field in part.fields}
    _replace(part, conflict.drop, [field for field in conflict.add if (field.key, field.text) not in present])
    part.parts = [inner for inner in part.parts if inner.id != conflict.drop_part]
    if conflict.add_part and conflict.add_part.id not in {inner.id for inner in entry.walk()}:
        part.parts.append(conflict.add_part)


def _replace(part: Part, drop: Iterable[Field], add: Iterable[Field]) -> None:
    """New fields take the places of dropped ones, or else follow the last of their name."""
    adding = list(add)
    for dropped in drop:
        for index, field in enumerate(part.fields):
            if (field.key, field.text) == (dropped.key, dropped.text):
                part.fields[index : index + 1] = [adding.pop(0)] if adding else []
                break
    for field in adding:
        kin = [index for index, other in enumerate(part.fields) if other.name == field.name]
        part.fields.insert(kin[-1] + 1 if kin else len(part.fields), field)


def _by_key(part: Part) -> dict[Key, list[Field]]:
    groups = defaultdict(list)
    for field in part.fields:
        groups[field.key].append(field)
    return groups


def _placed(part: Part) -> set[tuple[str, Key, str]]:
    return {(inner.id, field.key, field.text) for inner in part.walk() for field in inner.fields}


def _without(fields: list[Field], others: list[Field]) -> list[Field]:
    """The fields left when each of the others has cancelled one of the same text."""
    unmatched, left = Counter(field.text for field in others), []
    for field in fields:
        if unmatched[field.text]:
            unmatched[field.text] -= 1
        else:
            left.append(field)
    return left


def _take_changed(base: object, ours: object, theirs: object, *attributes: str) -> None:
    for name in attributes:
        if (value := getattr(theirs, name)) != getattr(base, name):
            mine = getattr(ours, name)
            # Each format keeps its own notes, and one's file says nothing of another's.
            setattr(ours, name, mine | value if isinstance(mine, dict) and isinstance(value, dict) else value)


class _Merger:
    def __init__(self, ask_to_delete: bool, ask_to_change: bool, their_ids: set[str]) -> None:
        self.ask_to_delete, self.ask_to_change, self.their_ids = ask_to_delete, ask_to_change, their_ids
        self.conflicts: list[Conflict] = []

    def part(self, base: Part, ours: Part, theirs: Part) -> None:
        _take_changed(base, ours, theirs, "kept", "details")
        old, mine, new = _by_key(base), _by_key(ours), _by_key(theirs)
        # A value that only changed its language or field is not deleted.
        moved = {field.text for key, fields in new.items() for field in _without(fields, old[key])}
        for key in list(new | old):
            self.fields(ours, old[key], mine[key], new[key], moved)
        self.parts(base, ours, theirs)

    def fields(
        self, part: Part, base: list[Field], ours: list[Field], theirs: list[Field], moved: set[str]
    ) -> None:
        for mine in ours:
            if same := next((field for field in theirs if field.text == mine.text), None):
                old = next((field for field in base if field.text == mine.text), None)
                _take_changed(old or Field("", ""), mine, same, "ref", "file", "kept", "details")
                if old is None:
                    mine.sources = sorted({*mine.sources, *same.sources})
        they_added, they_removed = _without(theirs, base), _without(base, theirs)
        we_added, we_removed = _without(ours, base), _without(base, ours)
        add, drop = _without(they_added, we_added), _without(they_removed, we_removed)
        only_ours = _without(we_added, they_added)
        if not they_added and not they_removed:
            return
        both_replaced = len(drop) < len(they_removed) and (add or only_ours)
        if both_replaced or (add and only_ours and not FIELDS[add[0].name].repeats):
            self.conflicts.append(Conflict("clash", part.id, drop=drop + only_ours, add=add))
            return
        if add and self.ask_to_change:
            self.conflicts.append(Conflict("clash", part.id, drop=drop, add=add))
            return
        if self.ask_to_delete and (deleted := [f for f in drop[len(add) :] if f.text not in moved]):
            self.conflicts.append(Conflict("deletion", part.id, drop=deleted))
            drop = _without(drop, deleted)
        _replace(part, drop, add)

    def parts(self, base: Part, ours: Part, theirs: Part) -> None:
        old, mine, new = ({part.id: part for part in side.parts} for side in (base, ours, theirs))
        for id_, part in new.items():
            if id_ in mine:
                self.part(old.get(id_) or Part(part.kind), mine[id_], part)
            elif id_ not in old and not self.ask_to_change:
                mine[id_] = part
            elif id_ not in old or _placed(part) != _placed(old[id_]):
                self.conflicts.append(Conflict("clash", ours.id, add_part=part))
        for id_ in [id_ for id_ in old if id_ in mine and id_ not in new]:
            if _placed(mine[id_]) - _placed(old[id_]):
                self.conflicts.append(Conflict("clash", ours.id, drop_part=id_))
            elif self.ask_to_delete and id_ not in self.their_ids:
                self.conflicts.append(Conflict("deletion", ours.id, drop_part=id_))
            else:
                del mine[id_]
        # Their order, unless we changed the order or they have nothing in common with ours to go by.
        shared = [part.id for part in ours.parts if part.id in old]
        if shared and shared == [id_ for id_ in old if id_ in shared]:
            places = iter([id_ for id_ in new if id_ in mine])
            ours.parts = [mine[next(places) if id_ in new else id_] for id_ in mine]
        else:
            ours.parts = list(mine.values())
