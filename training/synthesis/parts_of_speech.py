"""Rewrite a sentence tagged with parts of speech."""

from collections import Counter, defaultdict
from functools import cache
from random import Random

from training.crosslingual.glosses import key
from training.synthesis.lexicon import Lexicon, Sense, Span
from training.synthesis.sentence import Label, Sentence, likeliest
from training.synthesis.source_tags import SMALL, SourceTags, shape


class Rewriter:
    """Learns from the gloss language's sentences which tags each of the dictionary's words can bear."""

    def __init__(self, lexicon: Lexicon, source: SourceTags) -> None:
        self.lexicon, self.source = lexicon, source
        self._declared, self._count = cache(source.declared), cache(lambda word: source.count(key(word)))
        self._in_headwords = Counter(word for sense in lexicon.entries for word in sense.words)
        tags: dict[str, Counter[str]] = defaultdict(Counter)
        for sense in lexicon.entries:
            if len(sense.words) == 1 and (tag := self._declared(sense) or source.likeliest(sense.gloss)):
                tags[sense.words[0]][tag] += 1
        self._tag_of = {word: counts.most_common(1)[0][0] for word, counts in tags.items()}
        self._words_of: dict[str, list[Sense]] = defaultdict(list)
        for word, tag in self._tag_of.items():
            self._words_of[tag].append(Sense((word,), "", capitalised=False))

    def __call__(self, sentence: Sentence, random: Random, share: float = 1) -> Sentence:
        """Translate about this `share` of the words."""
        tokens, rewritten = sentence.tokens, Sentence([], [])
        for span in self.lexicon.spans(tokens):
            # A phrase takes the tag of its rarest word: "to go" is a verb, and "a lot of" a noun.
            head = min(range(span.start, span.end), key=lambda at: self._count(tokens[at]))
            tag = likeliest(sentence.labels[head])
            if random.random() < share and (senses := self._senses(span, tokens[head], tag, random)):
                sense = self.lexicon.choose(senses, rewritten.tokens, random)
                rewritten.tokens.extend(sense.written_like(tokens, span.start))
                rewritten.labels.extend(self._tags(sense, tag))
            else:
                rewritten.tokens.extend(tokens[span.start : span.end])
                rewritten.labels.extend(sentence.labels[span.start : span.end])
        return rewritten

    def _senses(self, span: Span, head: str, tag: str, random: Random) -> list[Sense]:
        # A stem joins "runs" to "run", but also "quickly" to "quick".
        fitting = [
            sense
            for sense in span.senses
            if (self._declared(sense) or (span.inflected and self.source.likeliest(sense.gloss)) or tag)
            == tag
        ]
        # Tags do not depend on meaning, so any word with the same tag can stand in for an unknown one.
        # Names, numbers and punctuation are alike in both languages, and stay.
        if not fitting and shape(head) == SMALL and self._words_of[tag]:
            return [random.choice(self._words_of[tag])]
        return fitting

    def _tags(self, sense: Sense, tag: str) -> list[Label]:
        """In a phrase, a headword keeps its own tag, the rarest word takes `tag`, and others go untagged."""
        if len(sense.words) == 1:
            return [tag]
        head = min(sense.words, key=lambda word: (self._in_headwords[word], -len(word)))
        return [self._tag_of.get(word, tag if word == head else None) for word in sense.words]
