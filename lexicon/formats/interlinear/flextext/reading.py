from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from lexicon.documents.interlinear import Story
from lexicon.formats.interlinear import naming
from lexicon.formats.interlinear.flextext.items import Items, Languages
from lexicon.formats.interlinear.flextext.mapping import ID, recording
from lexicon.formats.interlinear.flextext.phrases import read_phrase
from lexicon.formats.interlinear.stories import Stories
from lexicon.formats.items import Options, Skip
from lexicon.formats.limits import MAX_TEXT
from lexicon.formats.table import quote
from lexicon.formats.xml.nodes import Element, Node, attributes, children, node
from lexicon.formats.xml.parsing import Kind, elements
from workbench.errors import Refusal

_KIND = Kind(
    "FLEx",
    "document",
    ("phrases", "interlinear-text"),
    "not a FLEx text: in FLEx, choose Export Interlinear, then FLEXTEXT",
)
_USES = {
    use: etree.XPath(f"{path}[normalize-space()]/@lang", smart_strings=False)
    for use, path in {
        "words": "*/words/word/item[@type='txt']",
        "text": "*/item[@type='txt']",
        "gloss": "*/words/word//item[@type='gls']",
        "translation": "*/item[@type='gls']",
    }.items()
}


@dataclass
class _Waiting:
    """A text's phrases cannot be read until its languages are known. As bytes, they wait in little memory."""

    paragraphs: list[list[bytes]] = field(default_factory=list)
    uses: dict[str, Counter[str]] = field(default_factory=lambda: {use: Counter() for use in _USES})

    def add(self, phrases: Element) -> None:
        for use, find in _USES.items():
            self.uses[use].update(find(phrases))
        self.paragraphs.append([etree.tostring(one, encoding="utf-8", with_tail=False) for one in phrases])
        phrases.clear()


def read(data: bytes, name: str, options: Options, tiers: dict[str, str]) -> Stories:
    if tiers:
        raise Refusal(f"{name} is a FLEx text, which says what its lines are: import it without a mapping.")
    found, waiting = Stories(), _Waiting()
    for element in elements(data, name, _KIND):
        if element.tag == "phrases":
            if [above.tag for above in element.iterancestors(*_KIND.records)] == ["interlinear-text"]:
                waiting.add(element)
        elif element.tag == "interlinear-text":
            languages = _languages(waiting.uses, options, found)
            found.stories.append(_story(element, waiting, languages, name, found))
            waiting = _Waiting()
            element.clear()
    if not found.stories:
        raise Refusal(f"{name} holds no interlinear text: in FLEx, choose Export Interlinear, then FLEXTEXT.")
    if guesses := sum(word.guess for story in found.stories for one in story.phrases for word in one.words):
        found.notes.append(f"Words whose analysis is only a guess, which nothing learns from: {guesses:,}.")
    return found


def _languages(uses: dict[str, Counter[str]], options: Options, found: Stories) -> Languages:
    forms = uses["words"] or uses["text"]
    usual = [name for name, count in forms.items() if count * 2 > max(forms.values())]
    baseline = min(
        usual,
        key=lambda name: (naming.tag(name) != options.language, not naming.is_own(name, options)),
        default=options.language,
    )
    own = naming.language(baseline, options)
    note = f"The file calls its language {quote(baseline)}. It was read as {own}."
    if naming.tag(baseline) != own and note not in found.notes:
        found.notes.append(note)
    written = {naming.tag(name): name for name in uses["translation"] + uses["gloss"] if naming.tag(name)}
    glossed = uses["gloss"] or uses["translation"]
    tags = Counter({naming.tag(name): count for name, count in glossed.items() if name != baseline})
    gloss = naming.gloss_language(tags, options)
    if list(tags) == [""] and gloss not in written:
        written[gloss] = max(glossed, key=glossed.__getitem__)
    written = {tag: name for tag, name in written.items() if name != baseline} | {own: baseline}
    return Languages(own, gloss, {tag: name for tag, name in written.items() if tag != name})


def _story(element: Element, waiting: _Waiting, languages: Languages, name: str, found: Stories) -> Story:
    items, values = Items(element, languages, "paragraphs"), attributes(element)
    short = next((given.text for given in items.given if given.type == "title-abbreviation"), "")
    number = f" {len(found.stories) + 1}" if found.stories else ""
    story = Story(
        items.take("title", languages.gloss, or_any=True) or short or naming.title(name) + number,
        languages.own,
        languages.gloss,
        id=items.take(ID, languages.gloss, or_any=True) or values.pop("guid", ""),
        recording=recording(items.others)[0],
        items=items.rest(),
    )
    empty: list[Node] = []
    for count, (source, place) in enumerate(_placed(element, waiting, empty), 1):
        phrase = read_phrase(etree.fromstring(source), languages, place)
        if max(map(len, (phrase.text, *phrase.translations.values()))) > MAX_TEXT:
            reason = f"it is longer than {MAX_TEXT:,} characters"
            found.skipped.append(Skip(f"phrase {count} of {quote(story.title)}", reason))
        else:
            story.phrases.append(phrase)
    items.others = [other for other in items.others if other[0] not in ("paragraphs", "paragraph", "phrases")]
    root = {key: value for key, value in attributes(element.getparent()).items() if key.startswith("export")}
    story.kept = items.kept(attributes=values, languages=languages.written, empty=empty, document=root)
    return story


def _placed(text: Element, waiting: _Waiting, empty: list[Node]) -> Iterator[tuple[bytes, dict[str, Any]]]:
    """Each phrase, with its paragraph and the empty ones before it. Those at the end are left in `empty`."""
    waiting.paragraphs.reverse()
    for element in text.iter("paragraph", "phrases"):
        inside = element if element.tag == "paragraph" else element.getparent()
        shell = node(inside) if inside.tag == "paragraph" else ["paragraph", {}]
        paragraph = [*shell[:2], *(child for child in children(shell) if child[0] != "phrases")]
        if element.tag == "paragraph" and element.find("phrases") is not None:
            continue
        sources = waiting.paragraphs.pop() if element.tag == "phrases" else []
        if not sources:
            empty.append(paragraph)
        for index, source in enumerate(sources):
            yield source, {"paragraph": paragraph, "continues": index > 0, "empty": empty.copy()}
            empty.clear()
