"""One word as linguists type it: `na-kori=at` above `CAUS-tire=OBJ`."""

import re
import unicodedata

from lexicon.documents.interlinear import BOUNDARIES, UNKNOWN, Morph, Word
from workbench.errors import Refusal

_SIGN = re.compile(f"([{re.escape(BOUNDARIES)}])")
_SPACE = re.compile(r"\s+")
_SPACE_OR_SIGN = re.compile(rf"[\s{re.escape(BOUNDARIES)}]+")


def morphs_of(segments: str, glosses: str = "") -> list[Morph]:
    """The morphemes of one word, or a `Refusal` that says why the two lines do not align.

    With no `glosses`, and for `???`, a morpheme has no gloss. A word of one morpheme takes any gloss.
    """
    segments, glosses = (unicodedata.normalize("NFC", line.strip()) for line in (segments, glosses))
    if not segments:
        raise Refusal("The word has no morphemes: type them with - between them, as in na-kori.")
    forms, signs = cut(segments)
    if not all(forms):
        raise Refusal(f"“{segments}” has an empty morpheme: put each - or = between two morphemes.")
    meanings = cut(glosses)[0] if glosses and signs else [glosses] * len(forms)
    if len(meanings) != len(forms):
        raise Refusal(
            f"“{segments}” has {len(forms)} morphemes and “{glosses}” has {counted(len(meanings), 'gloss')}: "
            "give each morpheme one gloss, and join the words of a gloss with a full stop."
        )
    return joined(forms, signs, ["" if meaning == UNKNOWN else meaning for meaning in meanings])


def cut(token: str) -> tuple[list[str], list[str]]:
    """The parts of a token, and the signs between them."""
    if not token.strip(BOUNDARIES):
        return [token], []
    pieces = _SIGN.split(token)
    return [piece.strip() for piece in pieces[::2]], pieces[1::2]


def joined(forms: list[str], signs: list[str], glosses: list[str]) -> list[Morph]:
    """Morphemes with each sign on the affix, which is the side away from the stem."""
    morphs = [Morph(form, gloss) for form, gloss in zip(forms, glosses, strict=True)]
    if not signs:
        return morphs
    lexical = [any(map(str.islower, gloss)) and not gloss[0].isdigit() for gloss in glosses]
    stem = lexical.index(True) if any(lexical) else forms.index(max(forms, key=len))
    for index, sign in enumerate(signs):
        if sign == "-" and lexical[index] and lexical[index + 1]:
            continue
        if forms[index] and (index < stem or not forms[index + 1]):
            morphs[index].form += sign
        elif forms[index + 1]:
            morphs[index + 1].form = sign + morphs[index + 1].form
    return morphs


def is_punctuation(token: str) -> bool:
    return not token.isalnum() and all(unicodedata.category(letter)[0] in "PS" for letter in token)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def confirmed(word: Word) -> Word:
    """A file that cannot mark a program's guess must not pass it on as a person's work."""
    return Word(word.form, punctuation=word.punctuation) if word.guess else word


def forms_of(text: str, segments: list[list[str]]) -> list[str]:
    """The written words of a sentence, or else its morphemes run together, when their numbers differ."""
    forms = text.split()
    if len(forms) != len(segments):
        forms = [form for form in forms if not is_punctuation(form)]
    return forms if len(forms) == len(segments) else ["".join(parts) for parts in segments]


def leipzig(word: Word) -> str:
    """A word's glosses as one token with as many signs as its segments: `go out` becomes `go.out`."""
    inside = _SPACE_OR_SIGN if len(word.morphs) > 1 else _SPACE
    morphs = [Morph(morph.form, inside.sub(".", morph.gloss.strip())) for morph in word.morphs]
    return Word(word.form, morphs, _SPACE.sub(".", word.gloss.strip())).glosses
