from random import Random

import pytest

ROMAN = ("bdfgklmnprst", "aeiou")
CYRILLIC = ("бвгджзклмнпрстхцчш", "аеиоуыя")


class Tongues:
    """Two made-up languages in two scripts, whose words answer to each other one for one."""

    def __init__(self, size=400):
        self.random = Random(0)
        self.own, self.other = self.words(CYRILLIC, size), self.words(ROMAN, size)
        self.dictionary = list(zip(self.own, self.other, strict=True))

    def words(self, alphabet, size):
        made = ("".join(map(self.random.choice, alphabet * 3)) for _ in range(2 * size))
        return list(dict.fromkeys(made))[:size]

    def pairs(self, count, topics=1):
        """A sentence keeps to the words of one topic. The other language says them backwards."""
        pairs = []
        for _ in range(count):
            words = range(self.random.randrange(topics), len(self.own), topics)
            drawn = self.random.sample(words, self.random.randint(5, 9))
            pairs.append((" ".join(self.own[n] for n in drawn), " ".join(self.other[n] for n in drawn[::-1])))
        return pairs


@pytest.fixture
def tongues():
    return Tongues()
