"""Small glossed texts and dictionaries. The Swahili and the Turkish are model-written."""

from itertools import product

from lexicon.documents.interlinear import Morph, Phrase, Word
from lexicon.glossing.evidence import Lexeme
from lexicon.glossing.glosser import Glosser


def word(segments: str, glosses: str) -> Word:
    first, *rest = segments.split("-")
    forms = [first, *("-" + form for form in rest)]
    morphs = [Morph(*pair) for pair in zip(forms, glosses.split("-"), strict=True)]
    return Word(segments.replace("-", ""), morphs)


def phrase(segments: str, glosses: str, translation: str = "") -> Phrase:
    words = [word(*pair) for pair in zip(segments.split(), glosses.split(), strict=True)]
    return Phrase(" ".join(each.form for each in words), words=words, translations={"en": translation})


def unsegmented(segmented: Phrase) -> Phrase:
    return Phrase(segmented.text, words=[Word(each.form, gloss=each.glosses) for each in segmented.words])


def lexeme(form: str, gloss: str, entry: str = "", pos: str = "") -> Lexeme:
    return Lexeme(entry or form, "1", [form], gloss, pos=pos)


def glosses(glosser: Glosser, text: str, translation: str = "", segmented: bool = False) -> str:
    return " ".join(
        each.word.glosses or "_" for each in next(glosser.gloss([(text, translation)], segmented))
    )


def verbs() -> list[Phrase]:
    """All of a paradigm but the forms of `pik` with `tu`."""
    subjects = [("ni", "1SG"), ("tu", "1PL"), ("wa", "3PL")]
    tenses = [("li", "PST"), ("ta", "FUT"), ("na", "PRS")]
    stems = [("som", "read"), ("pik", "cook"), ("andik", "write"), ("chez", "play"), ("lal", "sleep")]
    return [
        phrase(*("-".join(line) for line in zip(*parts, ("a", "IND"), strict=True)))
        for parts in product(subjects, tenses, stems)
        if (parts[0][0], parts[2][0]) != ("tu", "pik")
    ]
