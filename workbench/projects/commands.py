"""The base of the commands that act in one project, as its owner."""

import json
from abc import ABC, abstractmethod
from argparse import ArgumentParser
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from workbench.errors import Refusal
from workbench.projects.models import Person, Project
from workbench.projects.models.people import owners
from workbench.projects.scoping import within


def named(slug: str) -> Project:
    if (project := Project.objects.filter(slug=slug).first()) is None:
        raise Refusal(f"There is no project “{slug}”: “kusanya project list” shows those there are.")
    return project


class LineCommand(BaseCommand, ABC):
    """One that writes its own output, as it comes."""

    requires_system_checks: list[str] = []

    def create_parser(self, *args: Any, **kwargs: Any) -> CommandParser:
        """Otherwise Python before 3.12.7 refuses an optional FILE or NAME that comes after an option."""
        parser = super().create_parser(*args, **kwargs)
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        return parser

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the project's short name")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        with within(named(options["slug"]).pk):
            self.write(owners().select_related("project", "user")[0], options)

    @abstractmethod
    def write(self, owner: Person, options: dict[str, Any]) -> None: ...

    def tell(self, progress: str) -> None:
        self.stderr.write(progress, style_func=str)

    def stages(self) -> Callable[[str, float], None]:
        """A progress callback that tells each stage once."""
        tell = cache(self.tell)
        return lambda stage, _: tell(stage)


class ProjectCommand(LineCommand):
    def write(self, owner: Person, options: dict[str, Any]) -> None:
        result, in_words = self.act(owner, options)
        self.stdout.write(json.dumps(result, ensure_ascii=False) if options["json"] else in_words)

    @abstractmethod
    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        """Do the work, and return its result as data and in words."""
