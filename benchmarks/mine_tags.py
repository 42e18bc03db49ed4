"""The Wolof tagging score with and without labels projected over translated sentences."""

import csv
import tempfile
from pathlib import Path

from benchmarks import transfer
from benchmarks.harness import Figures, installation

MINUTES = 2.0
SLUG, CASE = "wolof-tags", transfer.CASES["wolof-tags"]
RUNS = {"without": "methods=text", "with": "methods=text,projection"}


def measure(data: Path, figures: Figures, minutes: float = MINUTES, dev: bool = False) -> None:
    """Both runs have the same project and time, so both read the Wolof side of the pairs as running text."""
    sides = [(data / f"wolof/ntrex/{name}.txt").read_text("utf-8").splitlines() for name in ("wol", "eng")]
    with installation() as kusanya, tempfile.TemporaryDirectory() as folder:
        transfer.load(kusanya, data, SLUG, CASE, CASE.dev if dev else CASE.test)
        with (pairs := Path(folder, "pairs.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "translation"), *zip(*sides, strict=True)])
        kusanya.run("import", SLUG, pairs, "--as", "parallel")
        for name, options in RUNS.items():
            _, after, seconds = transfer.train(kusanya, SLUG, CASE, minutes, options)
            figures.show(f"Wolof tagging {name} projected labels", f"{after:.1f} in {seconds:.0f} s")
