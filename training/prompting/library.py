"""Retrieving the evidence for a request."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import regex

from lexicon.documents.interlinear import BOUNDARIES, UNKNOWN, Word
from lexicon.glossing.evidence import Lexeme, Suggestion
from training.prompting.evidence import Example, Found, Languages, Part, Passage, Piece
from training.prompting.index import Index
from training.prompting.tasks import Request, Task
from workbench.writing import words
from workbench.writing.folding import Folding
from workbench.writing.text import letters

if TYPE_CHECKING:
    from lexicon.glossing.glosser import Glosser

MOST_EXAMPLES = 8
MOST_PASSAGES = 3
MOST_ANALYSES = 3
MOST_SENSES = 3
MOST_FORMS = 3
LONGEST_PHRASE = 4
LONGEST_DEFINITION = 200
SURE = 0.7
PLAUSIBLE = 0.1
EDGE = 4

MORPHEME_BREAK = regex.compile(rf"[\s{regex.escape(BOUNDARIES)}]+")
GLOSS_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")
PERSON = regex.compile(r"([1-4])(\p{L}+)")

# The order in which pieces are kept.
GLOSS, ENTRY, FIRST_EXAMPLES, ABBREVIATION, FURTHER_ENTRY, FIRST_PASSAGE, EXAMPLE, PASSAGE = range(8)


class Library:
    """Build it once for many requests. Each index is made when it is first needed."""

    def __init__(
        self,
        languages: Languages,
        examples: Iterable[Example] = (),
        passages: Iterable[Passage] = (),
        abbreviations: Mapping[str, str] | None = None,
        alphabet: Sequence[str] = (),
        confusables: Iterable[Sequence[str]] = (),
    ) -> None:
        self.languages = languages
        # Of the copies of an example, the one with glosses is kept.
        usable = sorted((e for e in examples if e.text and e.translation), key=lambda e: bool(e.glosses))
        self._examples = list({(e.text, e.translation): e for e in usable}.values())
        self._passages = list(passages)
        self._abbreviations = abbreviations or {}
        self._alphabet = alphabet
        self._fold = Folding(alphabet, confusables)

    def find(self, request: Request, glosser: "Glosser") -> Found:
        analyses: list[list[Suggestion]] = []
        if request.task is Task.INTO:
            pieces = list(self._words_for(request.text, glosser))
            chosen = self._by_translation.cover(self._query(request.text.split()), MOST_EXAMPLES)
            examples = [self._examples[at] for at in chosen]
            glosses = [example.glosses for example in examples[:3]]
            morphemes: list[str] = []
        else:
            analyses = self._analyses(request, glosser)
            pieces = [*_glosses(analyses), *_entries(analyses, glosser)]
            morphs = [morph for best, *_ in analyses for morph in best.word.morphs]
            tokens = [best.word.form for best, *_ in analyses] + [morph.bare for morph in morphs]
            examples = [self._examples[at] for at in self._by_text.cover(self._query(tokens), MOST_EXAMPLES)]
            glosses = [best.word.glosses for best, *_ in analyses]
            morphemes = [morph.form for morph in morphs]
        pieces += [_example(example, at) for at, example in enumerate(examples)]
        pieces += self._grammar(glosses, morphemes)
        used = self._marks(" ".join([*glosses, *(piece.text for piece in pieces)]))
        pieces += [
            Piece(Part.ABBREVIATIONS, mark, f"{mark} = {_line(meaning)}", rank=ABBREVIATION)
            for mark in used
            if (meaning := self._abbreviations.get(mark))
        ]
        return Found(self.languages, pieces, analyses)

    def _analyses(self, request: Request, glosser: "Glosser") -> list[list[Suggestion]]:
        unordered = request.task in (Task.REORDER, Task.KEYWORDS)
        return [
            suggestions
            for text in (request.items if unordered else [request.text, *request.choices])
            for suggestions in glosser.suggest(
                [Word(form) for form in words.split(text, self._alphabet)], most=MOST_ANALYSES
            )
            if suggestions[0].origin != "punctuation"
        ]

    def _words_for(self, text: str, glosser: "Glosser") -> Iterator[Piece]:
        for word in dict.fromkeys(filter(letters, words.split(text))):
            if forms := glosser.reverse(word)[:MOST_FORMS]:
                yield Piece(Part.DICTIONARY, word, f"{word}: {', '.join(forms)}", rank=ENTRY)

    def _grammar(self, glosses: list[str], morphemes: list[str]) -> list[Piece]:
        marks = self._marks(" ".join(glosses))
        query = {f"linked {mark}": 3.0 for mark in marks} | {f"mark {mark}": 1.0 for mark in marks}
        query |= {f"morpheme {self._fold(form)}": 2.0 for form in morphemes}
        chosen = [self._passages[at] for at in self._by_marker.cover(query, MOST_PASSAGES, enough=0.25)]
        return [
            Piece(
                Part.GRAMMAR,
                p.title,
                f"{_line(p.title)}: {p.text}",
                str(p.note),
                PASSAGE if at else FIRST_PASSAGE,
            )
            for at, p in enumerate(chosen)
        ]

    def _marks(self, text: str) -> list[str]:
        """The abbreviations in a text: those that the project lists, and whatever is in capitals."""
        found: list[str] = []
        for part in GLOSS_PART.findall(text):
            if part in self._abbreviations or (part.isupper() and len(part) > 1):
                found.append(part)
                if part not in self._abbreviations and (person := PERSON.fullmatch(part)):
                    found += person.groups()
        return list(dict.fromkeys(found))

    def _features(self, token: str) -> list[str]:
        """Each word whole, and its two ends, which other forms of the word or of its affixes share."""
        found = []
        for word in words.split(token, self._alphabet) if words.UNSPACED.search(token) else [token]:
            for key in self._fold(word).split() if any(map(str.isalnum, word)) else ():
                found += [key, f"{key[:EDGE]} >", f"< {key[-EDGE:]}"]
        return found

    def _query(self, tokens: Iterable[str]) -> dict[str, float]:
        return {name: 0.4 if " " in name else 1.0 for token in tokens for name in self._features(token)}

    @cached_property
    def _by_text(self) -> Index:
        return Index(
            ({*e.text.split(), *MORPHEME_BREAK.split(e.segments)} for e in self._examples), self._features
        )

    @cached_property
    def _by_translation(self) -> Index:
        return Index((example.translation.split() for example in self._examples), self._features)

    @cached_property
    def _by_marker(self) -> Index:
        def features(passage: Passage) -> Iterator[str]:
            yield from (f"linked {mark}" for mark in self._marks(" ".join(passage.glosses)))
            yield from (f"mark {mark}" for mark in self._marks(f"{passage.title} {passage.text}"))
            yield from (f"morpheme {self._fold(form)}" for form in passage.morphemes)

        return Index(map(features, self._passages), lambda name: [name])


def _glosses(analyses: list[list[Suggestion]]) -> Iterator[Piece]:
    for best, *others in analyses:
        text = _analysis(best)
        if best.word.glosses and best.confidence < SURE:
            rivals = [_analysis(s) for s in others if s.word.glosses and s.confidence >= PLAUSIBLE]
            text = " or ".join(dict.fromkeys([text, *rivals])) + " (unsure)"
        yield Piece(Part.GLOSSES, best.word.form, f"{best.word.form}: {text}", rank=GLOSS)


def _analysis(suggestion: Suggestion) -> str:
    word = suggestion.word
    return _line(word.glosses or UNKNOWN) + (f" [{word.segments}]" if len(word.morphs) > 1 else "")


def _entries(analyses: list[list[Suggestion]], glosser: "Glosser") -> Iterator[Piece]:
    seen: set[tuple[str, str]] = set()
    for best, *_ in analyses:
        linked = [glosser.lexeme(morph.entry, morph.sense) for morph in best.word.morphs if morph.entry]
        for lexeme in filter(None, [*linked, *glosser.lookup(best.word.form)[:MOST_SENSES]]):
            if (lexeme.entry, lexeme.sense) not in seen:
                seen.add((lexeme.entry, lexeme.sense))
                rank = ENTRY if lexeme in linked else FURTHER_ENTRY
                yield Piece(Part.DICTIONARY, lexeme.forms[0], _sense(lexeme), lexeme.entry, rank)


def _sense(lexeme: Lexeme) -> str:
    meaning = "; ".join(dict.fromkeys(filter(None, [lexeme.gloss, lexeme.definition])))
    if len(meaning) > LONGEST_DEFINITION:
        meaning = meaning[:LONGEST_DEFINITION] + "…"
    return _line(f"{lexeme.forms[0]}{f' ({lexeme.pos})' if lexeme.pos else ''}: {meaning}")


def _example(example: Example, at: int) -> Piece:
    text = "\n".join(map(_line, filter(None, [example.text, example.glosses, example.translation])))
    return Piece(Part.EXAMPLES, example.text, text, example.ref, FIRST_EXAMPLES if at < 3 else EXAMPLE)


def _line(text: str) -> str:
    return " ".join(text.split())
