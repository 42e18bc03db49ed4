"""Rewrite a classified text. Its label, spacing and untranslated words stay."""

from random import Random

from training.synthesis.glosses import WORD
from training.synthesis.lexicon import Lexicon
from training.synthesis.sentence import Sentence


def rewrite(lexicon: Lexicon, sentence: Sentence, random: Random) -> Sentence:
    (text,) = sentence.tokens
    found = list(WORD.finditer(text))
    tokens = [match[0] for match in found]
    rewritten, done = "", 0
    for span in lexicon.spans(tokens):
        if span.senses:
            # Where the gloss language has no spaces, two translations would run together.
            gap = text[done : found[span.start].start()] or (" " if done else "")
            rewritten += gap + " ".join(random.choice(span.senses).written_like(tokens, span.start))
            done = found[span.end - 1].end()
    return Sentence([rewritten + text[done:]], sentence.labels)
