"""An <entry> into a tree of parts. Whatever does not become a field is kept as XML beside it."""

from functools import lru_cache

from lexicon.documents.parts import Field, Part
from lexicon.documents.vocabulary import MAX_DEPTH, MAX_FIELDS, MAX_TEXT
from lexicon.formats.lift import mapping
from lexicon.formats.lift.details import describe
from lexicon.formats.lift.mapping import FORMAT, VALUES, WRAPPERS
from lexicon.formats.xml.nodes import Element, Node, attributes, children, nfc, node, text_of

MAX_KEPT = 1_000_000
"""Characters of XML that the forms of one note or field may repeat between them."""

_KINDS = {kind: {tag: below for below, tag in parts.items()} for kind, parts in mapping.PARTS.items()}
_NAMES = {
    kind: {tag: name for name, tag in elements.items()} | {"trait": "other", "field": "other"}
    for kind, elements in mapping.ELEMENTS.items()
}


class Broken(Exception):
    """The message is the reason for skipping the entry."""


def read_entry(element: Element) -> Part:
    entry = _part(element, "entry")
    check(entry)
    return entry


def check(part: Part, depth: int = 1) -> int:
    """Count the fields and parts, and hold them to the limits."""
    if depth > MAX_DEPTH:
        raise Broken(f"its parts are nested more than {MAX_DEPTH} deep")
    for field in part.fields:
        if len(field.text) > MAX_TEXT:
            raise Broken(f"one of its fields is longer than {MAX_TEXT:,} characters")
    size = len(part.fields)
    for below in part.parts:
        size += 1 + check(below, depth + 1)
    if size > MAX_FIELDS:
        raise Broken(f"it has more than {MAX_FIELDS:,} fields and parts")
    return size


def _part(element: Element, kind: str) -> Part:
    values = attributes(element)
    part = Part(kind, values.pop("id", "") if kind in ("entry", "sense") else "")
    fields, rest = part.fields, [kind, values]
    for (name, type), attribute in mapping.ATTRIBUTES.get(kind, {}).items():
        if attribute in values and mapping.fits(attribute, values[attribute]):
            fields.append(Field(name, values.pop(attribute), type=type))
        elif kind == "etymology":
            values.pop(attribute, None)
    names, kinds = _NAMES[kind], _KINDS[kind]
    # In the order that the writer must use, so that an export reads back the same.
    traits: list[Field] = []
    custom: list[Field] = []
    if (stray := element.text) and not stray.isspace():
        rest.append(nfc(stray))
    for child in element[:]:
        tag = child.tag
        if tag in kinds:
            part.parts.append(_part(child, kinds[tag]))
        elif tag not in names:
            rest.append(node(child))
        elif tag in WRAPPERS:
            (custom if tag == "field" else fields).extend(_forms(child, tag, names[tag], rest))
        elif field := _value(child, tag, names[tag], part) if tag in VALUES else _form(child, names[tag], ""):
            (traits if tag == "trait" else fields).append(field)
        else:
            rest.append(node(child))
        if (stray := child.tail) and not stray.isspace():
            rest.append(nfc(stray))
    fields += traits + custom
    if values or len(rest) > 2 or kind == "entry":
        part.kept, part.details = {FORMAT: rest}, describe(rest)
    return part


def _value(element: Element, tag: str, name: str, part: Part) -> Field | None:
    values = attributes(element)
    text = values.pop(VALUES[tag], "")
    if not text or text.isspace():
        return None
    field = Field(name, text)
    unusual = False
    if tag == "trait":
        label = values.pop("name", "")
        if part.kind == "entry" and label in (mapping.STAMP, mapping.SUBENTRY):
            return Field(label, text)
        field.name, field.type = mapping.meaning(label, tag)
        if field.name in mapping.TRAITS and label != mapping.TRAITS[field.name]:
            values["name"] = label
        unusual = (field.name, field.type) in mapping.ATTRIBUTES.get(part.kind, ())
    elif tag == "relation":
        field.type, field.ref = values.pop("type", ""), text
    elif tag == "grammatical-info":
        unusual = bool(part.named("pos"))
    else:
        unusual = not mapping.fits("href", text)
    content = []
    if len(element) or element.text:
        _take_marks(element, field)
        content = node(element)[2:]
    if values or content or unusual:
        _keep(field, "in", [tag, values, *content])
    return field


