"""The app's files as one set, in a folder named by their hash, so that a phone never mixes two releases."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.template.loader import render_to_string

FRONTEND = Path(__file__).parent.parent
OWN = FRONTEND / "static" / "app"
BORROWED = [FRONTEND / "static" / "kusanya" / name for name in ("base.css", "icon.svg")]
WORKER = FRONTEND / "app" / "worker.js"


@dataclass(frozen=True)
class Release:
    folder: str
    files: dict[str, bytes]
    shell: bytes
    worker: bytes


@cache
def current() -> Release:
    own = sorted(path for path in OWN.rglob("*") if path.suffix in (".js", ".css"))
    files = {path.relative_to(OWN).as_posix(): path.read_bytes() for path in own}
    return of(files | {path.name: path.read_bytes() for path in BORROWED})


def of(files: dict[str, bytes]) -> Release:
    def shell(folder: str) -> bytes:
        modules = [name for name in files if name.endswith(".js")]
        return render_to_string("app/shell.html", {"folder": folder, "modules": modules}).encode()

    worker = WORKER.read_bytes()
    folder = f"app/{hashlib.sha256(repr((files, shell(''), worker)).encode()).hexdigest()[:12]}/"
    listing = json.dumps({"folder": folder, "files": list(files)})
    return Release(folder, files, shell(folder), f"const RELEASE = {listing};\n".encode() + worker)
