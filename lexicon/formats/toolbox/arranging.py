"""An entry into lines: in the order that it came in, with what is new where MDF would put it."""

from collections import defaultdict, deque
from enum import Enum, auto

from lexicon.documents.parts import Field, Part
from lexicon.formats.toolbox import layout
from lexicon.formats.toolbox.layout import CHILD, COUNTED, ECHO, EMPTY, KEPT, PAUSE, RESUME, VALUE, Slot
from lexicon.formats.toolbox.lines import Line, unwrap
from lexicon.formats.toolbox.markers import COPY
from lexicon.formats.toolbox.naming import Names
from lexicon.formats.toolbox.slots import Slots
from lexicon.formats.toolbox.targets import ASIDES, HEADS, SMALL_PARTS

Runs = list[list[Line]]
"""A part's lines, split where lines of other parts stand between them."""
Queues = dict[str, deque[list[Line]]]
"""The lines of a part's fields, by marker."""


class Order(Enum):
    """Each keeps less of the imported order than the one before, and leaves less to be misread."""

    IMPORTED = auto()
    NUMBERED = auto()
    STANDARD = auto()


class Arranger:
    def __init__(self, names: Names, order: Order) -> None:
        self.names = names
        self.order = order
        self.lead: list[str] = []
        """The parts of speech that a numbered sense would inherit here."""

    def runs(self, part: Part, number: str = "", alone: bool = True) -> Runs:
        """`number` is a sense's position, and `alone` says that no part of its kind stands beside it."""
        imported = layout.slots_of(part)
        fields = [field for field in part.fields if field.text.strip()]
        children = [child for child in part.parts if holds_text(child)]
        slots = Slots(self._usable(imported, part.kind), self.names.rules, part.kind)
        first = self._first_lines(part, fields, imported) if part.kind in HEADS else []
        fresh = not imported or self.order is Order.STANDARD
        if part.kind == "sense":
            self._number(part, slots, fresh, alone)
            self._inherit(fields, slots, fresh, imported)

        own = [slot.name for sign in (VALUE, EMPTY) for slot in imported if slot.sign == sign]
        queues: Queues = defaultdict(deque)
        for field in fields:
            lines = self.names.lines(field, part.kind, own)
            queues[lines[-1][0]].append(lines)
        for marker, queue in queues.items():
            slots.make_room(marker, len(queue))
        if part.kind in SMALL_PARTS and (fresh or self.order is Order.NUMBERED):
            self._open(part.kind, fields, slots, alone)
        for label, value in _foreign_details(part):
            detail = Slot(KEPT, self.names.of_target("detail"), unwrap(f"{label}: {value}"))
            if detail not in slots.all:
                slots.insert(detail)
        for kind in dict.fromkeys(child.kind for child in children):
            slots.make_room_for_parts(kind, sum(child.kind == kind for child in children))
        return self._fill(part, slots, queues, children, first, number)

    def _usable(self, imported: list[Slot], kind: str) -> list[Slot]:
        slots = imported[1:] if kind in HEADS else imported
        slots = [
            slot for slot in slots if slot.sign in (CHILD, RESUME) or slot.name not in self.names.retired
        ]
        if self.order is Order.IMPORTED:
            return slots
        if self.order is Order.NUMBERED:
            return [slot for slot in slots if not self._numbers(slot)]
        fresh = Slots([], self.names.rules, kind)
        for slot in slots:
            if slot.sign in (KEPT, ECHO) and not self._numbers(slot):
                fresh.insert(slot)
        return fresh.all

    def _numbers(self, slot: Slot) -> bool:
        return slot.sign in (KEPT, COUNTED, EMPTY) and self.names.rules[slot.name].target == "sense-number"

    def _first_lines(self, part: Part, fields: list[Field], imported: list[Slot]) -> list[Line]:
        """Takes the field that starts the record or subentry out of `fields`."""
        self.lead = []
        marker = self.names.opener(part.kind)
        rules = self.names.rules
        if part.kind == "subentry" and imported and rules[imported[0].name].target == "subentry":
            marker = imported[0].name
        found = [index for index, field in enumerate(fields) if field.key == rules[marker].key]
        # Where the first line came empty, the values that other lines gave stay on those lines.
        later = imported[1:] if imported and imported[0].sign == EMPTY else []
        if len(found) > sum(
            slot.sign == VALUE and rules[slot.name].key == rules[marker].key for slot in later
        ):
            return [(marker, unwrap(fields.pop(found[0]).text))]
        headword = unwrap(part.text("lexeme") or part.text("citation"))
        return [(marker, headword), (COPY, headword)] if headword else [(marker, "")]

    def _number(self, sense: Part, slots: Slots, fresh: bool, alone: bool) -> None:
        plain = alone and sense.named("pos", "gloss", "definition")
        needed = sense.of_kind("sense") or (not plain and (fresh or self.order is Order.NUMBERED))
        if needed and not any(map(self._numbers, slots.all)):
            slots.all.insert(0, Slot(COUNTED, self.names.of_target("sense-number")))

    def _inherit(self, fields: list[Field], slots: Slots, fresh: bool, imported: list[Slot]) -> None:
        """Where parts of speech stand above sense numbers, write one only when it changes."""
        texts = [field.text for field in fields if field.name == "pos"]
        number, pos = slots.first("sense-number"), slots.first("pos")
        inherits = Slot(layout.INHERITED) in imported and not fresh
        if number is None:
            self.lead = texts if texts or pos is not None else self.lead
        elif pos is not None and (texts or slots.all[pos].sign == EMPTY):
            self.lead = texts if pos < number else []
        elif texts == self.lead:
            fields[:] = [field for field in fields if field.name != "pos"]
        elif inherits or self.lead:
            marker = self.names.of_target("pos")
            slots.all[:0] = [Slot(VALUE, marker)] * len(texts) or [Slot(EMPTY, marker)]
            self.lead = texts

    def _open(self, kind: str, fields: list[Field], slots: Slots, alone: bool) -> None:
        """Start a small part as its neighbours start, if need be with an empty form, to keep them apart."""
        if alone and any(field.name not in ASIDES for field in fields):
            return
        marker = self.names.opener(kind)
        form = slots.first(kind)
        own = [
            index
            for index, slot in enumerate(slots.all)
            if slot in (Slot(VALUE, marker), Slot(EMPTY, marker))
        ]
        opening = slots.all.pop(own[0]) if own else Slot(EMPTY, marker)
        if form is None:
            slots.insert(opening)
        else:
            slots.all.insert(form, opening)

    def _fill(
        self, part: Part, slots: Slots, queues: Queues, children: list[Part], first: list[Line], number: str
    ) -> Runs:
        runs = [first]
        waiting: dict[str, list[Part]] = defaultdict(list)
        for child in children:
            waiting[layout.short(child.kind)].append(child)
        written: dict[str, int] = defaultdict(int)
        paused: dict[str, Runs] = {}
        for index, slot in enumerate(slots.all):
            sign, name, value = slot
            if sign == VALUE and queues[name]:
                runs[-1] += queues[name].popleft()
            elif sign in (EMPTY, KEPT, COUNTED):
                runs[-1].append((name, number if sign == COUNTED else value))
                number = value if sign == KEPT and number and self._numbers(slot) else number
            elif sign == ECHO:
                echoed = [field for field in part.fields if field.key == self.names.rules[name].key]
                runs[-1] += [(name, unwrap(field.text)) for field in echoed[:1]]
            elif sign == PAUSE:
                runs.append([])
            elif sign in (CHILD, RESUME):
                if sign == CHILD and written[name] < len(waiting[name]):
                    child = waiting[name][written[name]]
                    written[name] += 1
                    position = f"{number}.{written[name]}" if number else str(written[name])
                    alone = len(waiting[name]) == 1 and child.kind != part.kind
                    paused[name] = self.runs(child, position if child.kind == "sense" else "", alone)
                rest = paused.get(name, [])
                taken = 1 if len(rest) > 1 and slots.resumes(index) else len(rest)
                runs[-1] += [line for run in rest[:taken] for line in run]
                del rest[:taken]
        return runs


def holds_text(part: Part) -> bool:
    return any(field.text.strip() for below in part.walk() for field in below.fields)


def _foreign_details(part: Part) -> list[tuple[str, str]]:
    """What another format kept for people to see, such as a picture's caption."""
    own = [] if layout.kept_of(part) else part.details
    return [*own, *(detail for field in part.fields for detail in field.details)]