def _forms(element: Element, tag: str, name: str, unread: Node) -> list[Field]:
    """Each field keeps the rest of the element, which so lasts as long as any of them does."""
    values = attributes(element)
    type = ""
    if tag == "note":
        type = values.get("type", "")
    elif tag == "field":
        name, type = mapping.meaning(values.get("type") or values.get("name", ""), tag)
    fields, rest = [], [tag, values]
    if (stray := element.text) and not stray.isspace():
        rest.append(nfc(stray))
    for child in element[:]:
        if child.tag == "form" and (field := _form(child, name, type)):
            fields.append(field)
        else:
            rest.append(node(child))
        if (stray := child.tail) and not stray.isspace():
            rest.append(nfc(stray))
    if not fields:
        unread.append(rest)
    elif len(fields) > 1 and len(fields) * len(str(rest)) > MAX_KEPT:
        raise Broken(f"a {tag} in it holds too much besides its text")
    for field in fields:
        if field.name != name or not field.lang or rest != mapping.wrapper(tag, type, field.lang):
            _keep(field, "in", rest)
    return fields


def _form(element: Element, name: str, type: str) -> Field | None:
    values = element.items()
    if len(values) == 1 == len(element):
        [(attribute, lang)], inner = values, element[0]
        text = inner.text
        plain = attribute == "lang" and inner.tag == "text" and not len(inner) and not inner.keys()
        stray = ((element.text or "") + (inner.tail or "")).strip()
        if plain and text and not stray and (lang := _written_language(lang)):
            return None if text.isspace() else Field(name, nfc(text), lang, type)
    return _unusual_form(element, name, type)


@lru_cache(maxsize=1000)
def _written_language(lang: str) -> str:
    return "" if lang == mapping.NO_LANGUAGE or mapping.is_audio(lang) else nfc(lang)


def _unusual_form(element: Element, name: str, type: str) -> Field | None:
    form = node(element)
    prose = next(children(form, "text"), None)
    if prose is None:
        # Early LIFT has the text directly in the form.
        prose = ["text", {}, *(item for item in form[2:] if _is_prose(item))]
        form[2:] = [prose, *(item for item in form[2:] if not _is_prose(item))]
    field = Field(name, text_of(prose), form[1].get("lang", ""), type)
    if not field.text.strip():
        return None
    if mapping.is_audio(field.lang):
        field.name, field.lang, field.type = "audio", "", type if name == "audio" else ""
    elif field.lang:
        field.lang = "" if form[1].pop("lang") == mapping.NO_LANGUAGE else field.lang
    else:
        form[1]["lang"] = ""
    _take_marks(element, field)
    form[2:] = [item for item in form[2:] if not _is_mark(item)]
    if prose == ["text", {}, field.text]:
        form.remove(prose)
    if form[1] or form[2:]:
        _keep(field, "form", form)
    return field


def _is_prose(item: Node | str) -> bool:
    return isinstance(item, str) or item[0] == "span"


def _is_mark(item: Node | str) -> bool:
    return isinstance(item, list) and item[1].get("name") in mapping.MARKS


def _take_marks(element: Element, field: Field) -> None:
    for mark in list(element.iterdescendants("annotation", "trait")):
        if slot := mapping.MARKS.get(mark.get("name")):
            setattr(field, slot, nfc(mark.get("value", "")))
            mark.getparent().remove(mark)


def _keep(field: Field, slot: str, rest: Node) -> None:
    field.kept = field.kept or {FORMAT: {}}
    field.kept[FORMAT][slot] = rest
    field.details += describe(rest)
