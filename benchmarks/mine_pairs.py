"""Finding pairs hidden among sentences that have no partner, beside a plain baseline."""

import resource
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from benchmarks.harness import Figures, installation
from benchmarks.screen import Pairs, lines
from training.crosslingual.known import Known
from training.crosslingual.mining import MOST, THRESHOLD, Found, mine

TARGET = 0.75
WOLOF = "wolof/dictionary.tsv"
WORD = regex.compile(r"\w+")


class Case(NamedTuple):
    own: list[str]
    other: list[str]
    true: set[tuple[str, str]]

    @classmethod
    def of(cls, pairs: Pairs, share: float = 1 / 3) -> "Case":
        """A `share` of the pairs stay whole. Half of the rest keep one side, and half the other."""
        random = Random(0)
        pairs = random.sample(pairs, len(pairs))
        whole = int(share * len(pairs))
        middle = (whole + len(pairs)) // 2
        own, other = (
            [text for text, _ in pairs[:middle]],
            [text for _, text in pairs[:whole] + pairs[middle:]],
        )
        return cls(random.sample(own, len(own)), random.sample(other, len(other)), set(pairs[:whole]))

    def hits(self, found: Sequence[Found]) -> np.ndarray:
        return np.array([(self.own[each.own], self.other[each.other]) in self.true for each in found], bool)

    def show(self, name: str, found: Sequence[Found], figures: Figures, target: bool = False) -> None:
        hits = self.hits([each for each in found if each.score >= THRESHOLD])
        if not self.true:
            figures.show(f"{name}: false pairs", f"{len(hits)} of {min(len(self.own), len(self.other))}")
            return
        f1 = 2 * hits.sum() / (len(hits) + len(self.true))
        figures.show(f"{name}: F1", f"{f1:.3f}", *((f"{TARGET}", f1 >= TARGET) if target else ()))
        shares = f"{hits.sum() / max(1, len(hits)):.1%} and {hits.sum() / len(self.true):.1%}"
        figures.show("  Precision and recall", shares)


def word_list(data: Path, name: str) -> Known:
    return Known([(word, english) for english, word in (row.split("\t") for row in lines(data / name))])


def parallel(data: Path, own: str, other: str) -> Pairs:
    return list(zip(lines(data / own), lines(data / other), strict=True))


def ntrex(data: Path) -> Pairs:
    return parallel(data, "wolof/ntrex/wol.txt", "wolof/ntrex/eng.txt")


def sib(data: Path, own: str, other: str = "eng_Latn") -> Pairs:
    rows = parallel(data, f"sib200/{own}/train.tsv", f"sib200/{other}/train.tsv")[1:]
    return [(one.split("\t")[2], another.split("\t")[2]) for one, another in rows]


def palula(data: Path) -> tuple[Pairs, Known]:
    pairs, words = (
        [row.split("\t") for row in lines(data / f"palula/{name}.tsv")[1:]]
        for name in ("parallel/train", "dictionary")
    )
    return [(row[1], row[2]) for row in pairs], Known([(row[1], row[3]) for row in words])


def development_cases(data: Path) -> Iterator[tuple[str, Case, Known]]:
    bambara, nko, buginese = (
        (parallel(data, text, "bambara/seed/eng_Latn.txt"), word_list(data, words))
        for text, words in (
            ("bambara/seed/bam_Latn.txt", "bambara/dictionary.tsv"),
            ("bambara/seed/nqo_Nkoo.txt", "bambara/dictionary-nko.tsv"),
            ("buginese/text.txt", "buginese/dictionary.tsv"),
        )
    )
    for name, (pairs, known), part, share in (
        ("Bambara", bambara, slice(2000), 1 / 3),
        ("N'Ko", nko, slice(2000, 3500), 1 / 3),
        ("Buginese", buginese, slice(4000, 5500), 1 / 3),
        ("Palula", palula(data), slice(None), 1 / 3),
        ("Bambara, 5% paired", bambara, slice(3000, 5000), 0.05),
        ("Buginese, 10% paired", buginese, slice(1500, 3000), 0.1),
        ("Buginese, same articles", buginese, slice(1500), 0),
        ("Palula, same stories", palula(data), slice(None), 0),
    ):
        yield name, Case.of(pairs[part], share), known
    tigrinya = Known([row.partition("\t")[::2] for row in lines(data / "formats/wordlist/gatitos-ti_en.tsv")])
    hausa = sib(data, "hau_Latn", "fra_Latn")
    yield "SIB Bambara", Case.of(sib(data, "bam_Latn")), bambara[1]
    yield "SIB N'Ko", Case.of(sib(data, "nqo_Nkoo")), nko[1]
    yield "SIB Tigrinya", Case.of(sib(data, "tir_Ethi")), tigrinya
    yield "SIB Buginese, 60 lines", Case.of(sib(data, "bug_Latn")[:90]), buginese[1]
    yield "SIB Swahili, no dictionary", Case.of(sib(data, "swh_Latn")), Known([])
    yield "SIB Hausa and French, pairs alone", Case.of(hausa[:500]), Known([], hausa[500:])
    english = [text for _, text in bambara[0][:1000]]
    yield "Bambara, unrelated", Case([text for text, _ in sib(data, "bam_Latn")], english, set()), bambara[1]


