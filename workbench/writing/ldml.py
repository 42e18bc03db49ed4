"""Reading an alphabet from an LDML file, as FieldWorks, WeSay and the CLDR write them."""

import unicodedata
from collections.abc import Iterator

import icu
import regex
from lxml import etree

from workbench.errors import Refusal
from workbench.writing.alphabet import (
    MAX_LETTER,
    MAX_LETTERS,
    MAX_RULES,
    Alphabet,
    checked,
    likely_confusables,
)
from workbench.writing.ordering import LAST, by_letter, collator, quoted
from workbench.writing.text import normalise, storable

MAX_BYTES = 2_000_000
# FieldWorks lists `'`, `-`, the saltillo and raised digits for every language, so alone they say nothing.
LETTER = regex.compile(r"[[\p{L}--\p{Lm}]--[Ꞌꞌ]]", regex.V1)
WORD_FORMING = regex.compile(r"<WordForming>([^<]*)<")
RELATIONS = {"p": "<", "s": "<<", "t": "<<<", "q": "<<<<", "i": "="}
BEFORE = {"primary": "[before 1]", "secondary": "[before 2]", "tertiary": "[before 3]"}
SIMPLE_ITEM = regex.compile(r"\(([^()]*)\)|([^\s()]+)")
ESCAPE = regex.compile(r"\\u([0-9A-Fa-f]{4})")


def read(data: bytes, tag: str) -> Alphabet:
    root = _parsed(data)
    rules = _rules(root)
    if len(rules) > MAX_RULES:
        raise Refusal(
            f"The LDML file's sort rules are longer than {MAX_RULES:,} characters: type the letters."
        )
    stated = _letters(_exemplars(root))
    # PyICU wants an argument here, and ignores it.
    tailored = _letters(_members(collator(tag, rules).getTailoredSet(None))) if rules else set()
    letters = _distinct(stated | tailored, tag, rules)
    if not letters and not rules:
        raise Refusal("The LDML file lists no letters and no sort order: propose them from the data instead.")
    others = sorted((stated | {each for each in tailored if each in rules}) - set(letters))
    return checked(Alphabet(letters, likely_confusables([*letters, *others], others), rules), tag)


def _parsed(data: bytes) -> etree._Element:
    if len(data) > MAX_BYTES:
        raise Refusal(f"An LDML file has at most {MAX_BYTES // 10**6} MB: choose the one that ends in .ldml.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise Refusal(f"The file is not whole XML, from line {error.lineno}: choose an LDML file.") from error
    if root.tag != "ldml":
        raise Refusal(
            "The file is not LDML: choose one from the WritingSystems folder of a FieldWorks project."
        )
    return root


def _members(characters: icu.UnicodeSet) -> list[str]:
    if len(characters) > MAX_LETTERS * 20:
        raise Refusal("The LDML file lists too many characters for an alphabet: such a script needs none.")
    return list(characters)


def _exemplars(root: etree._Element) -> list[str]:
    found = []
    for element in root.iterfind("characters/exemplarCharacters"):
        if element.get("type") is None and element.text:
            try:
                found += _members(icu.UnicodeSet(element.text.strip()))
            except icu.ICUError as error:
                raise Refusal(
                    "The LDML file's exemplar characters are not a set such as [a-z {ng}]."
                ) from error
    for element in root.iterfind("special/{*}validChars"):
        if older := WORD_FORMING.search(element.get("value", "")):
            found += older[1].split("\ufffc")
    return found


def _letters(spellings: list[str]) -> set[str]:
    return {normalise(each.lower()) for each in spellings if LETTER.search(each) and len(each) <= MAX_LETTER}


def _distinct(spellings: set[str], tag: str, rules: str) -> list[str]:
    """In order, without what sorts as another letter with a mark, or as two letters like `æ`."""
    key, finely = by_letter(tag, rules).getSortKey, collator(tag, rules).getSortKey
    letters: list[str] = []
    for spelling in sorted(
        spellings, key=lambda s: (key(s), len(unicodedata.normalize("NFD", s)), finely(s))
    ):
        last = letters[-1] if letters else ""
        ligature = last and len(spelling) == 1 and key(spelling) < key(last + LAST)
        if key(spelling) != key(last) and not ligature:
            letters.append(spelling)
    return letters


def _rules(root: etree._Element) -> str:
    wanted = root.findtext("collations/defaultCollation") or "standard"
    collations = root.findall("collations/collation")
    if (chosen := min(collations, key=lambda each: each.get("type", wanted) != wanted, default=None)) is None:
        return ""
    rules = ESCAPE.sub(lambda found: quoted(_unescaped(found[0])), chosen.findtext("cr") or "").strip()
    rules = rules or " ".join(_older(chosen.findall("rules/*")))
    return storable(rules or _simple(chosen.findtext(".//{*}simple") or ""))


def _older(steps: list[etree._Element]) -> Iterator[str]:
    """The XML rules of LDML before version 24."""
    for step in steps:
        name, text = str(step.tag), _text(step)
        if name == "reset":
            position = next((f"[{_position(str(inner.tag))}]" for inner in step if inner.tag != "cp"), "")
            yield f"&{BEFORE.get(step.get('before', ''), '')}{position or quoted(text)}"
        elif name in RELATIONS:
            yield f"{RELATIONS[name]} {quoted(text)}"
        elif name.removesuffix("c") in RELATIONS:
            yield from (f"{RELATIONS[name[0]]} {quoted(char)}" for char in text)
        elif name == "x":
            context, extend = (quoted(step.findtext(part) or "") for part in ("context", "extend"))
            for inner in step.iterchildren(*RELATIONS):
                spelling = f"{context and context + '|'}{quoted(_text(inner))}{extend and '/' + extend}"
                yield f"{RELATIONS[str(inner.tag)]} {spelling}"


def _position(name: str) -> str:
    return name.replace("non_ignorable", "regular").replace("_", " ")


def _text(element: etree._Element) -> str:
    text = element.text or ""
    for point in element.iterchildren("cp"):
        text += _unescaped(f"\\u{point.get('hex', ''):0>4}") + (point.tail or "")
    return text.strip()


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def _simple(text: str) -> str:
    """SIL's simple rules: a letter on each line, then its lesser variants, with the least in brackets."""
    steps = []
    for line in _unescaped(text).splitlines():
        items = [(group or single).split() for group, single in SIMPLE_ITEM.findall(line)]
        if variants := [" <<< ".join(map(quoted, item)) for item in items if item]:
            steps.append(" << ".join(variants))
    return " < ".join(["&[before 1][first regular]", *steps]) if steps else ""
