"""Changing where a phrase's words begin and end, with no analysis lost that can be kept."""

from difflib import SequenceMatcher

import regex
from msgspec.structs import replace

from lexicon.corpus.models import Document
from lexicon.documents.interlinear import Phrase, Word
from lexicon.documents.line_merging import AROUND
from lexicon.texts import store
from workbench.errors import Refusal
from workbench.projects.models import WritingSystem
from workbench.writing.words import UNSPACED

# A quotation that ends a sentence is followed by no small letter, as “Go!” he said is.
ENDING = regex.compile(
    r"""(\p{Sentence_Terminal}+)(?:[\p{Pe}\p{Pf}"']+\s++(?!\p{Ll})|\s+)|([。！？]+)\p{Pe}*"""
)


def words(phrase: Phrase, document: Document) -> list[Word]:
    return phrase.words or store.unanalysed(phrase, document)


def sentences(text: str, system: WritingSystem) -> list[str]:
    """A mark that the alphabet lists, such as `!`, ends none."""
    letters = set("".join(system.alphabet))
    ends = [found.end() for found in ENDING.finditer(text) if not letters.issuperset(found[1] or found[2])]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [piece for piece in pieces if piece]


def places(before: list[Word], after: list[Word]) -> dict[int, int]:
    """Where each word that is still there has gone. One that only moved, or changed its case, still is."""
    old, new = ([AROUND.sub("", w.form).casefold() or w.form for w in each] for each in (before, after))
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    found = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
    free = sorted(set(range(len(new))) - set(found.values()))
    for place in (place for place in range(len(old)) if place not in found):
        if (moved := next((index for index in free if new[index] == old[place]), None)) is not None:
            free.remove(moved)
            found[place] = moved
    return found


def retyped(phrase: Phrase, text: str, document: Document) -> Phrase:
    """Only the words whose own tokens changed are replaced."""
    if not phrase.words:
        return replace(phrase, text=text)
    old, new = (_tokens(each, phrase.words, document) for each in (phrase.text, text))
    spelt, moved = _spelt(phrase.words, old), places(old, new)
    placed, at = [], -1
    for index, word in enumerate(phrase.words):
        if index not in spelt:
            placed.append((at, word))
        elif (token := spelt[index]) in moved:
            at = moved[token]
            placed.append((at, replace(word, form=new[at].form) if word.form == old[token].form else word))
    placed += [(index, new[index]) for index in set(range(len(new))) - set(moved.values())]
    return replace(phrase, text=text, words=[word for _, word in sorted(placed, key=lambda pair: pair[0])])


def _spelt(whole: list[Word], tokens: list[Word]) -> dict[int, int]:
    """Each word's token, if it has one. A file can spell its words otherwise than its text."""
    found = places(whole, tokens)
    left = [
        [index for index, word in enumerate(each) if index not in taken and not word.punctuation]
        for each, taken in ((whole, set(found)), (tokens, set(found.values())))
    ]
    return found | dict(zip(*left, strict=True)) if len(left[0]) == len(left[1]) else found


def _tokens(text: str, earlier: list[Word], document: Document) -> list[Word]:
    """A file can take several tokens as one word: a phrase, or a word with its punctuation."""
    system, tokens = document.writing_system, store.unanalysed(Phrase(text), document)
    groups = {tuple(pieces): word for word in earlier if len(pieces := system.words(word.form)) > 1}
    sizes, forms = sorted(set(map(len, groups)), reverse=True), [token.form for token in tokens]
    grouped, at = [], 0
    while at < len(tokens):
        parts = next((run for size in sizes if (run := tuple(forms[at : at + size])) in groups), None)
        grouped.append(Word(groups[parts].form) if parts else tokens[at])
        at += len(parts) if parts else 1
    return grouped


def halves(phrase: Phrase, index: int, document: Document) -> tuple[Phrase, Phrase]:
    """Cut before a word. The first half keeps the translations, and the time of the cut is left unset."""
    whole = words(phrase, document)
    tokens = _tokens(phrase.text, whole, document)
    offsets = _starts(phrase.text, tokens)
    starts = {word: offsets[token] for word, token in _spelt(whole, tokens).items() if token in offsets}
    if 0 < index < len(whole) and index not in starts:
        raise Refusal("That word is not in the sentence's text as written: correct the text, then split it.")
    if index in starts and (opening := regex.search(r"(?<=^|\s)\p{P}+$", phrase.text[: starts[index]])):
        index = min(place for place, start in starts.items() if opening.start() <= start <= starts[index])
        starts[index] = opening.start()
    if not 0 < index < len(whole):
        raise Refusal("Choose the word that is to begin the second sentence: it cannot be the first word.")
    before, after = phrase.text[: starts[index]].strip(), phrase.text[starts[index] :]
    first = replace(phrase, text=before, words=phrase.words[:index], end=None)
    return first, Phrase(after, words=phrase.words[index:], speaker=phrase.speaker, end=phrase.end)


def _starts(text: str, whole: list[Word]) -> dict[int, int]:
    starts, at = {}, 0
    for index, word in enumerate(whole):
        if found := regex.search(regex.escape(word.form), text, pos=at):
            starts[index], at = found.span()
    return starts


def joined(first: Phrase, second: Phrase, document: Document) -> Phrase:
    if first.speaker and second.speaker and first.speaker != second.speaker:
        raise Refusal("These sentences have different speakers: give them the same one, then join them.")
    ours, theirs = first.translations, second.translations
    times = [time for time in (first.end, second.end) if time is not None]
    return replace(
        first,
        text=_run_on(first.text, second.text),
        words=[*words(first, document), *words(second, document)] if first.words or second.words else [],
        translations={tag: _run_on(ours.get(tag, ""), theirs.get(tag, "")) for tag in ours | theirs},
        speaker=first.speaker or second.speaker,
        start=second.start if first.start is None else first.start,
        end=max(times, default=None),
        items=[*first.items, *(item for item in second.items if item not in first.items)],
    )


def _run_on(first: str, second: str) -> str:
    unspaced = UNSPACED.search(first[-2:]) and UNSPACED.match(second)
    return f"{first}{'' if unspaced else ' '}{second}".strip()
