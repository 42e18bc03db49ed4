"""A dictionary turned round: from the gloss language's words and phrases to the language's own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from training.crosslingual.glosses import Key, forms, key, meanings, stemmer, without_opener
from training.spec.rows import WordRow
from training.synthesis import spelling
from training.synthesis.usage import Usage

CONTEXT = 4
"""How many of the words before have a say in the choice of a sense."""
SHORTEST_STEM = 3


@dataclass(frozen=True)
class Sense:
    words: tuple[str, ...]
    pos: str
    capitalised: bool
    """Whether the gloss has a capital, as `May` and `I` do."""
    gloss: Key = field(default=(), compare=False)
    """Without its opener."""

    def written_like(self, tokens: Sequence[str], start: int) -> list[str]:
        """The words, with the capitals that `tokens[start]` owes to its place and not to its spelling."""
        token, (first, *rest) = tokens[start], self.words
        if len(token) > 1 and token.isupper() and not self.capitalised:
            return [word.upper() for word in self.words]
        if token[:1].isupper() and (start == 0 or not self.capitalised):
            first = first[0].title() + first[1:]
        return [first, *rest]


@dataclass(frozen=True)
class Span:
    """`tokens[start:end]` and its translations: none if the dictionary lacks the token."""

    start: int
    end: int
    senses: list[Sense]
    inflected: bool = False
    """Whether only the stems match."""


class Lexicon:
    def __init__(self, rows: Sequence[WordRow], usage: Usage | None = None) -> None:
        """The rows have one gloss language."""
        self.usage = usage or Usage([], [], 0)
        self._stem = stemmer(rows[0].gloss_language) if rows else str
        entries: dict[tuple[Sense, Key], None] = {}
        stemmed: dict[Key, dict[Sense, None]] = defaultdict(dict)
        exact: dict[Key, dict[Sense, None]] = defaultdict(dict)
        bare: dict[Key, dict[Sense, None]] = defaultdict(dict)
        for row in _uncapitalised(rows, self.usage):
            for meaning in meanings(row.gloss):
                short = key(without_opener(meaning, row.gloss_language))
                for words in forms(row.headword):
                    sense = Sense(words, row.pos, meaning[0].isupper(), short)
                    entries[sense, short] = None
                    exact[key(meaning)][sense] = None
                    bare[short][sense] = None
                    if len("".join(stems := self._stems(short))) >= SHORTEST_STEM:
                        stemmed[stems][sense] = None
        # "to you" must not compete with a gloss "you", but "to book" (a verb) may with "book" (a noun).
        for gloss, senses in bare.items():
            exact[gloss] |= {sense: None for sense in senses if sense.pos} if exact[gloss] else senses
        self.senses = {gloss: list(senses) for gloss, senses in exact.items()}
        self.entries = [sense for sense, _ in entries]
        self._stemmed = {stems: list(senses) for stems, senses in stemmed.items()}
        self._beginnings = {
            stems[:length] for stems in map(self._stems, exact) for length in range(1, len(stems) + 1)
        }

    def spans(
        self, tokens: Sequence[str], allowed: Callable[[int, int], bool] = lambda start, end: True
    ) -> Iterator[Span]:
        """Cover the tokens from left to right, taking the longest `allowed` gloss at each place.

        A gloss that shares only its stems with the tokens serves where none is spelt like them.
        """
        keys = [key(token) for token in tokens]
        start = 0
        while start < len(tokens):
            span = Span(start, start + 1, [])
            phrase: Key = ()
            for end in range(start + 1, len(tokens) + 1):
                phrase += keys[end - 1]
                if (stems := self._stems(phrase)) not in self._beginnings:
                    break
                if (senses := self.senses.get(phrase) or self._stemmed.get(stems)) and allowed(start, end):
                    capital = tokens[start][:1].isupper() and start > 0
                    senses = [sense for sense in senses if sense.capitalised == capital] or senses
                    span = Span(start, end, senses, inflected=phrase not in self.senses)
            yield span
            start = span.end

    def choose(self, senses: Sequence[Sense], before: Sequence[str], random: Random) -> Sense:
        """Draw a sense. The project's text favours those that it uses, and uses with the words `before`."""
        if len(senses) == 1:
            return senses[0]
        weights = []
        for sense in senses:
            word = min(sense.words, key=self.usage.count)
            lift = max((self.usage.lift(word, other) for other in before[-CONTEXT:]), default=1)
            weights.append((1 + self.usage.count(word)) ** 0.5 * lift)
        return random.choices(senses, weights)[0]

    def coverage(self, sentences: Iterable[Sequence[str]]) -> float:
        """The share of the sentences' words that have a translation; punctuation and numbers do not count."""
        known = total = 0
        for tokens in sentences:
            for span in self.spans(tokens):
                words = sum(any(map(str.isalpha, token)) for token in tokens[span.start : span.end])
                total += words
                known += words if span.senses else 0
        return known / max(total, 1)

    def _stems(self, words: Key) -> Key:
        return tuple(map(self._stem, words))


def _uncapitalised(rows: Sequence[WordRow], usage: Usage) -> Iterator[WordRow]:
    """Where a whole column has capitals, as a spreadsheet gives them, only a name keeps its own."""
    columns = [
        column
        for column in ("headword", "gloss")
        if spelling.capitalised(Counter(getattr(row, column) for row in rows)) > spelling.MOST_CAPITALS
    ]
    for row in rows:
        if "headword" in columns:
            is_name = usage.capitals(row.headword.partition(" ")[0]) > 0.5
        else:
            is_name = row.headword[:1].isupper()
        lowered = {} if is_name else {column: getattr(row, column).lower() for column in columns}
        yield row.model_copy(update=lowered) if lowered else row
