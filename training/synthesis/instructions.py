"""What the `instruct` recipe learns from, in what shares, and what it is scored on."""

import heapq
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import starmap
from math import sqrt
from random import Random
from statistics import fmean
from typing import get_args

from training.spec.events import Choice
from training.spec.needs import Instructing
from training.spec.options import Options, Variant
from training.spec.rows import InstructionRow, PairRow
from training.synthesis.asking import english
from training.synthesis.asking.wordings import Wordings
from training.synthesis.exchanges import Exchange, Lesson, Lessons, Twins, fixed
from training.synthesis.streams import epochs, shuffled
from workbench.writing import tags
from workbench.writing.romanising import romanised
from workbench.writing.text import DISTINCTIVE_BYTES, letters

WEIGHTS = {
    "imported": 6,
    "translation into the language": 4,
    "translation out of the language": 4,
    "glossing": 1.5,
    "definitions": 1,
    "word look-ups": 1,
    "words in use": 0.5,
    "replay": 1.5,
    "cross-lingual": 1,
    "english-first": 1,
    "romanised": 1.5,
}
"""Each kind's share of the letters trained on, if it has `PLENTY` lessons. More than that adds nothing."""
PLENTY = 500
PASSES = 3
WORN = 10
"""After its passes a kind is drawn this many times less often: enough to keep it, and not to memorise it."""
FEWEST_TO_SET_ASIDE, SET_ASIDE = 100, 32
FEWEST_ENGLISH_TESTS = 10

Held = list[tuple[str, Exchange]]
"""Held-out examples, each with its kind."""


