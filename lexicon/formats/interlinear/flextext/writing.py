import re
import uuid
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any
from urllib.parse import quote

from lxml import etree

from lexicon.documents.interlinear import Item, Morph, Phrase, Story, Word
from lexicon.formats.interlinear.flextext import mapping
from lexicon.formats.interlinear.flextext.mapping import END, ENTRY, ID, SENSE, START, STATUS, is_guess, kept
from lexicon.formats.xml.nodes import Element, Node, add, build, children, fill, legal

Value = tuple[str, str, str]
"""An item's type, language and text."""

_GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def write(stories: Iterable[Story], out: IO[bytes]) -> None:
    rest = iter(stories)
    first = next(rest, None)
    with etree.xmlfile(out, encoding="utf-8") as file:
        file.write_declaration()
        with file.element("document", {"version": "2", **(kept(first).get("document", {}) if first else {})}):
            for story in chain([first] if first else [], rest):
                file.write("\n")
                _Writer(story).write(file)


class _Writer:
    def __init__(self, story: Story) -> None:
        self.story, self.own, self.gloss = story, story.language, story.gloss_language
        self.written: dict[str, str] = kept(story).get("languages", {})
        self.used: dict[str, bool] = {}
        """Each language so far, and whether forms are written in it."""
        self.others: list[Node] = kept(story).get("others", [])
        name, self.medium = mapping.recording(self.others)
        self.relinked = story.recording not in ("", name)
        if self.relinked:
            self.medium = str(uuid.uuid5(uuid.NAMESPACE_URL, legal(f"{story.id}/{story.recording}")))
            medium = ["media", {"guid": self.medium, "location": quote(story.recording)}]
            self.others = [other for other in self.others if other[0] != "media-files"]
            self.others.append(["media-files", {"offset-type": ""}, medium])

    def write(self, file: Any) -> None:
        story = self.story
        values, id = self._identity(story)
        head = etree.Element("interlinear-text")
        self._items(head, story, [("title", self.gloss, story.title), id])
        with file.element("interlinear-text", values):
            file.write("\n", *head, pretty_print=True)
            file.write(*(build(one) for one in self.others if one[0] == "objects"), pretty_print=True)
            with file.element("paragraphs"):
                file.write("\n")
                for paragraph in self._paragraphs():
                    file.write(paragraph, pretty_print=True)
            rest = [other for other in self.others if other[0] not in ("objects", "languages")]
            file.write("\n", *map(build, [self._languages(), *rest]), pretty_print=True)

    def _paragraphs(self) -> Iterator[Element]:
        paragraph: Element = None
        shell: Node | None = None
        for phrase in self.story.phrases:
            own = kept(phrase)
            if paragraph is None or not own.get("continues") or own.get("paragraph") != shell:
                if paragraph is not None:
                    yield paragraph
                yield from map(_paragraph, own.get("empty", []))
                earlier, shell = shell, own.get("paragraph", shell)
                # What follows a new phrase stays in its paragraph, since no two may have the same guid.
                paragraph = _paragraph(shell if shell and shell != earlier else ["paragraph", {}])
            self._phrase(paragraph[-1], phrase)
        if paragraph is not None:
            yield paragraph
        yield from map(_paragraph, kept(self.story).get("empty", []))

    def _languages(self) -> Node:
        lists = [other for other in self.others if other[0] == "languages"]
        declared = {one[1].get("lang"): one for found in lists for one in children(found)}
        for name, vernacular in self.used.items():
            declared.setdefault(
                name, ["language", {"lang": name, **({"vernacular": "true"} if vernacular else {})}]
            )
        return ["languages", {}, *declared.values()]

    def _identity(self, part: Story | Phrase) -> tuple[dict[str, str], Value]:
        values = dict(kept(part).get("attributes", {}))
        if _GUID.fullmatch(part.id):
            return values | {"guid": part.id}, (ID, self.gloss, "")
        return values, (ID, self.gloss, part.id)

    def _phrase(self, parent: Element, phrase: Phrase) -> None:
        values, id = self._identity(phrase)
        facts = {START: phrase.start, END: phrase.end, "speaker": phrase.speaker or None}
        values |= {name: str(value) for name, value in facts.items() if value is not None}
        timed = phrase.start is not None and "attributes" not in kept(phrase)
        if self.medium and (timed or (self.relinked and (START in values or "media-file" in values))):
            values["media-file"] = self.medium
        words = fill(etree.Element("words"), kept(phrase).get("milestones", []))
        for word in phrase.words:
            self._word(words, word)
        translations = [("gls", tag, text) for tag, text in phrase.translations.items()]
        self._items(
            add(parent, "phrase", values), phrase, [("txt", self.own, phrase.text), *translations, id], words
        )

    def _word(self, parent: Element, word: Word) -> None:
        morphemes = None
        if word.morphs:
            morphemes = etree.Element("morphemes", _status(kept(word).get("analysis", {}), word.guess))
            for morph in word.morphs:
                self._morph(morphemes, morph, word.guess)
        values = [
            ("punct" if word.punctuation else "txt", self.own, word.form),
            ("gls", self.gloss, word.gloss),
            ("pos", self.gloss, word.pos),
        ]
        self._items(add(parent, "word", _attributes(word)), word, values, morphemes, word.guess)

    def _morph(self, parent: Element, morph: Morph, guess: bool) -> None:
        values = [
            ("txt", self.own, morph.form),
            ("gls", self.gloss, morph.gloss),
            ("msa", self.gloss, morph.pos),
            (ENTRY, self.gloss, morph.entry),
            (SENSE, self.gloss, morph.sense),
        ]
        element = add(parent, "morph", _attributes(morph) or mapping.implied(morph))
        self._items(element, morph, values, guess=guess)

    def _items(
        self,
        element: Element,
        part: Story | Phrase | Word | Morph,
        fields: list[Value],
        inner: Element = None,
        guess: bool = False,
    ) -> None:
        names = mapping.PHRASE_NAMES if isinstance(part, Phrase) else mapping.NAMES
        values = [value for value in fields if value[2]] + [self._value(item, names) for item in part.items]
        forms = list(kept(part).get("items", ()))
        nodes: list[Node] = []
        for type, tag, text in values:
            same = next((form for form in forms if form[:3] == [type, tag, text]), None) if forms else None
            if same:
                forms.remove(same)
            lang = self.written.get(tag, tag)
            self.used[lang] = self.used.get(lang) or type in ("txt", "cf")
            found: list[Node] = same[3:] if same else [["item", {"type": type, "lang": lang}, text]]
            # Where there are morphemes, their container says that they are a guess.
            is_gloss = (
                isinstance(part, Word) and (type, tag) == ("gls", self.gloss) and not (guess and part.morphs)
            )
            if is_gloss or (same and isinstance(part, Morph) and not guess):
                found = [[item[0], _status(item[1], guess), *item[2:]] for item in found]
            nodes += found
        said = {value[:2] for value in values} if forms else set()
        nodes += [item for form in forms if not form[2] and tuple(form[:2]) not in said for item in form[3:]]
        nodes.sort(key=_rank)
        fill(element, [*nodes, *([] if isinstance(part, Story) else kept(part).get("others", []))])
        if inner is not None:
            element.insert(sum(_rank(item) < mapping.LAST for item in nodes), inner)

    def _value(self, item: Item, names: dict[str, str]) -> Value:
        type = next((type for type, name in names.items() if name == item.name), item.name)
        return type, item.lang or (self.own if type in ("txt", "cf") else self.gloss), item.text


def _paragraph(shell: Node) -> Element:
    return build([*shell, ["phrases", {}]])


def _rank(item: Node) -> int:
    return mapping.rank(item[1].get("type", ""))


def _attributes(part: Word | Morph) -> dict[str, str]:
    """A guid or a type belongs to the form that it came with."""
    return kept(part).get("attributes", {}) if kept(part).get("form", "") == part.form else {}


def _status(values: dict[str, str], guess: bool) -> dict[str, str]:
    if is_guess(values) == guess:
        return values
    return values | {STATUS: "guess" if guess else "humanApproved"}
