"""What a bundle holds besides the run's data: the engine's code, what it needs, and how to use it."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

import training

ROOT = Path(training.__file__).parent.parent
OURS = ("lexicon", "training", "workbench")
ENTRY = ROOT / "training/runs/portable/opening.py"
STARTS = (
    "training.runs.portable.away",
    # The engine imports a recipe by its name, which no reading of its imports would find.
    *(f"training.engine.{file.stem}" for file in (ROOT / "training/engine").glob("*.py")),
)
LOADED_BY_OTHERS = ("accelerate", "sentencepiece")

README = """\
# {run} of {project}

This bundle trains one run of Kusanya's `{recipe}` recipe, with no server, database or network.
**It holds the project's data, with its test sets.** Keep it private, and afterwards delete it and
its work folder.

It needs Python 3.11 or later, on Linux, macOS or WSL:

```sh
python -m zipfile -e {name} unpacked && pip install -r unpacked/requirements.txt    # once, with a network
python {name}
```

{model}

It uses every GPU that it sees, and also runs under `accelerate launch {name}`. If it is stopped, the same
command goes on from the last checkpoint. `--minutes N` replaces the budget of {minutes:g} minutes, and
`--folder FOLDER` says where to work. Python before 3.13 cannot run a zip of over 2 GB: use
`python unpacked`.

It leaves `{origin.result_file}` in the current folder. Upload that on the run's page, or give it to
`kusanya runs {project} --bring-back {origin.result_file}`.
"""
PACKED = "The base model is in the bundle."
NAMED = """\
The base model comes from this machine's Hugging Face cache, or from `--model FOLDER`. With a network
it is fetched, and `hf download {model} --revision {revision}` fetches it beforehand."""
LOCAL = "The base model is the server's folder `{model}`: copy it, and give the copy with `--model FOLDER`."


@dataclass(frozen=True)
class Code:
    files: list[Path]
    libraries: list[str]
    requirements: list[str]


@cache
def code() -> Code:
    """Follow the imports, so that the bundle holds all that the engine can reach and nothing of Django's."""
    files, libraries, wanted = set[Path](), set(LOADED_BY_OTHERS), list(STARTS)
    while wanted:
        parts = wanted.pop().split(".")
        if parts[0] not in OURS:
            libraries.add(parts[0])
            continue
        for file in set(_files(parts)) - files:
            files.add(file)
            wanted += _imports(file)
    data = {
        path
        for folder in {file.parent for file in files}
        for path in folder.iterdir()
        if path.is_file() and path.suffix != ".py"
    }
    libraries -= sys.stdlib_module_names
    return Code(sorted(files | data), sorted(libraries), _requirements(libraries))


def _files(parts: list[str]) -> Iterator[Path]:
    for depth in range(len(parts)):
        path = ROOT.joinpath(*parts[: depth + 1])
        yield from (file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file())


def _imports(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}" for each in node.names)


def _requirements(libraries: set[str]) -> list[str]:
    """With the bounds that Kusanya declares, and no pins: a notebook has a PyTorch that suits its driver."""
    declared = {_plain(line): line for line in metadata.requires("kusanya") or () if ";" not in line}
    providers = metadata.packages_distributions()
    return sorted({declared.get(_plain(name), name) for each in libraries for name in providers[each]})


def _plain(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")
