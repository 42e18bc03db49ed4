"""Compare an ELAN file with its export. This shares no code with Kusanya, and uses another parser."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

Fact = tuple[str, str, str]
"""Where in the file, what of it, and its value."""

_SLOTS = {"TIME_SLOT_REF1": "start", "TIME_SLOT_REF2": "end"}


def differences(source: Path, exported: Path) -> list[str]:
    """Each tier, annotation, link, time and declaration of the source that the export lacks.

    Annotations are matched by tier and id. The export may hold more, and may name its time slots otherwise.
    """
    lost = Counter(_facts(parse(source).getroot())) - Counter(_facts(parse(exported).getroot()))
    return [f"{place}: {what} lacks {value!r}" for place, what, value in lost]


def _facts(root: Element) -> Iterator[Fact]:
    times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    yield from (("document", name, value) for name, value in root.items())
    for part in root:
        if part.tag == "TIER":
            yield from _tier(part, times)
        elif part.tag != "TIME_ORDER":
            yield from _declared(part, "")


def _tier(tier: Element, times: dict[str | None, str | None]) -> Iterator[Fact]:
    name = f"tier {_nfc(tier.get('TIER_ID'))}"
    yield from ((name, key, _nfc(value)) for key, value in tier.items())
    for annotation in tier.iterfind("ANNOTATION/*"):
        place = f"{name}, annotation {annotation.get('ANNOTATION_ID')}"
        for key, value in annotation.items():
            if key not in _SLOTS:
                yield place, key, value
            elif time := times.get(value):
                yield place, _SLOTS[key], time
        if text := _nfc(annotation.findtext("ANNOTATION_VALUE")):
            yield place, "value", text


def _declared(element: Element, path: str) -> Iterator[Fact]:
    if element.get("NAME") in ("lastUsedAnnotationId", "kusanya"):
        return
    path += f"/{element.tag}" + "".join(f"[{key}={_nfc(value)}]" for key, value in sorted(element.items()))
    yield path, "content", _nfc(element.text).strip()
    for child in element:
        yield from _declared(child, path)


def _nfc(text: str | None) -> str:
    return unicodedata.normalize("NFC", text or "")
