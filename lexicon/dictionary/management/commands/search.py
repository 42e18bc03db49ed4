from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from django.core.management.base import CommandParser

from lexicon.dictionary.search.finding import find
from lexicon.documents import reading
from workbench.errors import Refusal
from workbench.projects.commands import ProjectCommand
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose

MAX_LIMIT = 1000


class Command(ProjectCommand):
    help = "Search the dictionary by form or by meaning, best match first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("query", metavar="QUERY", help="a word, an affix such as -a, or a meaning")
        parser.add_argument(
            "--limit", type=int, default=20, metavar="N", help="at most N entries (default: 20)"
        )

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parse = parser.parse_args

        def parse_affixes(args: Sequence[str]) -> Namespace:
            """argparse would take a suffix such as `-a` for an option."""
            affixes = [
                a for a in args if a.startswith("-") and not a.startswith("--") and not a[1:].isdecimal()
            ]
            if affixes and "--" not in args:
                args = [*(arg for arg in args if arg not in affixes), "--", *affixes]
            return parse(args)

        parser.parse_args = parse_affixes  # type: ignore[method-assign, assignment]
        return parser

    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        if not 1 <= options["limit"] <= MAX_LIMIT:
            raise Refusal(f"--limit is a number from 1 to {MAX_LIMIT:,}.")
        gate, rows, lines = Gate(owner, Purpose.SHOW), [], []
        for entry in find(options["query"], gate, limit=options["limit"]):
            glosses, number = reading.glosses(entry.shown(gate)), entry.homograph
            rows.append(
                {"headword": entry.headword, "glosses": glosses, "homograph": number, "id": str(entry.uuid)}
            )
            lines.append(f"{entry.headword}{f' {number}' if number else ''}\t{'; '.join(glosses)}")
        return rows, "\n".join(lines) or "No entry matches."
