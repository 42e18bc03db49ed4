"""Reading and writing the formats made of lines, in memory."""

import io
import textwrap

import msgspec

from lexicon.documents.interlinear import Item, Morph, Phrase, Story, Word
from lexicon.formats.items import Options


def read(module, text, *, languages=("en",), encoding="", **tiers):
    data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
    return module.read(data, "tale.txt", Options("texts", "kke", languages, encoding=encoding), tiers)


def written(module, *stories):
    module.write(iter(stories), out := io.BytesIO())
    return out.getvalue()


def phrases(found):
    return [phrase for story in found.stories for phrase in story.phrases]


def glossed(phrase):
    return [(word.form, word.segments, word.glosses) for word in phrase.words]


def modelled(story):
    """Without what a format keeps for itself."""
    bare = [msgspec.structs.replace(phrase, kept=None) for phrase in story.phrases]
    return msgspec.structs.replace(story, phrases=bare, kept=None)


def tale():
    """A text as the editor or FLEx would give it."""
    words = [
        Word("Músa", [Morph("Músa", "Moussa", "n", items=[Item("gloss", "Муса", "ru")])]),
        Word("nakɔriat", [Morph("na-", "CAUS"), Morph("kɔri", "get tired", "v"), Morph("=at", "3SG")]),
        Word(".", punctuation=True),
    ]
    first = Phrase("Músa nakɔriat.", "s1", words, {"en": "Moussa tired him.", "fr": "Il l'a fatigué."})
    first.speaker, first.start, first.end, first.items = "AB", 61250, 63000, [Item("note", "Said twice")]
    return Story("The tale", "kke", "en", "t1", [first, Phrase("Not yet glossed", "s2")], "tale.wav")