def development(data: Path, figures: Figures) -> None:
    for name, case, known in development_cases(data):
        case.show(name, mine(case.own, case.other, known), figures)


def baseline(case: Case, known: Known) -> float:
    """F1 at the best threshold, of TF-IDF over runs of letters, with glosses added to the text."""
    glosses = defaultdict(list)
    for headword, gloss in known.words:
        glosses[headword.lower()].append(gloss)
    glossed = [
        " ".join([text, *(g for w in WORD.findall(text.lower()) for g in glosses[w])]) for text in case.own
    ]
    ids, cells = defaultdict[str, int](count().__next__), Counter[tuple[int, int]]()
    for row, text in enumerate(glossed + case.other):
        for word in (f" {word} " for word in WORD.findall(text.lower())):
            cells.update((row, ids[word[at : at + n]]) for n in (3, 4, 5) for at in range(len(word) - n + 1))
    rows, columns = np.array(list(cells)).T
    values = (1 + np.log(list(cells.values()))) * np.log((rows.max() + 1) / np.bincount(columns)[columns])
    table = sparse.csr_array((values / np.sqrt(np.bincount(rows, values**2))[rows], (rows, columns)))
    cosines = (table[: len(glossed)] @ table[len(glossed) :].T).toarray()
    crowds = np.sort(cosines, 1)[:, -4:].mean(1)[:, None] + np.sort(cosines, 0)[-4:].mean(0)
    ratios = cosines / np.maximum(crowds, 1e-9)
    best = [Found(r, c, ratios[r, c]) for r, c in enumerate(ratios.argmax(1)) if ratios[:, c].argmax() == r]
    hits = case.hits(sorted(best, key=lambda each: -each.score))
    return float(np.max(2 * hits.cumsum() / (np.arange(1, len(hits) + 1) + len(case.true))))


def plain(data: Path, figures: Figures) -> None:
    case, known = Case.of(ntrex(data)), word_list(data, WOLOF)
    started = time.perf_counter()
    found = mine(case.own, case.other, known)
    figures.show(
        f"Mining {len(case.own):,} by {len(case.other):,} sentences", f"{time.perf_counter() - started:.1f} s"
    )
    case.show("No encoder", found, figures, target=True)
    case.show("No encoder, no dictionary", mine(case.own, case.other, Known([])), figures)
    figures.show("Runs of letters and glosses, at their best", f"{baseline(case, known):.3f}")
    for name, unpaired in (
        ("Same articles, no true pair", Case.of(ntrex(data), 0)),
        ("Unrelated texts", Case([text for text, _ in sib(data, "wol_Latn")], case.other, set())),
    ):
        unpaired.show(name, mine(unpaired.own, unpaired.other, known), figures)


def encoded(data: Path, figures: Figures, minutes: float, dev: bool) -> None:
    """By the commands. The project holds the dictionary and Wikipedia, and never the text that is mined."""
    case = Case.of(sib(data, "wol_Latn") if dev else ntrex(data))
    with installation() as kusanya, tempfile.TemporaryDirectory() as folder:
        kusanya.run("project", "create", "wolof", "--language", "wo")
        kusanya.run("import", "wolof", data / WOLOF, "--as", "dictionary", "--columns", "gloss,headword")
        kusanya.run("import", "wolof", data / "wolof/wikipedia.txt", "--as", "sentences")
        run, _ = kusanya.run("train", "wolof", "--recipe", "pretrain", "--minutes", f"{minutes:g}")
        files = Path(folder, "wolof.txt"), Path(folder, "english.txt")
        for file, sentences in zip(files, (case.own, case.other), strict=True):
            file.write_text("\n".join(sentences), "utf-8")
        result, seconds = kusanya.run("mine", "wolof", "pairs", *files, "--encoder", str(run["run"]))
    found = [Found(each["line"] - 1, each["other_line"] - 1, each["score"]) for each in result["proposals"]]
    case.show(f"Encoder adapted for {minutes:g} minutes", found, figures, target=not dev)
    figures.show("  The whole command", f"{seconds:.0f} s")


def sizes(data: Path, figures: Figures) -> None:
    """Real pairs among filler, which is spliced from the words of other sentences."""
    pairs, random = parallel(data, "buginese/text.txt", "bambara/seed/eng_Latn.txt"), Random(0)
    real, known = Case.of(sib(data, "bug_Latn")), word_list(data, "buginese/dictionary.tsv")
    streams = [" ".join(side).split() for side in zip(*pairs, strict=True)]

    def filled(sentences: list[str], words: list[str], size: int) -> list[str]:
        starts = (random.choices(range(len(words)), k=random.randint(3, 11)) for _ in range(size))
        return [*sentences, *(" ".join(w for at in each for w in words[at : at + 3]) for each in starts)][
            :size
        ]

    for size in (MOST // 100, MOST // 10, MOST):
        case = Case(filled(real.own, streams[0], size), filled(real.other, streams[1], size), real.true)
        started = time.perf_counter()
        case.show(f"{size:,} a side", mine(case.own, case.other, known), figures)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )
        figures.show("  Time and peak memory", f"{time.perf_counter() - started:.0f} s, {peak:,.0f} MB")
