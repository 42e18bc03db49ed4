"""A record's lines into an entry."""

from collections import Counter
from collections.abc import Mapping

from lexicon.documents.parts import Field, Part
from lexicon.formats.toolbox import layout
from lexicon.formats.toolbox.layout import FORMAT
from lexicon.formats.toolbox.lines import Line
from lexicon.formats.toolbox.markers import COPY, HOMOGRAPH, STAMP
from lexicon.formats.toolbox.nesting import Nesting, Node
from lexicon.formats.toolbox.targets import MEANINGS, Rule

DATE_LABEL = "Last edited in Toolbox"


class Builder:
    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self.rules = rules
        self.keys = {marker: rule.key for marker, rule in rules.items()}
        uses = Counter(self.keys.values())
        self.shared = {marker for marker, key in self.keys.items() if uses[key] > 1}

    def build(self, record: list[Line]) -> Part:
        lines = _without_own_lines(record)
        nesting = Nesting(self.rules)
        nesting.entry.filled = True
        owners = [nesting.place(line) for line in lines]
        last = nesting.entry
        last.part.kept = {FORMAT: [""]}
        nodes = [last]
        function = ""
        for index, ((marker, value), node) in enumerate(zip(lines, owners, strict=True)):
            while not node.filled and node.above:
                node = node.above
            if node is not last:
                self._enter(node, last, nodes)
                last = node
            target = self.rules[marker].target
            if not value:
                node.order.append(layout.EMPTY + marker)
            elif target == "relation-type" and self._is_related_word(lines[index + 1 : index + 2]):
                function = value
            elif self.keys[marker][0]:
                self._add_field(node, marker, value, function)
                function = ""
            else:
                _add_kept(node, marker, value, target)
        for node in nodes:
            self._finish(node)
        return nesting.entry.part

    def _is_related_word(self, lines: list[Line]) -> bool:
        return any(value and self.rules[marker].target == "relation-value" for marker, value in lines)

    def _enter(self, node: Node, last: Node, nodes: list[Node]) -> None:
        """Note in the parts above `node` that its lines start or go on here."""
        inside: Node | None = last
        while inside and inside is not node:
            inside = inside.above
        if inside or not node.above:
            return
        self._enter(node.above, last, nodes)
        kind = layout.short(node.part.kind)
        if node.part.kept:
            node.above.order.append(layout.RESUME + kind)
            node.order.append(layout.PAUSE)
        else:
            node.part.kept = {FORMAT: [""]}
            node.above.order.append(layout.CHILD + kind)
            node.above.part.parts.append(node.part)
            nodes.append(node)

    def _add_field(self, node: Node, marker: str, value: str, function: str) -> None:
        name, kind, lang = self.keys[marker]
        if name == "homograph" and not HOMOGRAPH.fullmatch(value):
            name, kind = "other", marker
        field = Field(name, value, lang, function or kind)
        fields = node.part.fields
        if name == "lexeme" and fields and (fields[0].key, fields[0].text) == (field.key, value):
            node.order.append(layout.ECHO + marker)
            return
        if function:
            field.kept = {FORMAT: marker}
        fields.append(field)
        node.order.append(layout.VALUE + marker)

    def _finish(self, node: Node) -> None:
        part = node.part
        markers = [word[1:] for word in node.order if word[0] == layout.VALUE]
        shared = self.shared.intersection(markers)
        if len(shared) > 1:
            uses = Counter(self.keys[marker] for marker in shared)
            for field, marker in zip(part.fields, markers, strict=True):
                if uses[self.keys[marker]] > 1:
                    field.kept = {FORMAT: marker}
        if node.lead and not node.has_pos and (inherited := node.lead.part.named("pos")):
            part.fields[:0] = [Field("pos", field.text, field.lang) for field in inherited]
            node.order.insert(0, layout.INHERITED)
        part.kept[FORMAT][0] = " ".join(node.order)


def _add_kept(node: Node, marker: str, value: str, target: str) -> None:
    if node.above and MEANINGS[target].home == node.part.kind:
        position = len(node.above.part.of_kind("sense"))
        if value == (f"{node.above.number}.{position}" if node.above.number else str(position)):
            node.order.append(layout.COUNTED + marker)
            return
    node.order.append(layout.KEPT + marker)
    node.part.kept[FORMAT].append(value)
    if target == "date":
        node.part.details.append((DATE_LABEL, value))
    elif target == "detail":
        label, colon, rest = value.partition(": ")
        node.part.details.append((label, rest) if colon else (marker, value))


def _without_own_lines(record: list[Line]) -> list[Line]:
    lines: list[Line] = []
    for line in record:
        if line[0] == COPY:
            if lines and lines[-1][1] == line[1]:
                lines[-1] = (lines[-1][0], "")
        elif line[0] != STAMP:
            lines.append(line)
    return lines
