"""A part's fields into its element: each where it was read from, or else where LIFT has room for it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lexicon.documents.parts import Field
from lexicon.formats.lift import mapping
from lexicon.formats.lift.details import CAPTION, describe
from lexicon.formats.lift.mapping import FORMS, NO_LANGUAGE, VALUES, WRAPPERS
from lexicon.formats.xml.nodes import Element, Node, add, children, fill, legal, text_of

_ONCE = ("lexical-unit", "citation", "definition")
_ONCE_A_TYPE = ("note", "field")


@dataclass(frozen=True)
class Setting:
    """What all the entries of an export share."""

    audio_tag: str
    caption_tag: str
    link: Callable[[Field], str]
    """The text to write, which for a stored file is its name in the export."""


def annotate(element: Element, details: Iterable[tuple[str, str]]) -> None:
    for name, value in details:
        add(
            element,
            "trait" if element.tag == "grammatical-info" else "annotation",
            {"name": name, "value": value},
        )


class FieldWriter:
    def __init__(self, element: Element, kind: str, setting: Setting, *, imported: bool) -> None:
        self.element, self.kind, self.setting, self.imported = element, kind, setting, imported
        self.places = mapping.ELEMENTS[kind]
        self.attributes = dict(mapping.ATTRIBUTES.get(kind, {}))
        # A wrapper that came empty is there already, and takes the first text that is given to it.
        self.wrappers: dict[tuple[str, str | None], tuple[Element, Node]] = {
            (child.tag, child.get("type")): (child, [child.tag, dict(child.attrib)])
            for child in element.iterchildren(*WRAPPERS)
        }

    def write(self, field: Field) -> None:
        if not field.text.strip() and not field.details and not field.ref:
            return
        kept = mapping.kept(field) or {}
        inside, form = kept.get("in"), kept.get("form")
        text = self.setting.link(field)
        attribute = self.attributes.get((field.name, field.type))
        if attribute and mapping.fits(attribute, text) and not (kept or field.lang or field.details):
            del self.attributes[field.name, field.type]
            self.element.set(attribute, legal(text))
            return
        tag = self._tag(field, text, inside, form)
        inside = inside if inside and inside[0] == tag else None
        if tag in VALUES:
            form = None
            element, marks = self._value(field, text, tag, inside)
        else:
            element, marks = self._form(field, text, tag, inside, form)
        known = describe(inside, form)
        extras = [detail for detail in field.details if detail not in known]
        if VALUES.get(tag) == "href" and (marks or extras):
            element = self._label(element, [value for label, value in extras if label == CAPTION])
            extras = [detail for detail in extras if detail[0] != CAPTION]
        annotate(
            element, [(name, marks[slot]) for name, slot in mapping.MARKS.items() if slot in marks] + extras
        )

    def _tag(self, field: Field, text: str, inside: Node | None, form: Node | None) -> str:
        came_in = inside[0] if inside else form[0] if form else ""
        if came_in == "field" or (came_in == "trait" and not field.lang):
            return came_in
        if field.name == "audio" and (form or self.kind != "pronunciation"):
            homes = (came_in, "lexical-unit", "form") if form else ("lexical-unit", "form")
            return next((tag for tag in homes if tag in self.places.values()), "field")
        tag = self.places.get(field.name, "")
        if tag == "grammatical-info" and came_in != tag:
            tag = "" if self.element.xpath("grammatical-info[normalize-space(@value)]") else tag
        elif VALUES.get(tag) == "href" and came_in != tag:
            tag = tag if mapping.fits("href", text) else ""
        return tag or ("field" if field.lang and field.name not in mapping.TRAITS else "trait")

    def _value(
        self, field: Field, text: str, tag: str, inside: Node | None
    ) -> tuple[Element, dict[str, str]]:
        _, values, *content = inside or [tag, {}]
        marks = {"lang": field.lang, "type": field.type, "ref": field.ref}
        if tag == "relation":
            values = {"type": marks.pop("type"), **values}
            text = marks.pop("ref") or text
            # Its target may not be in the file, and the id alone would then say nothing.
            marks["text"] = field.text if text != field.text and not self.imported else ""
        elif tag == "trait" and field.name in mapping.TRAITS:
            values = {"name": mapping.TRAITS[field.name], **values}
        elif tag == "trait":
            values = {**values, "name": mapping.custom_name(field, tag)}
            del marks["type"]
        blank = (
            self.element.xpath(f"{tag}[not(normalize-space(@value))]") if tag == "grammatical-info" else None
        )
        element = blank[0] if blank else add(self.element, tag, {})
        element.attrib.update({name: legal(value) for name, value in {**values, VALUES[tag]: text}.items()})
        marks = {slot: value for slot, value in marks.items() if value}
        if tag == "relation" and not field.ref:
            marks["ref"] = ""
        return fill(element, content), marks

    def _form(
        self, field: Field, text: str, tag: str, inside: Node | None, form: Node | None
    ) -> tuple[Element, dict[str, str]]:
        _, values, *content = form or ["form", {}]
        marks = {"type": field.type, "ref": field.ref}
        lang = legal(field.lang) or values.get("lang", NO_LANGUAGE)
        if field.name == "audio":
            marks["lang"] = field.lang
            lang = values.get("lang") or self._free_audio_tag()
        parent = self.element
        if tag in WRAPPERS:
            wanted = inside or mapping.wrapper(tag, "", field.lang)
            if tag in _ONCE_A_TYPE and not (inside and field.name == "audio"):
                type = mapping.custom_name(field, tag) if tag == "field" else field.type
                others = {name: value for name, value in wanted[1].items() if name != "type"}
                wanted = [tag, others | mapping.wrapper(tag, legal(type), lang)[1], *wanted[2:]]
                del marks["type"]
            parent = self._wrapper(wanted, lang)
        element = add(parent, tag if tag in FORMS else "form", {**values, "lang": lang})
        prose = next(children(form, "text"), None) if form else None
        current = prose if prose and text_of(prose) == text else ["text", {}, text]
        fill(element, [current, *(item for item in content if item is not prose)])
        for blank in _forms(parent, element.tag, lang):
            if blank is not element and _is_blank(blank):
                element.extend([child for child in blank if child.tag != "text"])
                parent.remove(blank)
        return element, {slot: value for slot, value in marks.items() if value}

    def _wrapper(self, wanted: Node, lang: str) -> Element:
        """Forms in different languages share an element, and repeats of one get their own if LIFT allows."""
        tag, values, *content = wanted
        key, plain = (tag, values.get("type")), mapping.wrapper(tag, values.get("type", ""), lang)
        element, opened_as = self.wrappers.get(key, (None, plain))
        if element is not None and tag not in _ONCE:
            agree = wanted == opened_as or (tag in _ONCE_A_TYPE and plain in (wanted, opened_as))
            if not agree or not all(map(_is_blank, _forms(element, "form", lang))):
                element = None
        if element is None:
            element = fill(add(self.element, tag, values), content)
        elif wanted in (opened_as, plain):
            return element
        else:
            element.attrib.update(values)
            fill(element, content)
        self.wrappers[key] = element, wanted
        return element

    def _free_audio_tag(self) -> str:
        """FieldWorks would join the names of two recordings in one writing system."""
        taken = {form.get("lang") for form in self.element.iter("form")}
        tag, number = self.setting.audio_tag, 1
        while tag in taken:
            number += 1
            tag = f"{self.setting.audio_tag}-{number}"
        return tag

    def _label(self, element: Element, captions: list[str]) -> Element:
        """A picture or recording can be annotated only on a form of its label."""
        label = element.find("label")
        if label is None:
            label = add(element, "label", {})
        for caption in captions or [""] * (label.find("form") is None):
            fill(label, [["form", {"lang": self.setting.caption_tag}, ["text", {}, caption]]])
        return label.findall("form")[-1]


def _forms(parent: Element, tag: str, lang: str) -> list[Element]:
    return [form for form in parent.iterchildren(tag) if form.get("lang") == lang]


def _is_blank(form: Element) -> bool:
    return not "".join(form.find("text").itertext()).strip() if form.find("text") is not None else True
