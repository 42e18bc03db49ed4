"""A toy language with its verb last and letters that few models know, translated into French."""

from itertools import product
from random import Random

from msgspec import to_builtins

from lexicon.documents.interlinear import Morph, Phrase, Word
from lexicon.glossing.evidence import Lexeme
from training.spec.rows import GlossedRow, GlosserRow, PairRow, SenseRow

NOUNS = {"ŋ́ata": "chien", "ɓéli": "chat", "ﬁko": "lion", "ṣuɗ": "singe", "ǂomu": "cheval", "ká‌ru": "loup"}
VERBS = {"ɣiv": "voit", "ṭol": "suit", "ʔaš": "mord", "ẓem": "aime"}
FRENCH = [*NOUNS.values(), *VERBS.values(), "Le le ne pas . |"]


def sentences():
    """Each as its text, its morphemes, its glosses and its translation."""
    found = []
    for (one, un), (other, autre), (verb, verbe), denied in product(
        *[NOUNS.items()] * 2, VERBS.items(), (0, 1)
    ):
        morphemes = f"{one} {other}-ɲi {verb}{'-ma' * denied}"
        glosses = f"{un} {autre}-ACC {verbe}{'-NEG' * denied}"
        translation = f"Le {un} {f'ne {verbe} pas' if denied else verbe} le {autre}."
        found.append((morphemes.replace("-", "") + ".", morphemes, glosses, translation))
    Random(0).shuffle(found)
    return found


def rows(glossed=True):
    made = [GlosserRow(language="sw", gloss_language="fr", letters=["ǃ"])]
    for form, gloss in (NOUNS | VERBS).items():
        made.append(SenseRow(language="sw", lexeme=to_builtins(Lexeme(form, "1", [form], gloss))))
    for at, (text, morphemes, glosses, translation) in enumerate(sentences()):
        split = "test" if at < 16 else "train"
        made.append(
            PairRow(language="sw", text=text, translation=translation, translation_language="fr", split=split)
        )
        if glossed and 16 <= at < 60:
            words = [
                Word(
                    word.replace("-", ""), list(map(Morph, word.replace("-", " -").split(), gloss.split("-")))
                )
                for word, gloss in zip(morphemes.split(), glosses.split(), strict=True)
            ]
            made.append(GlossedRow(language="sw", phrase=to_builtins(Phrase(text, words=words))))
    return made
