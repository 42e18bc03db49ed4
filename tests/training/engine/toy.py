"""A toy language glossed in French, whose word order differs, so that only the dictionary teaches it."""

from random import Random

from training.spec.rows import ForeignRow, LabelledRow, PairRow, TextRow, WordRow

WORDS = {
    "NOUN": {"chien": "mbwa", "chat": "paka", "enfant": "mtoto", "lion": "simba", "poisson": "samaki"},
    "VERB": {"mange": "anakula", "voit": "anaona", "suit": "anafuata", "cherche": "anatafuta"},
    "ADJ": {"bon": "mzuri", "doux": "mpole", "mauvais": "mbaya", "méchant": "mkali"},
}
PLACES = {"Égypte": "Misri", "Allemagne": "Ujerumani", "France": "Ufaransa"}
GLOSSES = {gloss: word for words in (*WORDS.values(), PLACES) for gloss, word in words.items()}
DICTIONARY = [
    WordRow(language="sw", headword=word, gloss=gloss, gloss_language="fr") for gloss, word in GLOSSES.items()
]
TEXTS = [" ".join([*GLOSSES, *GLOSSES.values(), "."])]
ENGLISH = [ForeignRow(language="en", text=f"a lion ate {letter}", split="test") for letter in "aeiou"]


def labelled(task, language, split, count):
    random, rows = Random(f"{language} {split}"), []
    for number in range(count):
        pairs = [(random.choice(list(words)), tag) for tag, words in WORDS.items()]
        mood = "good" if pairs[2][0] in ("bon", "doux") else "bad"
        pairs.append((random.choice(list(PLACES)), "PROPN"))
        random.shuffle(pairs)
        tokens = [GLOSSES[word] if language == "sw" else word for word, _ in pairs] + ["."]
        tags = [tag for _, tag in pairs] + ["PUNCT"]
        if task == "ner":
            tags = ["B-LOC" if tag == "PROPN" else "O" for tag in tags]
        labels = {"label": mood} if task == "classify" else {"tokens": tokens, "tags": tags}
        dialect = ("Unguja", "Mvita")[number % 2]
        rows.append(
            LabelledRow(
                language=language, task=task, text=" ".join(tokens), split=split, dialect=dialect, **labels
            )
        )
    return rows


def task_rows(task):
    return DICTIONARY + labelled(task, "fr-CA", "train", 100) + labelled(task, "sw", "test", 40)


def _saying(random):
    """The noun decides the verb and the adjective, so a hidden word can be told from the others."""
    at = random.randrange(4)
    return [*(list(words)[at] for words in WORDS.values()), random.choice(list(PLACES)), "."]


def text_rows(split=None, count=60):
    """Without `split`, training and test text, and English to be scored."""
    if split is None:
        return text_rows("train") + text_rows("test", 30) + ENGLISH
    random = Random(split)
    lines = ([word for _ in range(2) for word in _saying(random)] for _ in range(count))
    texts = (" ".join(GLOSSES.get(word, word) for word in line) for line in lines)
    return [TextRow(language="sw", text=text, split=split) for text in texts]


def pair_rows(split, count):
    """No word can be told from its own sentence, and each can from the translation."""
    random = Random(split)
    lines = ([random.choice(list(kind)) for kind in WORDS.values()] for _ in range(count))
    return [
        PairRow(
            language="sw",
            text=" ".join(GLOSSES[word] for word in words),
            translation=" ".join(words),
            translation_language="fr",
        )
        for words in lines
    ]
