"""A sentence's text, for files that give only its words and punctuation."""

import unicodedata
from collections.abc import Sequence

from lexicon.documents.interlinear import Word
from workbench.writing.words import UNSPACED

_STRAIGHT = "\"'"
_JOINING = "-/"
_APART = "–—―&+=*"


def spaced(words: Sequence[Word]) -> str:
    pieces = [piece for word in words for piece in _pieces(word)]
    text, wants_space = "", False
    quotes: list[str] = []
    for index, (piece, is_mark) in enumerate(pieces):
        before = after = True
        if is_mark and piece in _JOINING:
            before, after = False, not text
        elif is_mark and piece not in _APART:
            before = _opens(piece, text, pieces[index + 1 :], quotes)
            after = not before
        unspaced = _is_unspaced(text[-1:]) and _is_unspaced(piece[0])
        text += (" " if wants_space and before and not unspaced else "") + piece
        wants_space = after
    return unicodedata.normalize("NFC", text)


def _pieces(word: Word) -> list[tuple[str, bool]]:
    """FLEx calls numbers and words of other languages punctuation, and makes one token of `,"`."""
    if word.punctuation and not any(map(str.isalnum, word.form)):
        return [(mark, True) for mark in word.form if not mark.isspace()]
    return [(word.form, False)] if word.form else []


def _opens(mark: str, text: str, rest: list[tuple[str, bool]], quotes: list[str]) -> bool:
    """Languages turn their quotation marks either way, so a mark's place says more than its shape."""
    category = unicodedata.category(mark)
    if mark not in _STRAIGHT + "„‚" and category not in ("Pi", "Pf"):
        return category in ("Ps", "Sc") or mark in "¿¡"
    nested = bool(quotes) and category == "Pi" and quotes[-1] in "“«‘"
    if (quotes and not nested) or all(is_mark for _, is_mark in rest):
        del quotes[-1:]
        return False
    closed_later = any(piece == mark or piece in "«“" for piece, _ in rest)
    if text and not closed_later and (category == "Pf" or (mark in _STRAIGHT and text[-1] in ".!?")):
        return False
    quotes.append(mark)
    return True


def _is_unspaced(character: str) -> bool:
    wide = bool(character) and not character.isalpha() and unicodedata.east_asian_width(character) in "WF"
    return wide or UNSPACED.match(character) is not None
