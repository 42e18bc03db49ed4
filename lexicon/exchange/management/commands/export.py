import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexicon.exchange import exporting
from workbench.errors import Refusal, explain
from workbench.projects.commands import ProjectCommand
from workbench.projects.models import Person
from workbench.projects.sources import caution

SPELLINGS = {"sfm": "toolbox", "mdf": "toolbox", "excel": "xlsx", "html": "print", "cldf-dictionary": "cldf"}


class Command(ProjectCommand):
    help = "Export the dictionary."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--as", dest="kind", required=True, choices=["dictionary"], help="what to export")
        parser.add_argument(
            "--format",
            required=True,
            type=lambda f: SPELLINGS.get(f.lower(), f.lower()),
            choices=exporting.FORMATS,
        )
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")

    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        output, format_ = options["output"], options["format"]
        if format_ == "lift" and output.suffix.lower() == ".zip":
            format_ = "lift-zip"
        if output.exists() and not output.is_file():
            raise Refusal(f"{output} is not an ordinary file: name one to write.")
        # An earlier export there stays whole until this one is.
        partial = output.with_name(f".{output.name}.{os.getpid()}")
        try:
            with partial.open("w+b") as out:
                entries, sources = exporting.export(format_, out, by=owner)
            partial.replace(output)
        except OSError as error:
            raise Refusal(explain(error) or f"{output} cannot be written: {error.strerror}.") from error
        finally:
            partial.unlink(missing_ok=True)
        if limit := caution(sources):
            self.tell(limit)
        return {"entries": entries, "file": str(output.resolve())}, f"Wrote {entries:,} entries to {output}."
