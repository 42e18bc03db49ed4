"""Ways to spoil a clean sentence. They share no code with the filters that must notice."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from random import Random

STRANGERS = {
    "LATIN": "ßþðøłđħŧǂɓɗƴŵĳçœæ",
    "ETHIOPIC": "ⶀⶁⶠⶡⶨⶰⶸⷀⷈⷐⷘꬁꬉꬑᎀᎁ",
    "NKO": "ߨߩߪߚ",
}
"""Letters of each script that few of its languages use."""
TWINS = {
    "LATIN": dict(zip("aeopcxyis", "аеорсхуіѕ", strict=True)),
    "ETHIOPIC": {"ሀ": "U", "ዐ": "O", "በ": "П", "ተ": "ϯ", "ከ": "h", "ገ": "ד", "ር": "C", "መ": "ɷ"},
    "NKO": {"ߊ": "l", "ߋ": "o", "ߌ": "Y", "ߍ": "Λ", "ߟ": "q", "ߓ": "F"},
}
"""Letters of each script, and what is typed or scanned in their place from other scripts."""
SIGNS = "#$%&*+<=>@[]^_{|}~©®•→★/\\"


class Noise:
    def __init__(self, accepted: Sequence[str]) -> None:
        self.random = Random(0)
        self.letters = Counter(filter(str.isalpha, "".join(accepted).lower()))
        self.script = unicodedata.name(self.letters.most_common(1)[0][0]).split()[0]

    def alphabet(self, text: str) -> str:
        """One letter in 15, and at least two, becomes one that the accepted text never has."""
        strangers = [letter for letter in STRANGERS[self.script] if letter not in self.letters]
        places = [at for at, letter in enumerate(text) if letter.isalpha() and not letter.isupper()]
        chosen = self._some(places, 15, 2)
        return "".join(self.random.choice(strangers) if at in chosen else c for at, c in enumerate(text))

    def lookalike(self, text: str) -> str:
        """One in five of the letters that have a twin, and at least two."""
        twins = TWINS[self.script]
        chosen = self._some([at for at, letter in enumerate(text) if letter in twins], 5, 2)
        return "".join(twins[letter] if at in chosen else letter for at, letter in enumerate(text))

    def repeats(self, text: str) -> str:
        at = self.random.choice([at for at, letter in enumerate(text) if letter.isalpha()])
        return text[:at] + text[at] * self.random.randint(6, 15) + text[at + 1 :]

    def symbols(self, text: str) -> str:
        """About one sign for every two characters, in clumps after the words."""
        return " ".join(
            word + "".join(self.random.choices(SIGNS, k=len(word) // 2 + 1)) for word in text.split()
        )

    def short(self, text: str) -> str:
        return self.random.choice([word for word in text.split() if any(map(str.isalpha, word))])

    def unlikely(self, text: str) -> str:
        """The letters change places all through the line."""
        letters = [letter for letter in text.lower() if not letter.isspace()]
        self.random.shuffle(letters)
        return re.sub(r"\S", lambda _: letters.pop(), text.lower())

    def nearly(self, text: str) -> str:
        """Other case and punctuation, or in a line of 60 characters also a slip, or one word fewer in 15."""
        words, at = text.split(), self.random.randrange(len(text))
        ways = [f"“{text.upper()}”", text.rstrip(".?!።") + " …"]
        if len(text) >= 60:
            ways += [text[:at] + text[at + 1 :], text[:at] + text[at] + text[at:]]
        if len(words) >= 15:
            ways += [" ".join(words[1:]), " ".join(words[:-1])]
        return self.random.choice(ways)

    def respelt(self, texts: Sequence[str]) -> list[str]:
        """Another language in these letters, each taking the place of the one of its rank in frequency."""
        theirs = Counter(filter(str.isalpha, "".join(texts).lower())).most_common()
        ranked = zip(theirs, self.letters.most_common(), strict=False)
        table = dict.fromkeys((letter for letter, _ in theirs), "") | {a: b for (a, _), (b, _) in ranked}
        return [text.lower().translate(str.maketrans(table)) for text in texts]

    def _some(self, places: list[int], one_in: int, least: int) -> set[int]:
        return set(self.random.sample(places, min(len(places), max(least, len(places) // one_in))))
