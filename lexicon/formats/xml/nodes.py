"""XML as JSON, for what is kept without being modelled: a node is [tag, attributes, *content]."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from lxml import etree

Element = Any
Node = list[Any]

nfc = partial(unicodedata.normalize, "NFC")

_PROSE = ("text", "span", "item")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400


def attributes(element: Element) -> dict[str, str]:
    values = {}
    for name, value in element.items():
        values[name] = value if value.isascii() else nfc(value)
    return values


def node(element: Element, prose: bool = False) -> Node:
    """White space is kept only in prose, where it is not indentation."""
    tag = element.tag
    prose = prose or tag in _PROSE
    result = [tag, attributes(element)]
    if (text := element.text) and (prose or not text.isspace()):
        result.append(nfc(text))
    for child in element[:]:  # lxml makes a slice several times faster than an iterator.
        result.append(node(child, prose))
        if (text := child.tail) and (prose or not text.isspace()):
            result.append(nfc(text))
    return result


def children(parent: Node, *tags: str) -> Iterator[Node]:
    return (child for child in parent[2:] if isinstance(child, list) and (not tags or child[0] in tags))


def text_of(content: Node | str) -> str:
    return content if isinstance(content, str) else nfc("".join(map(text_of, content[2:])))


def legal(text: str) -> str:
    """XML cannot hold most control characters, even escaped, so each becomes its symbol: ␛ for escape."""
    return text if text.isprintable() else _ILLEGAL.sub(_symbol, text)


def _symbol(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < ord(" ") else "\ufffd"


def add(parent: Element, tag: str, values: Mapping[str, str]) -> Element:
    element = etree.SubElement(parent, tag, {name: legal(value) for name, value in values.items()})
    if tag in _PROSE:
        element.text = ""  # Even an empty text stops the serialiser from indenting what is inside.
    return element


def fill(element: Element, content: list[Node | str]) -> Element:
    for item in content:
        if isinstance(item, list):
            fill(add(element, item[0], item[1]), item[2:])
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + legal(item)
        else:
            element.text = (element.text or "") + legal(item)
    return element


def build(source: Node) -> Element:
    return fill(etree.Element(source[0], source[1]), source[2:])


def serialise(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", pretty_print=True)
