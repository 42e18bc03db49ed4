"""The base of the commands that act in one project, as its owner."""

import json
from abc import ABC, abstractmethod
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from workbench.errors import Refusal
from workbench.projects.models import Person, Project
from workbench.projects.models.people import owners
from workbench.projects.scoping import within


class ProjectCommand(BaseCommand, ABC):
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the project's short name")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        project = Project.objects.filter(slug=options["slug"]).first()
        if project is None:
            raise Refusal(
                f"There is no project “{options['slug']}”: “kusanya project list” shows those there are."
            )
        with within(project.pk):
            result, in_words = self.act(owners().select_related("project", "user")[0], options)
        self.stdout.write(json.dumps(result, ensure_ascii=False) if options["json"] else in_words)

    @abstractmethod
    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        """Do the work, and return its result as data and in words."""

    def tell(self, progress: str) -> None:
        self.stderr.write(progress, style_func=str)
