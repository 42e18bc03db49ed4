"""What an editor can choose for each word of a line: what is stored, then the glosser's suggestions."""

import msgspec
from msgspec.structs import replace

from lexicon.documents.interlinear import Morph, Word
from lexicon.glossing.evidence import Suggestion
from lexicon.glossing.glosser import Glosser
from lexicon.interlinear import aligning
from lexicon.interlinear.aligning import Aligned
from lexicon.texts import wording
from lexicon.texts.models import Line

MOST = 5
DOUBTFUL = 0.1
"""A suggestion with less confidence is not accepted along with its sentence."""
ORIGINS = {
    "text": "texts",
    "dictionary": "dictionary",
    "analyser": "analyser",
    "near": "near match",
    "translation": "guess from the translation",
}
STORED = {"confirmed": "confirmed", "guess": "file's guess", "partial": "unfinished", "bare": ""}


class Choice(msgspec.Struct):
    segments: str
    glosses: str
    gloss: str
    pos: str
    morphs: list[Morph] | None
    """None for those that the word has."""
    caption: str
    complete: bool
    doubtful: bool = False


def offered(line: Line, glosser: Glosser | None) -> Aligned:
    """The line with its first choices in place."""
    phrase, words = line.phrase, wording.words(line.phrase, line.document)
    found = suggestions(line, words, glosser, MOST)
    options = [
        [] if word.punctuation else _options(word, each) for word, each in zip(words, found, strict=True)
    ]
    shown = aligning.aligned(
        phrase,
        [each[0][0] if each else word for word, each in zip(words, options, strict=True)],
        line.document,
    )
    for column, word, each in zip(shown.columns, words, options, strict=True):
        if each:
            first = each[0][1]
            column.state = aligning.state(word) if first.morphs is None else "suggested"
            column.caption = "" if column.state == "confirmed" else first.caption
            column.choices = msgspec.json.encode([choice for _, choice in each]).decode()
    return shown


def suggestions(line: Line, words: list[Word], glosser: Glosser | None, most: int) -> list[list[Suggestion]]:
    translation = line.phrase.translations.get(line.document.gloss_language.tag, "")
    return glosser.suggest(words, translation, most) if glosser and words else [[] for _ in words]


def _options(word: Word, suggested: list[Suggestion]) -> list[tuple[Word, Choice]]:
    options = [(word, _choice(word, None, STORED[aligning.state(word)]))] if word.glosses else []
    for each in (each for each in suggested if each.origin in ORIGINS and each.word.glosses):
        morphs = [replace(morph, items=[], kept=None) for morph in each.word.morphs]
        other = replace(word, morphs=morphs, gloss=each.word.gloss, pos=each.word.pos or word.pos)
        if morphs and not word.guess:
            other.gloss = word.gloss or other.gloss
        if not any(_same(other, earlier) for earlier, _ in options):
            choice = _choice(other, morphs, f"{each.confidence:.0%} {ORIGINS[each.origin]}")
            options.append((other, replace(choice, doubtful=each.confidence < DOUBTFUL)))
    return options or [(word, _choice(word, None, "unknown" if suggested else ""))]


def _same(word: Word, other: Word) -> bool:
    """Homographs can have one gloss, and then only their links tell them apart."""
    links = zip(word.morphs, other.morphs, strict=False)
    alike = (word.segments.casefold(), word.glosses) == (other.segments.casefold(), other.glosses)
    return alike and all(one.sense == two.sense or not (one.sense and two.sense) for one, two in links)


def _choice(word: Word, morphs: list[Morph] | None, caption: str) -> Choice:
    complete = replace(word, guess=False).is_confirmed
    return Choice(word.segments, morph_glosses(word), word.gloss, word.pos, morphs, caption, complete)


def morph_glosses(word: Word) -> str:
    return replace(word, gloss="").glosses
