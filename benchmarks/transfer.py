"""What the dictionary recipe gains over English alone, with no labels in the language."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import Figures, Installation, data_folder, installation

SHORT_MINUTES, MINUTES = 3, 20
SOURCES = {
    "pos": ["english/ud/en_ewt-ud-train.conllu"],
    "ner": ["english/ner/uner_ewt-dev.iob2", "english/ner/uner_ewt-test.iob2"],
    "classify": ["english/sentiment/train.csv"],
}
METHODS = {
    "Default": "",
    "Zero-shot, language adapter": "transfer=zero-shot adapter=stacked",
    "Zero-shot, new embeddings": "transfer=zero-shot adapter=embeddings",
    "Translate-train": "transfer=translate-train methods=",
    "Translate-train-all": "transfer=translate-train-all methods=",
    "+ pseudo text, stacked": "transfer=translate-train methods=pseudo-text adapter=stacked",
    "+ code-switching": "transfer=translate-train methods=code-switching",
    "+ distillation": "transfer=translate-train methods=distillation",
}
TEXT_METHODS = {
    "pos": {"Default, stacked": "adapter=stacked"},
    "classify": {"+ back-translation": "transfer=translate-train methods=back-translation"},
}


@dataclass(frozen=True)
class Case:
    language: str
    task: str
    dictionary: str
    text: str
    test: str
    dev: str = ""
    score: float = 0
    gain: float = 0


WOLOF = ("wolof/dictionary.tsv", "wolof/wikipedia.txt")
CASES = {
    "wolof-tags": Case(
        "wo", "pos", *WOLOF, "wolof/ud/wo_wtb-ud-test.conllu", "wolof/ud/wo_wtb-ud-dev.conllu", score=62
    ),
    "buginese-sentiment": Case(
        "bug",
        "classify",
        "buginese/dictionary.tsv",
        "buginese/text.txt",
        "buginese/sentiment-test.csv",
        "buginese/sentiment-dev.csv",
        score=65,
    ),
    "bambara-tags": Case(
        "bm",
        "pos",
        "bambara/dictionary.tsv",
        "bambara/seed/bam_Latn.txt",
        "bambara/ud/bm_crb-ud-test.conllu",
        gain=15,
    ),
    "wolof-names": Case("wo", "ner", *WOLOF, "wolof/ner-test.conll", gain=8),
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--minutes", type=float, help=f"a run ({MINUTES}, or {SHORT_MINUTES} with --methods)")
    parser.add_argument("--only", choices=CASES, action="append", help="run this case; may be repeated")
    parser.add_argument("--methods", action="store_true", help="compare methods on the development sets")
    data, asked, figures = data_folder(__doc__, parser), parser.parse_args(), Figures("transfer")
    minutes = asked.minutes or (SHORT_MINUTES if asked.methods else MINUTES)
    cases = {name: CASES[name] for name in asked.only or CASES if CASES[name].dev or not asked.methods}
    if not cases:
        parser.error("--methods needs a case with a development set: wolof-tags or buginese-sentiment.")
    with installation() as kusanya:
        for name, case in cases.items():
            load(kusanya, data, name, case, case.dev if asked.methods else case.test)
            if asked.methods:
                for method, options in (METHODS | TEXT_METHODS[case.task]).items():
                    before, after, _ = train(kusanya, name, case, minutes, options)
                    figures.show(f"{name}: {method}", f"{before:.1f} to {after:.1f}")
                continue
            before, after, seconds = train(kusanya, name, case, minutes)
            target = f"{case.score}" if case.score else f"a gain of {case.gain}"
            met = after >= case.score if case.score else after - before >= case.gain
            figures.show(name, f"{before:.1f} to {after:.1f}", target, met)
            figures.show(
                f"{name}: time", f"{seconds:.0f} s", f"at most {minutes * 60:g} s", seconds <= minutes * 60
            )
    figures.end()


def load(kusanya: Installation, data: Path, slug: str, case: Case, scored: str) -> None:
    """The scored set goes in as the test split, so that nothing stops on it or learns from it."""
    labelled = f"--as labelled --task {case.task}"
    kusanya.run("project", "create", slug, "--language", case.language)
    for file, options in (
        (scored, f"{labelled} --split test"),
        (case.dictionary, "--as dictionary --columns gloss,headword"),
        (case.text, "--as sentences"),
        *((file, f"{labelled} --language en --split train") for file in SOURCES[case.task]),
    ):
        kusanya.run("import", slug, data / file, *options.split())


def train(
    kusanya: Installation, slug: str, case: Case, minutes: float, options: str = ""
) -> tuple[float, float, float]:
    command = f"train {slug} --recipe dictionary --task {case.task} --minutes {minutes:g}".split()
    result, seconds = kusanya.run(*command, *(f"--set={option}" for option in options.split()))
    return result["before"], result["after"], seconds


if __name__ == "__main__":
    main()
