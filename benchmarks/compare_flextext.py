"""Compare a FLEx text with its export. This shares no code with Kusanya's reader, and uses another parser."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

Value = tuple[str, str]
"""A path below a text, and the text or attribute's value there."""

_PLACED = ("paragraph", "phrase", "word", "morph")


def differences(source: Path, exported: Path) -> list[str]:
    """Each value of the source that the export lacks at the same text, paragraph, phrase, word and morpheme.

    The export may hold more. Texts are matched by guid, and those that have none by their content.
    """
    others = [
        (text.get("guid"), Counter(_values(text, ""))) for text in parse(exported).iter("interlinear-text")
    ]
    found = []
    for number, text in enumerate(parse(source).iter("interlinear-text"), 1):
        name, wanted = f"text {text.get('guid') or number}", Counter(_values(text, ""))
        same = [other for other in others if text.get("guid") in (None, other[0])]
        if not same:
            found.append(f"{name} is missing")
            continue
        best = min(same, key=lambda other: (wanted - other[1]).total())
        others.remove(best)
        found += [f"{name}: {path} lacks {value!r}" for path, value in (wanted - best[1]).elements()]
    return found


def _values(element: Element, path: str) -> Iterator[Value]:
    for name, value in element.items():
        yield f"{path}@{name}", unicodedata.normalize("NFC", value)
    if element.text and element.text.strip():
        yield path, unicodedata.normalize("NFC", element.text)
    places: Counter[str] = Counter()
    for child in element:
        if child.tag == "item" and not "".join(child.itertext()).strip():
            continue
        # Some versions of FLEx tag a phrase as a word.
        tag = "phrase" if element.tag == "phrases" else child.tag
        places[tag] += 1
        label = places[tag] if tag in _PLACED else " ".join(filter(None, map(child.get, ("type", "lang"))))
        yield from _values(child, f"{path}/{tag}" + (f"[{label}]" if label else ""))
