"""Rewrite a sentence tagged with parts of speech."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from training.synthesis.glosses import Key, key
from training.synthesis.lexicon import Lexicon, Sense
from training.synthesis.sentence import Sentence

_UNIVERSAL_TAGS = {
    "NOUN": "n noun nom nombre sustantivo substantivo nome",
    "VERB": "v vi vt verb verbe verbo",
    "ADJ": "adj adjective adjectif adjetivo",
    "ADV": "adv adverb adverbe adverbio advérbio",
    "PRON": "pro pron pronoun pronom pronombre pronome",
    "ADP": "adp prep post adposition preposition postposition préposition",
    "DET": "det art determiner article",
    "NUM": "num numeral",
    "INTJ": "intj interj interjection",
}
_TAG_NAMED = {name: tag for tag, names in _UNIVERSAL_TAGS.items() for name in names.split()}


class Rewriter:
    """Learns from the gloss language's sentences which tags each of the dictionary's words can bear."""

    def __init__(self, lexicon: Lexicon, sentences: Sequence[Sentence]) -> None:
        self.lexicon = lexicon
        seen: dict[Key, Counter[str]] = defaultdict(Counter)
        pairs = Counter(pair for s in sentences for pair in zip(s.tokens, s.labels, strict=True))
        for (token, tag), count in pairs.items():
            if tag:
                seen[key(token)][tag] += count
        self.frequency = {word: tags.total() for word, tags in seen.items()}
        self.tag_set = {tag for _, tag in pairs}
        self.in_headwords = Counter(
            word for senses in lexicon.senses.values() for sense in senses for word in sense.words
        )

        self.tags_of: dict[str, Counter[str]] = defaultdict(Counter)
        for gloss, senses in lexicon.senses.items():
            for sense in senses:
                if len(sense.words) == 1:
                    declared = self._declared(sense)
                    tags = [declared] if declared else [tag for tag, _ in seen[gloss].most_common(1)]
                    self.tags_of[sense.words[0]].update(tags)
        self.words_of: dict[str | None, list[Sense]] = defaultdict(list)
        for word, counts in self.tags_of.items():
            for tag, _ in counts.most_common(1):
                self.words_of[tag].append(Sense((word,), "", capitalised=False))

    def __call__(self, sentence: Sentence, random: Random) -> Sentence:
        tokens, rewritten = sentence.tokens, Sentence([], [])
        for span in self.lexicon.spans(tokens):
            # A phrase takes the tag of its rarest word: "to go" is a verb, and "a lot of" a noun.
            head = min(range(span.start, span.end), key=lambda at: self.frequency.get(key(tokens[at]), 0))
            tag = sentence.labels[head]
            senses = [sense for sense in span.senses if self._declared(sense) in (None, tag)]
            # Tags do not depend on meaning, so any word with the same tag can stand in for an unknown one.
            # Names, numbers and punctuation are alike in both languages, and stay.
            if not senses and unicodedata.category(tokens[head][:1] or " ") in ("Ll", "Lo"):
                senses = self.words_of[tag]
            if senses:
                sense = random.choice(senses)
                rewritten.tokens.extend(sense.written_like(tokens, span.start))
                rewritten.labels.extend(self._tags(sense, tag))
            else:
                rewritten.tokens.extend(tokens[span.start : span.end])
                rewritten.labels.extend(sentence.labels[span.start : span.end])
        return rewritten

    def _tags(self, sense: Sense, tag: str | None) -> list[str | None]:
        """In a phrase, a headword keeps its own tag, the rarest word takes `tag`, and others go untagged."""
        if len(sense.words) == 1:
            return [tag]
        head = min(sense.words, key=lambda word: (self.in_headwords[word], -len(word)))
        return [
            own.most_common(1)[0][0] if (own := self.tags_of.get(word)) else tag if word == head else None
            for word in sense.words
        ]

    def _declared(self, sense: Sense) -> str | None:
        """The tag that the dictionary itself gives, if it is one of the labelled data's."""
        tag = sense.pos if sense.pos in self.tag_set else _TAG_NAMED.get(sense.pos.casefold().strip(". "))
        return tag if tag in self.tag_set else None
