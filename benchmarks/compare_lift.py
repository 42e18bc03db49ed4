"""Compare a LIFT file with its export. This shares no code with Kusanya's reader, and uses another parser."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

Value = tuple[str, str]
"""A path below an entry or sense, and the text or attribute's value there."""

_SENSES = ("sense", "subsense")
_PLACED = ("example", "variant", "pronunciation", "etymology")
_NAMING = ("lang", "type", "name", "tag", "id", "ref", "href", "value")
"""The attributes that tell an element from its siblings, and so belong to the path."""


def differences(source: bytes, export: bytes) -> list[str]:
    """Each value of the source that the export lacks in the same entry, sense, path and language.

    The export may hold more. Deleted entries, and those with nothing but their own attributes, are left out.
    """
    before, after = fromstring(source), fromstring(export)
    found = _missing("header", _header(before), _header(after))
    exported = defaultdict(list)
    for entry in after.findall("entry"):
        for key in {("guid", _nfc(entry.get("guid"))), ("id", _nfc(entry.get("id"))), ("", "")}:
            exported[key].append(entry)
    taken: set[Element] = set()
    for entry in before.findall("entry"):
        if entry.get("dateDeleted") or not (entry.get("order") or _has_values(entry)):
            continue
        key = next(((name, _nfc(entry.get(name))) for name in ("guid", "id") if entry.get(name)), ("", ""))
        name = f"entry {_nfc(entry.get('id')) or key[1]}"
        best = [f"{name} is missing"]
        match = None
        for other in exported[key]:
            if other not in taken:
                lost = _compare(name, entry, other)
                if match is None or len(lost) < len(best):
                    best, match = lost, other
                if not lost:
                    break
        if match is not None:
            taken.add(match)
        found += best
    return found


def _nfc(text: str | None) -> str:
    return unicodedata.normalize("NFC", text or "")


def _has_values(entry: Element) -> bool:
    attributes = (
        value for below in entry.iterfind(".//*") for name, value in below.items() if name != "lang"
    )
    return any(value.strip() for value in (*attributes, *entry.itertext())) or entry.find("sense") is not None


def _compare(name: str, before: Element, after: Element) -> list[str]:
    """An entry or a sense. A sense without an id is known by its place among those that had none."""
    wanted = Counter(_values(before, ""))
    if after.find("trait[@name='kusanya']") is not None:
        del wanted["@dateModified", _nfc(before.get("dateModified"))]
    found = _missing(name, wanted, Counter(_values(after, "")))
    senses = [child for child in before if child.tag in _SENSES]
    others = [child for child in after if child.tag in _SENSES]
    ids = {_nfc(sense.get("id")) for sense in senses} - {""}
    for number, sense in enumerate(senses, 1):
        id = _nfc(sense.get("id"))
        label = f"{name}, {sense.tag} {id or number}"
        same = (
            other
            for other in others
            if (_nfc(other.get("id")) == id if id else _nfc(other.get("id")) not in ids)
        )
        other = next(same, None)
        if other is None:
            found.append(f"{label} is missing")
        else:
            others.remove(other)
            found += _compare(label, sense, other)
    return found


def _header(root: Element) -> Counter[Value]:
    for range in root.iterfind("header/ranges/range"):
        range.attrib.pop("href", None)
    return Counter(value for header in root.findall("header") for value in _values(header, ""))


def _values(element: Element, path: str) -> Iterator[Value]:
    for name, value in element.items():
        if value.strip() and name != "lang":
            yield f"{path}@{name}", _nfc(value)
    # Early LIFT has no <text> in a form.
    bare = element.tag in ("form", "gloss") and element.find("text") is None
    if bare or element.tag in ("text", "span"):
        texts = ["".join(element.itertext())]
    else:
        texts = [text.strip() for text in (element.text, *(child.tail for child in element)) if text]
    yield from ((path, _nfc(text)) for text in texts if text.strip())
    if element.tag == "span":
        yield path, _nfc(element.get("lang"))
    places: Counter[str] = Counter()
    for child in element:
        if child.tag in _SENSES and not path:
            continue
        if child.tag == "trait" and child.get("name") == "kusanya":
            continue
        places[child.tag] += 1
        names = dict.fromkeys(_nfc(child.get(name)) for name in _NAMING if child.get(name))
        label = str(places[child.tag]) if child.tag in _PLACED else " ".join(names)
        step = "" if child.tag == "text" else f"/{child.tag}" + (f"[{label}]" if label else "")
        yield from _values(child, path + step)


def _missing(name: str, wanted: Counter[Value], present: Counter[Value]) -> list[str]:
    return [f"{name}: {path} lacks {value!r}" for path, value in (wanted - present).elements()]
