"""A sentence's words, apart from its punctuation."""

from collections.abc import Sequence
from typing import NamedTuple

from lexicon.documents.interlinear import Word
from lexicon.glossing.counts import segments_key
from lexicon.glossing.features import code
from lexicon.glossing.readings import Reading
from lexicon.glossing.spelling import Spelling, exact


class Token(NamedTuple):
    """A word that is not punctuation."""

    place: int
    """Among its sentence's words."""
    word: str
    key: str
    """Of its segments, if it is `segmented`."""
    segmented: bool
    before: str
    """Punctuation, whether it clings or stands apart."""
    after: str
    fixed: Reading | None = None


def tokenised(
    words: Sequence[Word], spelling: Spelling, segments: Sequence[Sequence[str]] = ()
) -> list[Token]:
    """`segments` has the bare forms of each word's morphemes, where they are given."""
    found: list[Token] = []
    between = ""
    for index, word in enumerate(words):
        before, core, after = (word.form, "", "") if word.punctuation else spelling.parted(word.form)
        between += before
        if found and between != found[-1].after:
            found[-1] = found[-1]._replace(after=between)
        if core:
            forms = segments[index] if segments else ()
            key = segments_key(forms) if forms else exact(core)
            found.append(Token(index, core, key, bool(forms), between, after))
            between = after
    return found


def surroundings(sentence: Sequence[Token], translation: str) -> list[tuple[int, ...]]:
    """For each word, a code for each kind of neighbourhood in `REMEMBERED`."""
    words = ["", "", *(token.key for token in sentence), "", ""]
    codes, said = [code(word) for word in words], code(translation) if translation else 0
    found = []
    for at, token in enumerate(sentence):
        far, left, own, right, further = codes[at : at + 5]
        left, right = 3 * left, 5 * right * right
        # A line of segments often lacks the punctuation.
        if not token.segmented:
            left, right = left * code(token.before), right * code(token.after)
        own *= 1 + 2 * token.segmented
        kinds = left, right, left + 2 * right, left + 2 * (right + 7 * far + 11 * further), said
        found.append(tuple([own * kind & 0xFFFFFFFF for kind in kinds]))
    return found
