"""What a person would want to see of the XML that is kept."""

from collections.abc import Iterator

from lexicon.formats.lift.mapping import FREE_TRANSLATION
from lexicon.formats.xml.nodes import Node, children, text_of

CAPTION = "Caption"

_BOOKKEEPING = frozenset({"id", "guid", "order", "dateCreated", "dateModified", "lang", "class"})
_NAMING = ("name", "type")


def describe(*nodes: Node | None) -> list[tuple[str, str]]:
    return [detail for node in nodes if node for detail in _own(node) if detail[1].strip()]


def _own(node: Node) -> Iterator[tuple[str, str]]:
    for name, value in node[1].items():
        telling = name not in _NAMING or (node[0] == "translation" and value != FREE_TRANSLATION)
        if telling and name not in _BOOKKEEPING:
            yield name, value
    for child in node[2:]:
        if isinstance(child, str):
            yield node[0], child
        else:
            yield from _inner(child, node[0])


def _inner(node: Node, label: str) -> Iterator[tuple[str, str]]:
    tag, values = node[:2]
    if tag in ("text", "span"):
        yield "Link", values.get("href", "")
    else:
        if tag != "form":
            label = CAPTION if tag == "label" else values.get("name") or values.get("type") or tag
        shown = [value for name, value in values.items() if name not in _BOOKKEEPING and name not in _NAMING]
        shown += [text_of(item) for item in node[2:] if isinstance(item, str) or item[0] == "text"]
        yield label, ", ".join(filter(None, shown))
    for child in children(node):
        yield from _inner(child, label)
