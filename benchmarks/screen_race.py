"""`kusanya screen` beside datatrove and OpusFilter, each timed as a whole command on one corpus."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks import environments
from benchmarks.harness import ROOT, Figures, installation
from lexicon.screening.identifier import Identifier
from lexicon.screening.profile import Sample

PEERS = ["datatrove==0.10.1", "opusfilter[varikn]==3.3.1", "fasttext-numpy2-wheel", "fasteners", "xxhash<4"]
PEERS += ["tokenizers"]
SIZES, TARGET = (100_000, 1_000_000), 2
FOREIGN, REPEATED = 0.1, 0.05


def corpus(own: Sequence[str], foreign: Sequence[str]) -> Iterator[str]:
    """Lines of about 110 characters, spliced from runs of four words so that few are alike."""
    random, line = Random(0), own[0]
    ours, theirs = (" ".join(lines).split() for lines in (own, foreign))
    while True:
        if random.random() > REPEATED:
            words = theirs if random.random() < FOREIGN else ours
            starts = [random.randrange(len(words) - 4) for _ in range(random.randint(3, 8))]
            line = " ".join(word for start in starts for word in words[start : start + 4])
        yield line + "\n"


def race(accepted: Mapping[str, Sequence[str]], wolof: Sequence[str], figures: Figures) -> None:
    """`accepted` is by language: Wolof's and its contact languages'."""
    peer = [
        environments.installed("filters", PEERS) / "bin/python",
        ROOT / "benchmarks/peer_filters/screening.py",
    ]
    with installation() as kusanya, tempfile.TemporaryDirectory() as name:
        folder, screen = Path(name), [sys.executable, ROOT / "manage.py", "screen", "wolof"]
        kusanya.run("project", "create", "wolof", "--language", "wo")
        for tag, lines in sorted(accepted.items(), key=lambda each: each[0] == "wo"):
            (file := folder / "accepted.txt").write_text("\n".join(lines) + "\n", "utf-8")
            kusanya.run("import", "wolof", file, "--as", "sentences", "--language", tag)
        classifier = Identifier.learn(
            [Sample(tag, {"": lines}) for tag, lines in accepted.items()]
        ).classifier
        assert classifier
        (folder / "languages.bin").write_bytes(classifier.content)
        environment = kusanya.environment | {"HF_HOME": name}
        _timed([*peer, "prepare", folder], environment)
        figures.show("The first command, which learns", f"{_timed([*screen, file], environment)[0]:.1f} s")
        for size in SIZES:
            _write(folder, list(islice(corpus(wolof, [*accepted["en"], *accepted["fr"]]), size)))
            ours, output = _timed([*screen, folder / "corpus.txt"], environment)
            theirs = {
                tool: _timed([*peer, tool, folder], environment) for tool in ("opusfilter", "datatrove")
            }
            results = {"Kusanya": (ours, output.count(b"true"))} | {
                tool: (seconds, int(printed.split()[-1])) for tool, (seconds, printed) in theirs.items()
            }
            for tool, (seconds, kept) in results.items():
                figures.show(
                    f"{size:,} lines: {tool}, keeping {kept / size:.0%}", f"{size / seconds:,.0f} a second"
                )
            ratio = min(seconds for seconds, _ in theirs.values()) / ours
            figures.show(f"{size:,} lines: over the faster", f"{ratio:.1f}×", f"{TARGET}×", ratio >= TARGET)


def _write(folder: Path, lines: list[str]) -> None:
    (folder / "corpus.txt").write_text("".join(lines), "utf-8")
    for core in range(cores := len(os.sched_getaffinity(0))):
        (folder / f"shard-{core}.txt").write_text("".join(lines[core::cores]), "utf-8")


def _timed(command: list[str | Path], environment: dict[str, str]) -> tuple[float, bytes]:
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - started, done.stdout
