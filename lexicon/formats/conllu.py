"""CoNLL-U, the format of Universal Dependencies.

Only words, tags and trees are wanted, and splitting out just those is many times faster than a full parse.
"""

import re
from collections.abc import Iterator
from sys import intern

from lexicon.formats.decoding import first_lines, tidy
from lexicon.formats.items import Labelled, Skip
from lexicon.formats.limits import MAX_LABEL, SAMPLE

FORM, UPOS, HEAD, DEPREL = 1, 3, 6, 7
TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")
_WORD_LINE = re.compile(r"\d+([-.]\d+)?(\t[^\t]+){9}\s*")


def is_conllu(text: str) -> bool:
    lines = [line for line in first_lines(text, SAMPLE) if line.strip() and not line.startswith("#")]
    # A table of ten columns with numbered rows has a header, or no field left out as `_`.
    words = [line for line in lines if _WORD_LINE.fullmatch(line)]
    return len(words) > len(lines) / 2 and lines[0][0].isdigit() and any("\t_" in line for line in words)


def sentences(text: str, form: int = FORM, tag: int = UPOS) -> Iterator[Labelled | Skip]:
    """The syntactic words of each sentence, without the ranges of contractions and without empty nodes."""
    block: list[str] = []
    words = False
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        blank = not line or line.isspace()
        # A comment after words starts a sentence too, as where two files were joined.
        if block and (blank or (words and line[0] == "#")):
            if words:
                yield _sentence(block, number - len(block), form, tag)
            block, words = [], False
        if not blank:
            block.append(line)
            words = line[0] != "#"


def _sentence(lines: list[str], start: int, form: int, tag: int) -> Labelled | Skip:
    place, text = f"line {start}", ""
    tokens: list[str] = []
    tags: list[str] = []
    heads: list[str] = []
    relations: list[str] = []
    for number, line in enumerate(lines, start):
        if line[0] == "#":
            if comment := TEXT_COMMENT.match(line):
                text = tidy(comment[1])
            continue
        fields = line.rstrip().split("\t")
        if len(fields) != 10:
            return Skip(place, f"line {number} does not have the 10 fields of CoNLL-U, but {len(fields)}")
        if "-" in fields[0] or "." in fields[0]:
            continue
        if fields[0].strip() != str(len(tokens) + 1):
            return Skip(place, f"line {number} should hold word {len(tokens) + 1} of its sentence")
        tokens.append(tidy(fields[form]))
        tags.append(intern(tidy(fields[tag])))
        heads.append(fields[HEAD])
        relations.append(fields[DEPREL])
    return Labelled(place, text or " ".join(tokens), tuple(tokens), tuple(tags), "", *_tree(heads, relations))


def _tree(given: list[str], relations: list[str]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Nothing, unless every word leads to one root. The tags are worth keeping without it."""
    try:
        heads = tuple(map(int, given))
    except ValueError:
        return (), ()
    children: dict[int, list[int]] = {}
    for word, head in enumerate(heads, 1):
        children.setdefault(head, []).append(word)
    reached = list(children.get(0, ())[:1])
    for word in reached:
        reached.extend(children.get(word, ()))
    if not heads or len(reached) < len(heads) or max(map(len, relations)) > MAX_LABEL:
        return (), ()
    if not "".join(relations).isprintable():
        return (), ()
    return heads, tuple(intern(tidy(relation)) for relation in relations)
