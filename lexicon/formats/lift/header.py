"""A file's header: its description, custom fields and ranges (the lists that values are chosen from)."""

from collections.abc import Iterable
from typing import Any

from lexicon.formats.lift.mapping import NO_LANGUAGE
from lexicon.formats.xml.nodes import Node, children

_TUCKED = "kusanya:"
_NAMED_BY = {"range": "id", "range-element": "id", "field": "tag"}
_MERGED = ("header", "ranges", "fields", "range")


def with_ranges(header: Node, ranges: Iterable[Node]) -> Node:
    """The header with a ranges file's content in it, in a form that the schema admits."""
    return merged([["header", {}, ["ranges", {}, *map(_tuck, ranges)]], header])


def merged(headers: Iterable[Node]) -> Node:
    """One header for several. Where they define the same thing, the later wins."""
    result: Node = ["header", {}]
    for header in headers:
        result = _merge(result, header)
    return result


def inline(header: Node) -> Node:
    """The header for a file that travels alone."""
    return _each_range(header, lambda range: ["range", _without(range[1], "href"), *range[2:]])


def split(header: Node, href: str) -> tuple[Node, Node]:
    """A header that links to a ranges file, and that file."""
    ranges = [range for group in children(inline(header), "ranges") for range in children(group, "range")]
    linking = _each_range(header, lambda range: ["range", {**range[1], "href": href}])
    return linking, ["lift-ranges", {}, *map(_untuck, ranges)]


def _without(values: dict[str, str], name: str) -> dict[str, str]:
    return {key: value for key, value in values.items() if key != name}


def _each_range(node: Any, change: Any) -> Any:
    if isinstance(node, str) or node[0] not in ("header", "ranges", "range"):
        return node
    return (
        change(node) if node[0] == "range" else [*node[:2], *(_each_range(item, change) for item in node[2:])]
    )


def _identity(item: Node | str) -> tuple[str, str]:
    return ("", item) if isinstance(item, str) else (item[0], item[1].get(_NAMED_BY.get(item[0]), ""))


def _merge(old: Node, new: Node) -> Node:
    earlier = {_identity(item): item for item in old[2:]}
    later = {_identity(item) for item in new[2:]}
    content = [
        _merge(earlier.pop(key), item) if (key := _identity(item))[0] in _MERGED and key in earlier else item
        for item in new[2:]
    ]
    return [new[0], old[1] | new[1], *content, *(item for item in old[2:] if _identity(item) not in later)]


def _tuck(range: Node) -> Node:
    """FieldWorks puts traits and fields in range elements, where the schema has none.

    They become annotations on the element's label, and `_untuck` restores them.
    """
    for element in children(range, "range-element"):
        if extras := list(children(element, "trait", "field")):
            element[2:] = [item for item in element[2:] if item not in extras]
            label = _first(element, ["label", {}])
            form = _first(label, ["form", {"lang": NO_LANGUAGE}, ["text", {}]])
            form += (annotation for extra in extras for annotation in _annotations(extra, ""))
    return range


def _first(parent: Node, default: Node) -> Node:
    if not any(children(parent, default[0])):
        parent.append(default)
    return next(children(parent, default[0]))


def _annotations(extra: Node, within: str) -> list[Node]:
    """Annotations cannot nest, so a field's own traits follow it."""
    tag, values = extra[:2]
    traits = list(children(extra, "trait")) if tag == "field" else []
    name = "name" if tag == "trait" else "type"
    values = {**_without(values, name), "name": values.get(name, ""), "who": _TUCKED + within + tag}
    own = ["annotation", values, *(item for item in extra[2:] if item not in traits)]
    return [own, *(annotation for trait in traits for annotation in _annotations(trait, "field/"))]


def _untuck(node: Any, extras: list[Node] | None = None) -> Any:
    if isinstance(node, str):
        return node
    tag, values = node[:2]
    if extras is not None and tag == "annotation" and values.get("who", "").startswith(_TUCKED):
        within, _, tag = values["who"].removeprefix(_TUCKED).rpartition("/")
        values = _without(values, "who")
        if tag == "field":
            values = {**_without(values, "name"), "type": values.get("name", "")}
        (extras[-1] if within and extras else extras).append(
            ["field" if tag == "field" else "trait", values, *node[2:]]
        )
        return None
    own: list[Node] = []
    content = [_untuck(item, own if tag == "range-element" else extras) for item in node[2:]]
    result = [tag, values, *filter(None, content), *own]
    emptied = result in (["form", {"lang": NO_LANGUAGE}, ["text", {}]], ["label", {}]) and result != node
    return None if emptied else result
