"""A project's records as requests and answers. Each is a lesson, worded afresh whenever it is drawn."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from lexicon.documents.interlinear import BOUNDARIES, Phrase
from lexicon.glossing.evidence import Lexeme
from training.spec.chat import Message
from training.spec.rows import InstructionRow, PairRow
from training.synthesis.asking.wordings import Wordings
from workbench.writing import words

MOST_MEANINGS = 3
MOST_MEANING_LETTERS = 200
LIST_WORDS = 6


@dataclass(frozen=True)
class Exchange:
    prompt: str
    answer: str
    history: Sequence[tuple[str, str]] = ()
    finished: bool = True
    """False for an answer that was cut short, whose end must not be learnt."""

    @classmethod
    def of(cls, row: InstructionRow) -> "Exchange":
        return cls(row.prompt, row.answer, tuple(row.history))

    @property
    def messages(self) -> list[Message]:
        """All that comes before the answer."""
        turns = (*self.history, ("user", self.prompt))
        return [Message.model_validate({"role": role, "content": text}) for role, text in turns]

    @property
    def letters(self) -> int:
        return len(self.prompt) + len(self.answer) + sum(len(text) for _, text in self.history)


Lesson = Callable[[Random], Exchange]
Twins = tuple[Lesson, Lesson]
"""One lesson in the language, and the same in the gloss language."""


def fixed(exchange: Exchange) -> Lesson:
    return lambda _: exchange


@dataclass(frozen=True)
class Lessons:
    """Makes lessons. `spell` rewrites whatever is in the language, and leaves the gloss language alone."""

    wordings: Wordings
    spell: Callable[[str], str] = str

    def out_of(self, pairs: Iterable[PairRow]) -> list[Lesson]:
        return [partial(self._ask, "from", pair.text, pair.translation) for pair in pairs]

    def into(self, pairs: Iterable[PairRow]) -> list[Lesson]:
        return [partial(self._tell, "into", pair.translation, pair.text) for pair in pairs]

    def definitions(self, lexemes: Iterable[Lexeme]) -> list[Lesson]:
        found = ((lexeme.forms[0], lexeme.definition or lexeme.gloss) for lexeme in lexemes)
        return self._entries(self._ask, "definition", found)

    def look_ups(self, lexemes: Iterable[Lexeme]) -> list[Lesson]:
        found = ((lexeme.gloss or lexeme.definition, lexeme.forms[0]) for lexeme in filter(_is_word, lexemes))
        return self._entries(self._tell, "look-up", found)

    def glossing(self, phrases: Iterable[Phrase]) -> list[Lesson]:
        """Only of sentences in which a person has glossed every word."""
        spoken = (
            (phrase.text, [word for word in phrase.words if not word.punctuation]) for phrase in phrases
        )
        return [
            partial(self._gloss, text, " ".join(w.segments for w in said), " ".join(w.glosses for w in said))
            for text, said in spoken
            if said and all(word.is_confirmed for word in said)
        ]

    def usage(self, pairs: Sequence[PairRow], lexemes: Iterable[Lexeme]) -> Iterator[Twins]:
        """A sentence shows the use of its rarest headword whose meaning stands in its translation."""
        meanings = defaultdict[str, set[str]](set)
        for lexeme in filter(_is_word, lexemes):
            meanings[lexeme.forms[0].casefold()].update(_meanings(lexeme))
        sentences = [words.split(pair.text) for pair in pairs]
        counts = Counter(word.casefold() for sentence in sentences for word in sentence)
        for pair, sentence in zip(pairs, sentences, strict=True):
            translated = set(words.split(pair.translation.casefold()))
            shown = [
                (counts[word.casefold()], word, min(shared))
                for word in sentence
                if (shared := translated.intersection(meanings.get(word.casefold(), ())))
            ]
            if shown:
                _, word, meaning = min(shown)
                yield (
                    partial(self._word, "usage", word, pair.text),
                    partial(self._word, "usage", meaning, pair.translation),
                )

    def crossed(self, twins: Twins, random: Random) -> Exchange:
        own, gloss = (lesson(random) for lesson in twins)
        cue, asked, answered = random.choice((("in own", gloss, own), ("in gloss", own, gloss)))
        return self._word(cue, asked.prompt, answered.answer, random)

    def pivoted(self, twins: Twins, random: Random) -> Exchange:
        own, gloss = (lesson(random) for lesson in twins)
        names = self.wordings
        answer = f"{names.gloss}: {gloss.prompt}\n{gloss.answer}\n\n{names.own}: {own.answer}"
        return self._word("gloss first", own.prompt, answer, random)

    def respelt(self, exchange: Exchange, random: Random) -> Exchange:
        """Someone who writes in Latin letters is answered in them."""
        history = tuple((role, self.spell(text)) for role, text in exchange.history)
        if (prompt := self.spell(exchange.prompt)) == exchange.prompt:
            prompt = self.wordings.ask("in Latin", prompt, random.getrandbits(16))
        return Exchange(prompt, self.spell(exchange.answer), history)

    def transliterated(self, text: str, random: Random) -> Exchange:
        ways = (("romanise", text, self.spell(text)), ("unromanise", self.spell(text), text))
        return self._word(*random.choice(ways), random)

    def _word(self, what: str, text: str, answer: str, random: Random) -> Exchange:
        return Exchange(self.wordings.ask(what, text, random.getrandbits(16)), answer)

    def _ask(self, what: str, own: str, gloss: str, random: Random) -> Exchange:
        return self._word(what, self.spell(own), gloss, random)

    def _tell(self, what: str, gloss: str, own: str, random: Random) -> Exchange:
        plain = self._word(what, gloss, own, random)
        return (
            plain if self.spell(own) == own else self._word("in Latin", plain.prompt, self.spell(own), random)
        )

    def _gloss(self, text: str, segments: str, glosses: str, random: Random) -> Exchange:
        if segments != text and random.random() < 1 / 3:
            return self._ask("segmenting", text, f"{self.spell(segments)}\n{glosses}", random)
        return self._ask("glossing", text, glosses, random)

    def _entries(
        self, word: Callable[[str, str, str, Random], Exchange], what: str, found: Iterable[tuple[str, str]]
    ) -> list[Lesson]:
        """Half are asked for in lists, since a chat's frame around one word is longer than the word."""
        answers = defaultdict[str, dict[str, None]](dict)
        for asked, answer in found:
            if max(len(asked), len(answer)) <= MOST_MEANING_LETTERS:
                answers[" ".join(asked.split())][" ".join(answer.split())] = None
        entries = [(asked, "; ".join(list(given)[:MOST_MEANINGS])) for asked, given in answers.items()]

        def lesson(entry: tuple[str, str], random: Random) -> Exchange:
            if random.random() < 1 / 2:
                return word(what, *entry, random)
            listed = dict([entry, *random.choices(entries, k=random.randint(1, LIST_WORDS - 1))])
            return word(f"{what}s", "\n".join(listed), "\n".join(listed.values()), random)

        return [partial(lesson, entry) for entry in entries]


def _is_word(lexeme: Lexeme) -> bool:
    return lexeme.forms[0].strip(BOUNDARIES) == lexeme.forms[0]


def _meanings(lexeme: Lexeme) -> Iterator[str]:
    """The last word of each short gloss, so that "to go" and "a well" match too."""
    for gloss in (lexeme.gloss or lexeme.definition).casefold().replace(",", ";").split(";"):
        if 0 < len(said := gloss.partition("(")[0].split()) <= 2:
            yield said[-1]
