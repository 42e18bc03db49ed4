"""Precision on dictionary words that were kept back, of mapped vectors alone and with every other sign."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import mine_pairs
from benchmarks.harness import Figures
from benchmarks.screen import lines
from training.crosslingual.known import Known
from training.crosslingual.proposing import propose

SENTENCE = "# text = "


def cases(data: Path, dev: bool) -> Iterator[tuple[str, list[str], list[str], Known]]:
    seed = lines(data / "bambara/seed/eng_Latn.txt")
    if dev:
        for name, text in (("Buginese", "buginese/text.txt"), ("Bambara", "bambara/seed/bam_Latn.txt")):
            yield name, lines(data / text), seed, mine_pairs.word_list(data, f"{name.lower()}/dictionary.tsv")
        pairs, known = mine_pairs.palula(data)
        yield "Palula, pairs alone", [], [], known._replace(pairs=pairs)
        return
    rows = lines(data / "english/ud/en_ewt-ud-train.conllu")
    english = seed + [row.removeprefix(SENTENCE) for row in rows if row.startswith(SENTENCE)]
    wolof, known = lines(data / "wolof/wikipedia.txt"), mine_pairs.word_list(data, mine_pairs.WOLOF)
    yield "Wolof", wolof, english, known
    yield "Wolof with pairs", wolof, english, known._replace(pairs=mine_pairs.ntrex(data))


def measure(data: Path, figures: Figures, dev: bool) -> None:
    for name, own, other, known in cases(data, dev):
        started = time.perf_counter()
        _, trial, alone, method = propose(own, other, known)
        figures.show(f"{name}: words kept back", f"{trial.words}, in {time.perf_counter() - started:.0f} s")
        for what, each in ((f"vectors by {method}", alone), ("all signs", trial)):
            figures.show(f"  Precision at 1 and 10, {what}", f"{each.at_1:.1%} and {each.at_10:.1%}")
