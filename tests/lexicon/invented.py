"""Made-up languages, each with its own sounds and words."""

from random import Random


class Invented:
    def __init__(self, onsets, vowels, codas=("",), seed=0, space=" "):
        self.random, self.space = Random(seed), space
        syllables = [a + b + c for a in onsets.split() for b in vowels.split() for c in codas]
        common = self.random.sample(syllables, min(len(syllables), 45))
        made = ("".join(self.random.choices(common, k=self.random.randint(1, 3))) for _ in range(900))
        self.words = list(dict.fromkeys(made))

    def sentences(self, count):
        weights = [1 / (rank + 5) for rank in range(len(self.words))]
        drawn = (self.random.choices(self.words, weights, k=self.random.randint(7, 16)) for _ in range(count))
        return [self.space.join(words).capitalize() + "." for words in drawn]


def ours():
    return Invented("m n k t w nd ng' s l ny", "a e i o u")


def cousin():
    """It has the same letters and many of the same syllables."""
    return Invented("m n k t w nd ng' s l ny", "a e i o u", seed=1)


def neighbour():
    return Invented("st tl k s d g sw kl", "e o ai ea", ("t", "ns", "ld", ""))


def stranger():
    return Invented("y w d l kw gy", "uu ii aa ou", ("m", "k", "g"))


def cyrillic():
    return Invented("м н к т в д с л ж", "а е и о у")
