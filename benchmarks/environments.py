"""Peers' own Python environments, which are kept between runs."""

import subprocess
import sys
from pathlib import Path

import platformdirs


def installed(name: str, wanted: list[str]) -> Path:
    folder = platformdirs.user_cache_path("kusanya") / name
    if not (stamp := folder / "installed").exists() or stamp.read_text().split() != wanted:
        print(f"Installing {', '.join(wanted)} in {folder}", file=sys.stderr)
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/python", "-m", "pip", "install", "--quiet", *wanted)
        stamp.write_text(" ".join(wanted))
    return folder


def run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit("The peer could not be set up: see the messages above.")
