"""A dictionary turned round: from the gloss language's words and phrases to the language's own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from training.spec.rows import WordRow
from training.synthesis.glosses import Key, forms, key, meanings, without_opener


@dataclass(frozen=True)
class Sense:
    words: tuple[str, ...]
    pos: str
    capitalised: bool
    """Whether the gloss has a capital, as `May` and `I` do."""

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


class Lexicon:
    def __init__(self, rows: Iterable[WordRow]) -> None:
        exact: dict[Key, dict[Sense, None]] = defaultdict(dict)
        bare: dict[Key, dict[Sense, None]] = defaultdict(dict)
        for row in rows:
            for meaning in meanings(row.gloss):
                for words in forms(row.headword):
                    sense = Sense(words, row.pos, meaning[0].isupper())
                    exact[key(meaning)][sense] = None
                    bare[key(without_opener(meaning, row.gloss_language))][sense] = None
        # "to you" must not compete with a gloss "you", but "to book" (a verb) may with "book" (a noun).
        for gloss, senses in bare.items():
            exact[gloss] |= {sense: None for sense in senses if sense.pos} if exact[gloss] else senses
        self.senses = {gloss: list(senses) for gloss, senses in exact.items()}
        self._beginnings = {gloss[:length] for gloss in exact for length in range(1, len(gloss) + 1)}

    def spans(
        self, tokens: Sequence[str], allowed: Callable[[int, int], bool] = lambda start, end: True
    ) -> Iterator[Span]:
        """Cover the tokens from left to right, taking the longest `allowed` gloss at each place."""
        keys = [key(token) for token in tokens]
        start = 0
        while start < len(tokens):
            span = Span(start, start + 1, [])
            phrase: Key = ()
            for end in range(start + 1, len(tokens) + 1):
                phrase += keys[end - 1]
                if phrase not in self._beginnings:
                    break
                if (senses := self.senses.get(phrase)) and allowed(start, end):
                    capital = tokens[start][:1].isupper() and start > 0
                    span = Span(start, end, [s for s in senses if s.capitalised == capital] or senses)
            yield span
            start = span.end

    def coverage(self, sentences: Iterable[Sequence[str]]) -> float:
        """The share of the sentences' words that have a translation; punctuation and numbers do not count."""
        known = total = 0
        for tokens in sentences:
            for span in self.spans(tokens):
                words = sum(any(map(str.isalpha, token)) for token in tokens[span.start : span.end])
                total += words
                known += words if span.senses else 0
        return known / max(total, 1)
