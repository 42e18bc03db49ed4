"""Asking the glosser what a translator needs to know of a text's words."""

from collections.abc import Sequence
from functools import cache

from lexicon.documents.interlinear import Morph, Word
from lexicon.glossing.briefs import meanings
from lexicon.glossing.evidence import Suggestion
from lexicon.glossing.glosser import Glosser
from training.spec.translating import Cue
from workbench.writing import words

READINGS = 3
LIKELY = 0.2


def read(glosser: Glosser, texts: Sequence[str], into_own: bool, alphabet: Sequence[str]) -> list[list[Cue]]:
    if into_own:
        said = cache(lambda form: Cue(form=form, glosses=glosser.reverse(form)[:1]))
        return [[said(form) for form in words.split(text)] for text in texts]
    asked = [
        [Word(form, punctuation=not any(map(str.isalnum, form))) for form in words.split(text, alphabet)]
        for text in texts
    ]
    return [
        [_cue(glosser, word.form, readings) for word, readings in zip(text, found, strict=True)]
        for text, found in zip(
            asked, glosser.suggest_all(((text, "") for text in asked), READINGS), strict=True
        )
    ]


def is_label(part: str) -> bool:
    """Whether part of a gloss is grammar, such as `PST` or `1SG`, by the convention of capitals."""
    return part.isupper()


def _cue(glosser: Glosser, form: str, readings: list[Suggestion]) -> Cue:
    best, *others = readings
    morphs = _morphs(best.word)
    stem = _stem(morphs)
    if not stem.gloss:
        return Cue(form=form, stem=stem.bare, glosses=[form, *(m.gloss for m in morphs if m.gloss)])
    lexeme = glosser.lexeme(stem.entry, stem.sense) or next(iter(glosser.lookup(stem.form)), None)
    rivals = (_stem(_morphs(other.word)).gloss for other in others if other.confidence >= LIKELY)
    return Cue(
        form=form,
        stem=stem.bare,
        glosses=[morph.gloss for morph in morphs if morph.gloss],
        meanings=meanings(lexeme.gloss) + meanings(lexeme.definition) if lexeme else [],
        rivals=[gloss for gloss in rivals if gloss and gloss != stem.gloss],
    )


def _morphs(word: Word) -> list[Morph]:
    return word.morphs if any(m.gloss for m in word.morphs) else [Morph(word.form, word.gloss)]


def _stem(morphs: list[Morph]) -> Morph:
    return max(morphs, key=lambda morph: (not is_label(morph.gloss), len(morph.bare)))
