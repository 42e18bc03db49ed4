"""A toy language glossed in French, whose word order differs, so that only the dictionary teaches it."""

from random import Random

from training.spec.rows import LabelledRow, TextRow, WordRow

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
    return DICTIONARY + labelled(task, "fr-CA", "train", 300) + labelled(task, "sw", "test", 40)


def text_rows():
    sayings = ["mtoto anakula samaki mzuri .", "simba mkali anafuata mbwa .", "paka anaona Misri ."]
    return [
        TextRow(language="sw", text=" ".join([saying] * (1 + n % 2)), split="test" if n < 5 else "train")
        for n in range(60)
        for saying in sayings
    ]
