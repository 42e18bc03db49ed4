"""Word vectors: trained by fastText or read from a file, and mapped from one language onto another."""

import tempfile
from collections.abc import Callable, Mapping
from itertools import islice, pairwise
from pathlib import Path
from random import Random

import fasttext
import numpy as np

from training.crosslingual.neighbours import centred, unit
from training.crosslingual.terms import Text
from workbench.errors import Refusal
from workbench.writing.text import normalise

MOST_WORDS = 30_000
"""Of a language, the commonest."""
LEAST_COUNT = 2
LESSONS = 4_000_000
"""Words that training reads. A large text is read once, and a small one up to `MOST_EPOCHS` times."""
MOST_EPOCHS = 30
RATES = (0.05, 0.01, 0.002)
"""Each is tried if the last one ends in NaN."""
WIDEST = 1024
LONGEST_ROW = 32 * WIDEST
ADVICE = "give a .vec file in UTF-8, with a word and its numbers on each line"
RIDGE = 0.1


def commonest(text: Text) -> np.ndarray:
    terms = np.argsort(-text.counts, kind="stable")
    return terms[(text.is_word & (text.counts >= LEAST_COUNT))[terms]][:MOST_WORDS]


def of_words(text: Text, given: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A file's terms, which `text` has read, and vectors. Of spellings that fold alike, the first counts."""
    first: dict[int, np.ndarray] = {}
    for word, vector in given.items():
        if (term := text.reader.term(word)) is not None and len(first) < MOST_WORDS:
            first.setdefault(term, vector)
    if not first:
        raise Refusal(f"The word vectors hold no words: {ADVICE}.")
    return np.array(list(first)), centred(np.array(list(first.values())))


def trained(text: Text, terms: np.ndarray) -> np.ndarray:
    """Skip-grams with subwords. Less text gets fewer dimensions and more passes."""
    size = int(text.counts[text.is_word].sum())
    settings = {
        "dim": int(np.clip(size**0.5 / 8, 16, 100)),
        "epoch": int(np.clip(LESSONS // size, 1, MOST_EPOCHS)),
        "bucket": min(20 * len(terms), 500_000),
        "minCount": LEAST_COUNT,
        "minn": 3,
        "maxn": 5,
    }
    spans = list(pairwise(text.starts.tolist()))
    Random(0).shuffle(spans)
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "text")).open("w", encoding="utf-8") as file:
            for start, end in spans:
                line = text.terms[start:end]
                print(*(text.keys[term] for term in line[text.is_word[line]].tolist()), file=file)
        for rate in RATES:
            try:
                # With more threads than one, no two trainings agree.
                model = fasttext.train_unsupervised(str(path), lr=rate, thread=1, verbose=0, **settings)
            except RuntimeError as error:
                if "NaN" not in str(error):
                    raise
                continue
            vectors = np.array([model.get_word_vector(text.keys[term]) for term in terms])
            if np.isfinite(vectors).all():
                return centred(vectors)
    raise Refusal("Word vectors could not be learnt from this text: add more, and more varied, sentences.")


def read(path: Path) -> dict[str, np.ndarray]:
    """The first words of a text file, as fastText and word2vec write it. The heading is optional."""
    found: dict[str, np.ndarray] = {}
    width = 0
    try:
        with path.open("rb") as file:
            rows = islice(iter(lambda: file.readline(LONGEST_ROW), b""), 2 * MOST_WORDS)
            for number, row in enumerate(rows, 1):
                fields = row.removeprefix(b"\xef\xbb\xbf").split()
                if not fields or (number == 1 and len(fields) == 2):
                    continue
                try:
                    word, vector = normalise(fields[0].decode()), np.array(fields[1:], np.float32)
                except ValueError:
                    word, vector = "", np.zeros(0, np.float32)
                width = width or len(vector)
                if not 2 <= len(vector) == width <= WIDEST or not np.isfinite(vector).all():
                    if found and not row.endswith(b"\n") and not file.peek():  # It was cut short.
                        break
                    raise Refusal(f"Line {number} of the word vectors cannot be read: {ADVICE}.")
                found.setdefault(word, vector)
    except OSError as error:
        raise Refusal(f"The word vectors cannot be opened ({error.strerror}): {ADVICE}.") from error
    if not found:
        raise Refusal(f"The file holds no word vectors: {ADVICE}.")
    return found


Maps = tuple[np.ndarray, np.ndarray]


def procrustes(ours: np.ndarray, theirs: np.ndarray) -> Maps:
    """The rotations that bring paired rows closest. The two widths may differ."""
    left, _, right = np.linalg.svd(ours.T @ theirs, full_matrices=False)
    return left, right.T


def cca(ours: np.ndarray, theirs: np.ndarray) -> Maps:
    """The directions in which paired rows agree, each weighted by how well they do."""
    one, other = _whitening(ours), _whitening(theirs)
    left, agreement, right = np.linalg.svd((ours @ one).T @ (theirs @ other), full_matrices=False)
    return one @ left * agreement, other @ right.T * agreement


METHODS: dict[str, Callable[[np.ndarray, np.ndarray], Maps]] = {"Procrustes": procrustes, "CCA": cca}


def mapped(
    own: np.ndarray, other: np.ndarray, seeds: np.ndarray, method: str
) -> tuple[np.ndarray, np.ndarray]:
    """Both languages' vectors in one space. `seeds` pairs rows of the one with rows of the other."""
    maps = METHODS[method](own[seeds[:, 0]], other[seeds[:, 1]])
    return unit(own @ maps[0]), unit(other @ maps[1])


def _whitening(rows: np.ndarray) -> np.ndarray:
    spread, axes = np.linalg.eigh(rows.T @ rows)
    return axes / np.sqrt(np.maximum(spread, 0) + RIDGE * spread.mean() + 1e-9)
