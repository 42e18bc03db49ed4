"""Retrieving the evidence for a request."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import regex

from lexicon.documents.interlinear import BOUNDARIES, Word
from lexicon.glossing.evidence import Suggestion
from training.prompting import wording
from training.prompting.evidence import Example, Found, Languages, Part, Passage, Piece, Rank
from training.prompting.index import Index
from training.prompting.tasks import Request, Task
from workbench.writing import words
from workbench.writing.folding import Folding

if TYPE_CHECKING:
    from lexicon.glossing.glosser import Glosser

MOST_EXAMPLES = 8
MOST_PASSAGES = 3
MOST_ANALYSES = 3
FIRST_EXAMPLES = 3
LONGEST_EXAMPLE = 1000
MOST_ENDINGS = 30
EDGE = 4

MORPHEME_BREAK = regex.compile(rf"[\s{regex.escape(BOUNDARIES)}]+")
GLOSS_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")
PERSON = regex.compile(r"([1-4])(\p{L}+)")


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
        usable = [
            e
            for e in examples
            if e.text.strip() and 0 < len(e.translation.strip()) <= LONGEST_EXAMPLE - len(e.text)
        ]
        usable.sort(key=lambda example: bool(example.glosses))
        self._examples = list({(e.text, e.translation): e for e in usable}.values())
        self._passages = list(passages)
        self._abbreviations = abbreviations or {}
        self._alphabet = alphabet
        self._fold = Folding(alphabet, confusables)

    def find(self, request: Request, glosser: "Glosser") -> Found:
        if request.task is Task.INTO:
            analyses: list[list[Suggestion]] = []
            tokens, index = words.split(request.text), self._by_translation
            pieces = list(wording.words_for(tokens, self._endings, glosser))
        else:
            analyses, index = self._analyses(request, glosser), self._by_text
            pieces = [*wording.glosses(analyses), *wording.entries(analyses, glosser)]
            tokens = [best.word.form for best, *_ in analyses]
        morphs = [morph for best, *_ in analyses for morph in best.word.morphs]
        query = self._query([*tokens, *(morph.bare for morph in morphs)])
        examples = [self._examples[at] for at in index.cover(query, MOST_EXAMPLES)]
        # Into the language, the nearest examples show which markers the sentence is likely to need.
        glosses = [best.word.glosses for best, *_ in analyses] or [
            e.glosses for e in examples[:FIRST_EXAMPLES]
        ]
        marked = [(piece, piece.text.partition(": ")[2]) for piece in pieces]
        for at, example in enumerate(examples):
            rank = Rank.FIRST_EXAMPLES if at < FIRST_EXAMPLES else Rank.EXAMPLE
            marked.append((wording.example(example, rank), example.glosses))
        for at, passage in enumerate(self._grammar(glosses, [morph.form for morph in morphs])):
            title, rank = wording.line(passage.title), Rank.PASSAGE if at else Rank.FIRST_PASSAGE
            text = f"{title}: {passage.text}" if title else passage.text
            marked.append(
                (Piece(Part.GRAMMAR, title, text, str(passage.note), rank), " ".join(passage.glosses))
            )
        return Found(self.languages, [piece for piece, _ in marked] + self._explained(marked), analyses)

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

    def _grammar(self, glosses: list[str], forms: list[str]) -> list[Passage]:
        query = {f"morpheme {form.casefold()}": 1.0 for form in forms}
        for mark in self._marks(" ".join(glosses)):
            query |= {f"about {mark}": 3.0, f"explains {mark}": 1.0, f"uses {mark}": 0.3}
        return [self._passages[at] for at in self._by_marker.cover(query, MOST_PASSAGES, enough=0.25)]

    def _explained(self, marked: list[tuple[Piece, str]]) -> list[Piece]:
        """Each abbreviation ranks with the first piece that uses it."""
        found: dict[str, Piece] = {}
        for piece, glosses in sorted(marked, key=lambda each: each[0].rank):
            for mark in self._marks(glosses):
                if mark not in found and (meaning := self._abbreviations.get(mark)):
                    text = f"{mark} = {wording.line(meaning)}"
                    found[mark] = Piece(Part.ABBREVIATIONS, mark, text, rank=max(piece.rank, Rank.ENTRY))
        return list(found.values())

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
    def _endings(self) -> list[str]:
        """How words of the gloss language most often end, by the translations and the abbreviations."""
        texts = [*(example.translation for example in self._examples[:2000]), *self._abbreviations.values()]
        vocabulary = dict.fromkeys(GLOSS_PART.findall(" ".join(texts).casefold()))
        counts = Counter(word[-size:] for word in vocabulary if len(word) > 3 for size in (1, 2))
        return [ending for ending, _ in counts.most_common(MOST_ENDINGS)]

    @cached_property
    def _by_text(self) -> Index:
        return Index(
            (dict.fromkeys(e.text.split() + MORPHEME_BREAK.split(e.segments)) for e in self._examples),
            self._features,
        )

    @cached_property
    def _by_translation(self) -> Index:
        return Index((example.translation.split() for example in self._examples), self._features)

    @cached_property
    def _by_marker(self) -> Index:
        names = {
            mark: regex.sub(r"\s*[(,;].*", "", said).casefold() for mark, said in self._abbreviations.items()
        }

        def features(passage: Passage) -> Iterator[str]:
            title, text = f" {passage.title.casefold()}", f" {passage.text.casefold()}"
            yield from (f"about {mark}" for mark in self._marks(passage.title))
            yield from (f"uses {mark}" for mark in self._marks(" ".join([*passage.glosses, passage.text])))
            yield from (f"morpheme {form.casefold()}" for form in passage.morphemes)
            for mark, name in names.items():
                if name and f" {name}" in title:
                    yield f"about {mark}"
                if name and f" {name}" in text:
                    yield f"explains {mark}"

        return Index(map(features, self._passages), lambda name: [name])
