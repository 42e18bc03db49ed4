"""Which part each line of a record belongs to."""

from collections.abc import Mapping

from lexicon.documents.parts import Part
from lexicon.documents.vocabulary import MAX_DEPTH
from lexicon.formats.toolbox.lines import Line
from lexicon.formats.toolbox.targets import ASIDES, MEANINGS, OPENERS, Rule


class Node:
    """A part while its record is read. One that holds no value, as in an unused template, is dropped."""

    __slots__ = ("above", "filled", "has_pos", "lead", "meant", "number", "openers", "order", "part")

    def __init__(self, kind: str, above: "Node | None" = None) -> None:
        self.part = Part(kind)
        self.above = above
        self.order: list[str] = []
        self.filled = False
        self.number: str | None = None
        self.has_pos = False
        self.meant = False
        """Whether a sense has a gloss, a definition or an example yet."""
        self.lead: Node | None = None
        """The sense whose part of speech stands above this one's number."""
        self.openers: set[str] | None = set()
        """The markers that a small part starts with, until a line of another sort comes."""


class Nesting:
    """Takes a record's lines in order."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self.rules = rules
        self.entry = self.head = self.last = Node("entry")
        self.last_target = ""
        self.sense: Node | None = None
        self.lead: Node | None = None
        self.open: dict[str, Node] = {}

    def place(self, line: Line) -> Node:
        marker, value = line
        target = self.rules[marker].target
        _, field, home = MEANINGS[target]
        if home == "sense":
            node = self._in_sense(target, value)
        elif home == "entry":
            node = self.head
        elif home == "subentry":
            node = self.head = Node("subentry", self.entry)
            self.sense = self.lead = None
            self.open = {}
        elif home:
            node = self._in_small_part(marker, value, target)
        elif field:
            node = self.sense or self.head
        else:
            node = self.entry if target == "date" else self.last
        self.last, self.last_target = node, target
        if value and field:
            holder: Node | None = node
            while holder and not holder.filled:
                holder.filled = True
                holder = holder.above
        return node

    def _in_sense(self, target: str, value: str) -> Node:
        sense = self.sense or self._new_sense(self.head)
        if target == "sense-number":
            # A gloss above the part of speech, as some files have, does not end the first sense.
            first = value in ("", "1") and self.last_target == "pos"
            if sense.number is not None or (sense.meant and not first):
                sense = self._new_sense(self._above(value))
                sense.lead = self.lead
            sense.number = value
        elif target == "pos":
            if sense.meant and (sense.has_pos or sense.lead):
                sense = self._new_sense(self.head)
            sense.has_pos = True
            self.lead = sense if sense.number is None else None
        elif value and target in ("gloss", "definition", "reversal"):
            sense.meant = True
        return sense

    def _above(self, number: str) -> Node:
        """Sense 2.1 goes under sense 2."""
        node = self.sense if number.count(".") < MAX_DEPTH - 4 else None
        while node and node is not self.head:
            if node.number and node.number == number.rstrip(".").rpartition(".")[0]:
                return node
            node = node.above
        return self.head

    def _new_sense(self, above: Node) -> Node:
        self.sense = Node("sense", above)
        # A pronunciation stays open: its recording can stand among a sense's lines.
        for kind in ("example", "variant", "etymology"):
            self.open.pop(kind, None)
        return self.sense

    def _in_small_part(self, marker: str, value: str, target: str) -> Node:
        _, field, kind = MEANINGS[target]
        if target == "recording" and self.last.part.kind == "example":
            kind = "example"
        node = self.open.get(kind)
        if target in OPENERS:
            if node is not self.last or not self._still_opening(node, marker, target):
                node = None
        elif node is None and (field in ASIDES or not value):
            return self.sense or self.head
        if node is None:
            above = (self.sense or self._new_sense(self.head)) if kind == "example" else self.head
            node = self.open[kind] = Node(kind, above)
        if target not in OPENERS:
            node.openers = None
        elif node.openers is not None:
            node.openers.add(marker)
        if value and node.above and kind == "example":
            node.above.meant = True
        return node

    def _still_opening(self, node: Node, marker: str, target: str) -> bool:
        """Whether a form follows the part's reference, or its form in another writing system."""
        if node.openers is None or marker in node.openers:
            return False
        return target != "example-reference" or all(
            self.rules[seen].target == target for seen in node.openers
        )
