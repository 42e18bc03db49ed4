"""The glosser."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from lexicon.documents.interlinear import BOUNDARIES, Morph, Phrase, Word
from lexicon.glossing.briefs import brief
from lexicon.glossing.evidence import Evidence, Lexeme, Suggestion
from workbench.writing.folding import Folding


class Glosser:
    def __init__(self, evidence: Evidence, newer: Sequence[Phrase] = ()) -> None:
        self._evidence, self._fold = evidence, Folding(evidence.letters, evidence.confusables)
        self._lexemes: dict[str, list[Lexeme]] = defaultdict(list)
        self._words: dict[str, Counter[tuple]] = defaultdict(Counter)
        self._reverse: dict[str, Counter[str]] = defaultdict(Counter)
        for lexeme in evidence.lexemes:
            self._reverse[self._fold(brief(lexeme))][lexeme.forms[0]] += 1
            for form in lexeme.forms:
                self._lexemes[self._fold(form)].append(lexeme)
        for weight, phrase in [(1, p) for p in evidence.phrases] + [(9**n, p) for n, p in enumerate(newer, 5)]:
            for word in (word for word in phrase.words if word.is_confirmed):
                morphs = tuple((m.form, m.gloss, m.pos, m.entry, m.sense) for m in word.morphs)
                self._words[self._fold(word.form)][morphs or ((word.form, word.gloss),)] += weight

    @classmethod
    def train(
        cls, evidence: Evidence, progress: Callable[[str, float], None] = lambda stage, fraction: None
    ) -> "Glosser":
        return cls(evidence)

    def dump(self) -> bytes:
        return msgspec.msgpack.encode(self._evidence)

    @classmethod
    def load(cls, data: bytes) -> "Glosser":
        return cls(msgspec.msgpack.decode(data, type=Evidence))

    def updated(self, phrases: Iterable[Phrase], lexemes: Iterable[Lexeme]) -> "Glosser":
        new = list(lexemes)
        entries = {lexeme.entry for lexeme in new}
        kept = [lexeme for lexeme in self._evidence.lexemes if lexeme.entry not in entries]
        return Glosser(msgspec.structs.replace(self._evidence, lexemes=kept + new), list(phrases))

    def suggest(self, words: Sequence[Word], translation: str = "", most: int = 1) -> list[list[Suggestion]]:
        return [self._suggest(word.form)[:most] for word in words]

    def gloss(self, lines: Iterable[tuple[str, str]], segmented: bool = False) -> Iterator[list[Suggestion]]:
        for text, _ in lines:
            yield [self._suggest(token)[0] for token in text.split()]

    def lookup(self, form: str) -> list[Lexeme]:
        return self._lexemes.get(self._fold(form), [])

    def lexeme(self, entry: str, sense: str) -> Lexeme | None:
        return next((x for x in self._evidence.lexemes if (x.entry, x.sense) == (entry, sense)), None)

    def reverse(self, word: str) -> list[str]:
        return [form for form, _ in self._reverse.get(self._fold(word), Counter()).most_common()]

    def _suggest(self, form: str) -> list[Suggestion]:
        if not any(map(str.isalnum, form)):
            return [Suggestion(Word(form, punctuation=True), 1, "punctuation")]
        seen = self._words.get(self._fold(form), Counter())
        found = [
            Suggestion(Word(form, [Morph(*m) for m in morphs], guess=True), n / (seen.total() + 0.3), "text")
            for morphs, n in seen.most_common()
        ]
        key = self._fold(form)
        for cut in range(len(key), 1, -1):
            ends = [x for x in self._lexemes.get(key[cut:], []) if x.forms[0][0] in BOUNDARIES][:1]
            for stem in self._lexemes.get(key[:cut], []) if ends or cut == len(key) else []:
                morphs = [Morph(x.forms[0], brief(x), x.pos, x.entry, x.sense) for x in (stem, *ends)]
                found.append(Suggestion(Word(form, morphs, guess=True), 0.2, "dictionary"))
        return found or [Suggestion(Word(form, [Morph(form)], guess=True), 0, "unknown")]
