"""The items of one element, shared out among its fields.

An item that would not be written back the same from its field is kept as [type, language, value, *nodes].
The nodes stand in for that value for as long as the field has it.
"""

from dataclasses import dataclass
from sys import intern
from typing import Any, NamedTuple

from lexicon.documents.interlinear import Item
from lexicon.formats.interlinear import naming
from lexicon.formats.interlinear.flextext.mapping import FORMAT, NAMES, NOTHING, is_guess, rank
from lexicon.formats.xml.nodes import Element, Node, nfc, node, text_of


@dataclass(frozen=True)
class Languages:
    own: str
    gloss: str
    written: dict[str, str]
    """The file's name for each tag that it spells otherwise."""

    def tag(self, name: str) -> str:
        for tag, written in self.written.items():
            if written == name:
                return tag
        return naming.tag(name) or name


class Given(NamedTuple):
    type: str
    lang: str
    """As the file has it."""
    text: str
    """Trimmed, and empty if it says nothing."""
    odd: Node | None
    """The item, if there is more to it than these."""

    @property
    def node(self) -> Node:
        return self.odd or ["item", {"type": self.type, "lang": self.lang}, self.text]

    @property
    def is_guess(self) -> bool:
        return self.odd is not None and is_guess(self.odd[1])


class Items:
    def __init__(self, element: Element, languages: Languages, inner: str = "") -> None:
        self.languages = languages
        self.given: list[Given] = []
        self.inner: Element = None
        """The child that holds the next level."""
        self.others: list[Node] = []
        self._said: set[tuple[str, str]] = set()
        self._forms: list[list[Any]] = []
        for child in element[:]:
            if child.tag == "item":
                self.given.append(_given(child))
            elif child.tag == inner and self.inner is None:
                self.inner = child
            else:
                self.others.append(node(child))

    def find(self, type: str, tag: str, *, or_any: bool = False) -> Given | None:
        """Take out the first item of this type that says something in this language."""
        name, found = self.languages.written.get(tag, tag), None
        for given in self.given:
            if given.type == type and given.text:
                if given.lang == name:
                    found = given
                    break
                if or_any and found is None:
                    found = given
        if found:
            self.given.remove(found)
            self._said.add((type, name))
        return found

    def take(self, type: str, tag: str, *, or_any: bool = False) -> str:
        found = self.find(type, tag, or_any=or_any)
        return self.read_as(type, tag, found.text, found) if found else ""

    def read_as(self, type: str, tag: str, value: str, *given: Given) -> str:
        if given != ((type, self.languages.written.get(tag, tag), value, None),):
            self._forms.append([type, tag, value, *(one.node for one in given)])
        return value

    def rest(self, names: dict[str, str] = NAMES) -> list[Item]:
        items = []
        for given in sorted(self.given, key=lambda one: rank(one.type)):
            tag = self.languages.tag(given.lang)
            if not given.text and (given.type, given.lang) in self._said:
                continue
            if self.read_as(given.type, tag, given.text, given):
                items.append(Item(names.get(given.type, given.type), given.text, tag))
        return items

    def kept(self, **more: Any) -> dict[str, Any] | None:
        kept = {name: value for name, value in more.items() if value}
        if self._forms:
            kept["items"] = sorted(self._forms, key=lambda form: (form[:2], not form[2]))
        if self.others:
            kept["others"] = self.others
        return {FORMAT: kept} if kept else None


def _given(item: Element) -> Given:
    type, lang, text = intern(item.get("type", "")), intern(item.get("lang", "")), nfc(item.text or "")
    if text and text == text.strip() and text not in NOTHING and len(item.keys()) == 2 and not len(item):
        return Given(type, lang, intern(text), None)
    odd = node(item)
    if len(item):
        # The indentation around runs is not text.
        odd[2:] = [part for part in odd[2:] if isinstance(part, list) or part.strip() or "\n" not in part]
    text = text_of(odd).strip()
    return Given(type, lang, "" if text in NOTHING and type not in ("punct", "txt") else text, odd)