class Instructions:
    def __init__(self, data: Instructing, options: Options, seed: int, chats: bool = True) -> None:
        """`chats` tells whether the base model already follows instructions."""
        self.data, self.seed, self.chats = data, seed, chats
        self.notes: list[str] = []
        gloss_language = data.parallel.evidence.gloss_language
        self.wordings = Wordings.between(data.language, gloss_language)
        if not tags.same_language(self.wordings.language, gloss_language):
            self.notes.append(
                f"Requests are worded in English, as Kusanya has none in {self.wordings.gloss}."
            )
        self.lessons = Lessons(self.wordings)
        self.pairs, self.imported = data.parallel.train, _of(data.own, "train")
        self.phrases, self.lexemes = data.parallel.evidence.phrases, data.parallel.evidence.lexemes
        self.foreign = _of(data.foreign, "train")
        self.test = self._held(data.parallel.test, _of(data.own, "test"))
        self.dev = self._held(data.parallel.dev, _of(data.own, "dev")) or self._set_aside()

        usage = list(self.lessons.usage(self.pairs, self.lexemes))
        self.kinds = self._built(self.lessons) | {
            "imported": [fixed(Exchange.of(row)) for row in self.imported],
            "words in use": [own for own, _ in usage],
        }
        variants = self._variants(usage)
        self.choice = self._choose(variants, options.variants)
        self.kinds |= {name: variants[name] for name in self.variants}

        tests = [
            row for row in data.foreign if row.split != "train" and tags.same_language(row.language, "en")
        ]
        given = (
            map(Exchange.of, tests) if len(tests) >= FEWEST_ENGLISH_TESTS else starmap(Exchange, english.TEST)
        )
        self.english_test = _shuffled([("English", exchange) for exchange in given])

    @property
    def unanswered(self) -> list[str]:
        """Requests for the base model to answer itself, when there are no imported examples to replay."""
        return english.REPLAY if "replay" in self.variants and not self.kinds["replay"] else []

    def replay(self, answered: Sequence[Exchange]) -> None:
        self.kinds["replay"] = [fixed(exchange) for exchange in answered if exchange.answer]

    @property
    def texts(self) -> list[str]:
        """The training text that is in the language, for a vocabulary to be learnt from."""
        texts = [pair.text for pair in self.pairs] + [phrase.text for phrase in self.phrases]
        texts += [lexeme.forms[0] for lexeme in self.lexemes]
        return list(dict.fromkeys(texts + [row.answer for row in self.imported]))

    @property
    def glosses(self) -> list[str]:
        """Training text in the gloss language and in English, which must keep its tokens."""
        texts = [pair.translation for pair in self.pairs] + [row.answer for row in self.foreign]
        return texts + [lexeme.gloss or lexeme.definition for lexeme in self.lexemes]

    @property
    def letters(self) -> str:
        """All that the model must be able to write."""
        return self.data.parallel.letters

    @property
    def shares(self) -> dict[str, float]:
        weights = {
            name: weight * sqrt(min(1, len(lessons) / PLENTY))
            for name, weight in WEIGHTS.items()
            if (lessons := self.kinds.get(name))
        }
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    @property
    def summary(self) -> str:
        kinds = (f"{name} {len(self.kinds[name]):,} ({share:.0%})" for name, share in self.shares.items())
        return f"Examples, and their shares of the training: {', '.join(kinds)}."

    @property
    def worth(self) -> int:
        """How many examples are worth training on. Any more would only be memorised."""
        return PASSES * sum(len(lessons) for name, lessons in self.kinds.items() if name != "replay")

    def stream(self) -> Iterator[tuple[str, Exchange]]:
        """Endless. The kind that is furthest behind its share comes next, so a short run sees them all."""
        random, shares = Random(self.seed), self.shares
        sources = {name: enumerate(epochs(self.kinds[name], random)) for name in shares}
        queue = sorted((0.0, name) for name in shares)
        while True:
            given, name = queue[0]
            drawn, lesson = next(sources[name])
            exchange = lesson(random)
            worn = name != "replay" and drawn >= PASSES * len(self.kinds[name])
            heapq.heapreplace(queue, (given + exchange.letters / shares[name] * (WORN if worn else 1), name))
            yield name, exchange

    def _built(self, lessons: Lessons) -> dict[str, list[Lesson]]:
        return {
            "translation into the language": lessons.into(self.pairs),
            "translation out of the language": lessons.out_of(self.pairs),
            "glossing": lessons.glossing(self.phrases),
            "definitions": lessons.definitions(self.lexemes),
            "word look-ups": lessons.look_ups(self.lexemes),
        }

    def _variants(self, usage: list[Twins]) -> dict[Variant, list[Lesson]]:
        # Imported examples are real requests, so the made-up ones stand in only for what they leave short.
        twins = list(self._translated())
        twins += usage[: max(0, PLENTY - len(twins))] if twins else usage
        return {
            "replay": [fixed(Exchange.of(row)) for row in self.foreign],
            "cross-lingual": [partial(self.lessons.crossed, both) for both in twins],
            "english-first": [partial(self.lessons.pivoted, both) for both in twins],
            "romanised": self._romanised(),
        }

    def _translated(self) -> Iterator[Twins]:
        """Imported examples that came with a translation, or whose two sides are in the parallel text."""
        known = {letters(pair.text): pair.translation for pair in self.pairs}
        gloss_language = self.data.parallel.evidence.gloss_language
        for row in self.imported:
            prompt, answer = known.get(letters(row.prompt)), known.get(letters(row.answer))
            if (given := row.translation) and tags.same_language(given.language, gloss_language):
                prompt, answer = given.prompt, given.answer
            if prompt and answer and not row.history:
                yield fixed(Exchange.of(row)), fixed(Exchange(prompt, answer))

    def _romanised(self) -> list[Lesson]:
        latin = Lessons(self.wordings, partial(romanised, language=self.data.language))
        texts = self.texts
        if fmean([latin.spell(text) != text for text in texts[:: 1 + len(texts) // 200]] or [0]) < 1 / 2:
            return []
        return [
            *(lesson for lessons in self._built(latin).values() for lesson in lessons),
            *(partial(latin.respelt, Exchange.of(row)) for row in self.imported),
            *(partial(latin.transliterated, text) for text in texts),
        ]

    def _choose(self, made: dict[Variant, list[Lesson]], asked: list[Variant] | None) -> Choice:
        untranslated = "no imported example has a translation, and no translated sentence shows a headword"
        lacks = {
            "replay": "none are imported, and the base model was not tuned to answer requests itself",
            "romanised": "the language is already written in Latin letters",
        }
        wanted: Sequence[Variant] = get_args(Variant) if asked is None else asked
        self.variants = [n for n in dict.fromkeys(wanted) if made[n] or (n == "replay" and self.chats)]
        self.notes += [
            f"There are no {name} examples: {lacks.get(name, untranslated)}."
            for name in wanted
            if name not in self.variants
        ]
        reason = "they are all that the project's data can give" if asked is None else "you chose them"
        return Choice(name="variants", value=list(self.variants), reason=reason)

    def _held(self, pairs: Sequence[PairRow], rows: Sequence[InstructionRow]) -> Held:
        """In an order and with wordings that no seed changes, so that runs can be compared."""
        held = [("imported examples", Exchange.of(row)) for row in rows]
        for name, make in (("into", self.lessons.into), ("out of", self.lessons.out_of)):
            held += [
                (f"translation {name} the language", lesson(Random(pair.text)))
                for pair, lesson in zip(pairs, make(pairs), strict=True)
            ]
        return _shuffled(held)

    def _set_aside(self) -> Held:
        """Development examples taken from the training ones, which are then learnt in no form."""
        texts = {
            letters(text) for text in (*(p.text for p in self.pairs), *(r.prompt for r in self.imported))
        }
        if len(texts) < FEWEST_TO_SET_ASIDE:
            return []
        aside = set(Random(0).sample(sorted(texts), min(SET_ASIDE, len(texts) // 10)))
        pairs = [pair for pair in self.pairs if letters(pair.text) in aside]
        rows = [row for row in self.imported if letters(row.prompt) in aside]
        self._withhold(aside, [pair.translation for pair in pairs] + [row.answer for row in rows])
        self.notes.append(f"{len(aside)} training examples are set aside, to tell when to stop.")
        return self._held(pairs, rows)

    def _withhold(self, asked: set[str], answers: list[str]) -> None:
        """Drop all that holds one of these texts whole. A short answer, such as "Yes", gives nothing away."""
        held = asked | {key for key in map(letters, answers) if len(key.encode()) >= DISTINCTIVE_BYTES}

        def free(*texts: str) -> bool:
            return held.isdisjoint(map(letters, texts))

        def is_free(row: InstructionRow) -> bool:
            twin = (row.translation.prompt, row.translation.answer) if row.translation else ()
            return free(row.prompt, row.answer, *twin, *(text for _, text in row.history))

        self.pairs = [pair for pair in self.pairs if free(pair.text, pair.translation)]
        self.phrases = [phrase for phrase in self.phrases if free(phrase.text)]
        self.lexemes = [each for each in self.lexemes if free(*each.forms, each.gloss, each.definition)]
        self.imported, self.foreign = (
            list(filter(is_free, self.imported)),
            list(filter(is_free, self.foreign)),
        )


def _shuffled(held: Held) -> Held:
    return shuffled(held, lambda example: example[1].prompt)


def _of(rows: Sequence[InstructionRow], split: str) -> list[InstructionRow]:
    return [row for row in rows if row.split == split]
