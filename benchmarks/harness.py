"""What benchmarks share: a fresh installation to run commands in, and figures printed beside targets."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parent.parent


def data_folder(description: str | None, parser: argparse.ArgumentParser | None = None) -> Path:
    parser = parser or argparse.ArgumentParser()
    parser.description = description
    parser.add_argument("data", nargs="?", type=Path, default=ROOT.parent / "shared" / "data")
    if not (folder := parser.parse_args().data).is_dir():
        parser.error(f"{folder} is not a folder: name the one that holds the data (see docs/benchmarks.md).")
    return folder


class Installation:
    def __init__(self, home: Path) -> None:
        elsewhere = ("DATABASE_URL", "BROKER_URL")
        self.environment = {k: v for k, v in os.environ.items() if k not in elsewhere} | {
            "KUSANYA_HOME": str(home)
        }

    def run(self, *arguments: str | Path) -> tuple[Any, float]:
        """A command's JSON result, and the seconds that the whole command took."""
        print("kusanya", *arguments, file=sys.stderr)
        started = time.perf_counter()
        command = [sys.executable, ROOT / "manage.py", *arguments, "--json"]
        done = subprocess.run(command, env=self.environment, stdout=subprocess.PIPE)
        if done.returncode:
            sys.exit(done.returncode)
        return json.loads(done.stdout), time.perf_counter() - started


@contextmanager
def installation() -> Iterator[Installation]:
    with tempfile.TemporaryDirectory(prefix="kusanya-bench-") as home:
        yield Installation(Path(home))


class Figures:
    def __init__(self, name: str) -> None:
        self.name, self.met = name, list[bool]()

    def show(self, what: str, figure: str, target: str = "", met: bool | None = None) -> None:
        verdict = "" if met is None else f"  target {target}: {'met' if met else 'MISSED'}"
        print(f"{what:<44} {figure:>18}{verdict}", flush=True)
        if met is not None:
            self.met.append(met)

    def end(self) -> NoReturn:
        print(f"{self.name}: {sum(self.met)} of {len(self.met)} targets met.")
        sys.exit(not all(self.met))
