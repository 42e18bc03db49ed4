"""XML from a stranger. Nothing that it links to is opened, and no entity is expanded."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import webencodings
from lxml import etree

from lexicon.formats.limits import MAX_BYTES
from lexicon.formats.xml.nodes import Element
from workbench.errors import Refusal

_START = 65_536
_SAFE = {
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
}
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(r"<(?:!DOCTYPE\s+)?([^?!\s/>\[]+)")
_LATE_DECLARATION = re.compile(rb"(\xef\xbb\xbf)?\s+(?=<\?xml)")
_DECLARED = re.compile(rb"(\xef\xbb\xbf)?\s*<\?xml[^>]*encoding\s*=\s*.(?!utf-?(8|16))\w", re.IGNORECASE)


@dataclass(frozen=True)
class Kind:
    title: str
    root: str
    records: tuple[str, ...]
    """The tags of the elements that a large file has many of."""
    otherwise: str
    """What to say of a file that has another root."""

    def refusal(self, name: str) -> Refusal:
        return Refusal(f"{name} is {self.otherwise}.")


class _Discard:
    """A parser's target that builds nothing, so that a whole file is checked at little cost."""

    def close(self) -> None:
        return None


def root_tag(data: bytes) -> str:
    start = _COMMENT.sub("", webencodings.decode(data[:_START], _utf16(data) or "utf-8")[0]).lstrip()
    found = _FIRST_TAG.search(start) if start.startswith("<") else None
    return found[1] if found else ""


def top_elements(data: bytes, name: str, kind: Kind) -> Iterator[Element]:
    """Each child of the root, which is dropped when the next is asked for."""
    for element in elements(data, name, kind):
        parent = element.getparent()
        if parent is None:
            yield from element
        elif parent.getparent() is None:
            while (first := parent[0]) is not element:
                yield first
                first.clear()
                del parent[0]


def elements(data: bytes, name: str, kind: Kind) -> Iterator[Element]:
    """Each of the kind's records as it ends, and lastly the root. What the caller clears takes no memory."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 1_000_000} MB: export it in parts.")
    if root_tag(data) != kind.root:
        raise kind.refusal(name)
    encoding = _utf16(data) or (None if _DECLARED.match(data[:200]) else "utf-8")
    if late := _LATE_DECLARATION.match(data):
        data = data[late.end() :]
    options = {**_SAFE, "encoding": encoding}
    try:
        _check_start(data, name, kind, options)
        etree.fromstring(data, etree.XMLParser(target=_Discard(), **options))
        for _, element in etree.iterparse(io.BytesIO(data), tag=(*kind.records, kind.root), **options):
            yield element
    except etree.XMLSyntaxError as error:
        raise _malformed(error, name) from None


def _utf16(data: bytes) -> str:
    """Editors save a file in UTF-16 and leave its declaration as it was, so the bytes decide."""
    return {b"\xff\xfe": "utf-16le", b"<\0": "utf-16le", b"\xfe\xff": "utf-16be", b"\0<": "utf-16be"}.get(
        data[:2], ""
    )


def _check_start(data: bytes, name: str, kind: Kind, options: Mapping[str, object]) -> None:
    _, first = next(etree.iterparse(io.BytesIO(data), events=("start",), resolve_entities=False, **options))
    declared = first.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise Refusal(f"{name} declares XML entities, which {kind.title} does not use: remove its DOCTYPE.")
    if first.tag != kind.root:
        raise kind.refusal(name)


def _malformed(error: etree.XMLSyntaxError, name: str) -> Refusal:
    cause = re.split(r", line \d|, (?:use|try) XML_PARSE|\n", error.msg)[0].rstrip(". ")
    if "depth" in cause:
        return Refusal(f"{name} is nested too deeply at line {error.lineno}: export it again.")
    if "encoding" in cause:
        return Refusal(
            f"{name} is not in the encoding that it declares, near line {error.lineno}: save it as UTF-8."
        )
    return Refusal(f"{name} is cut short or damaged at line {error.lineno} ({cause}): export it again.")
