"""Run in the peers' environment: `screening.py prepare|opusfilter|datatrove FOLDER`. Prints the lines kept.

FOLDER holds `accepted.txt`, the fastText model `languages.bin`, and the corpus whole and in a shard a core.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CORES = len(os.sched_getaffinity(0))
STRAYS = "[\u0100-\u0149\u014c-\u024f]|[a-z][\u0370-\u04ff]|[\u0370-\u04ff][a-z]"
"""Latin letters that Wolof lacks, and Greek or Cyrillic ones inside a word."""
REPEATS = r"(\S.{0,15}?)\1{4}"


def _opusfilter(folder: Path, *steps: tuple[str, dict[str, Any]]) -> None:
    from opusfilter.opusfilter import OpusFilter

    common = {"output_directory": str(folder), "default_n_jobs": CORES}
    listed = [{"type": kind, "parameters": parameters} for kind, parameters in steps]
    OpusFilter({"common": common, "steps": listed}).execute_steps(overwrite=True)


def prepare(folder: Path) -> int:
    model = {"data": "accepted.txt", "model": "characters.arpa", "parameters": {"norder": 4}}
    _opusfilter(folder, ("train_ngram", model))
    return 0


def opusfilter(folder: Path) -> int:
    filters = [
        {"LengthFilter": {"min_length": 3, "max_length": 4000}},
        {"RegExpFilter": {"regexps": STRAYS}},
        {"FastTextFilter": {"languages": ["wo"], "thresholds": [0.1], "model_path": "languages.bin"}},
        {"CharacterScoreFilter": {"scripts": ["Latin"], "thresholds": [0.6]}},
        {"AlphabetRatioFilter": {"threshold": 0.65, "exclude_whitespace": True}},
        {"RepetitionFilter": {"threshold": 4, "min_length": 1, "max_length": 15}},
        {"CrossEntropyFilter": {"lm_params": [{"filename": "characters.arpa"}], "thresholds": [20]}},
    ]
    unique = {"inputs": ["sound.txt"], "outputs": ["kept.txt"], "letters_only": True, "lowercase": True}
    _opusfilter(
        folder,
        ("filter", {"inputs": ["corpus.txt"], "outputs": ["sound.txt"], "filters": filters}),
        ("remove_duplicates", unique),
    )
    return (folder / "kept.txt").read_bytes().count(b"\n")


def datatrove(folder: Path) -> int:
    from datatrove.data import Document
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.dedup import MinhashDedupSignature
    from datatrove.pipeline.dedup.minhash import MinhashConfig
    from datatrove.pipeline.filters import FastTextClassifierFilter, LambdaFilter
    from datatrove.utils.word_tokenizers import WordTokenizer

    class Spaces(WordTokenizer):
        word_tokenize = sent_tokenize = span_tokenize = staticmethod(str.split)

    def lines(_: object, rank: int, world_size: int) -> Iterator[Document]:
        with (folder / f"shard-{rank}.txt").open(encoding="utf-8") as shard:
            yield from (Document(line.rstrip(), str(number)) for number, line in enumerate(shard))

    wrong, other = re.compile(f"{STRAYS}|{REPEATS}"), re.compile("[^A-Za-z\u00c0-\u024f ]")

    def is_sound(document: Document) -> bool:
        text = document.text
        return text.count(" ") >= 2 and len(other.findall(text)) < 0.35 * len(text) and not wrong.search(text)

    shutil.rmtree(work := folder / "datatrove", ignore_errors=True)
    config = MinhashConfig(n_grams=2, num_buckets=8, hashes_per_bucket=4)
    steps = [
        lines,
        LambdaFilter(is_sound),
        FastTextClassifierFilter(str(folder / "languages.bin"), ("wo", 0.1), save_labels_in_metadata=False),
        MinhashDedupSignature(str(work / "signatures"), config, Spaces()),
    ]
    stats = LocalPipelineExecutor(steps, CORES, logging_dir=str(work / "logs"), start_method="fork").run()
    return int(stats.stats[-1]["total"].total)


if __name__ == "__main__":
    tool = {"prepare": prepare, "opusfilter": opusfilter, "datatrove": datatrove}[sys.argv[1]]
    print(tool(Path(sys.argv[2])))
