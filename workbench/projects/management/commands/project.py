import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from workbench.projects import accounts, projects
from workbench.projects.models import Project
from workbench.writing import tags


class Command(BaseCommand):
    help = "Create a project, or list them."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="create a project")
        create.add_argument("slug", metavar="SLUG", help="a short name for addresses and commands")
        create.add_argument(
            "--language", required=True, metavar="TAG", help="BCP 47: wo, bm-Nkoo, qaa-x-name"
        )
        create.add_argument(
            "--gloss-language",
            action="append",
            metavar="TAG",
            help="the language of meanings and translations; may be repeated (default: en)",
        )
        create.add_argument("--name", default="", help="default: the language's name")
        create.add_argument("--dialect", action="append", default=[], metavar="NAME", help="may be repeated")
        for action in (create, actions.add_parser("list", help="list the projects")):
            action.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        listing = Project.objects.order_by("slug").values("slug", "name", "language")
        if options["action"] == "list":
            lines = "\n".join("\t".join(map(str, row.values())) for row in listing)
            self.stdout.write(json.dumps(list(listing), ensure_ascii=False) if options["json"] else lines)
            return
        glosses = options["gloss_language"] or ["en"]
        project = projects.create(
            options["slug"],
            language=options["language"],
            gloss_languages=glosses,
            name=options["name"],
            dialects=options["dialect"],
            by=accounts.operator(),
        ).project
        glossed = " and ".join(tags.name(tags.clean(tag)) for tag in glosses)
        self.stdout.write(
            json.dumps(listing.get(pk=project.pk), ensure_ascii=False)
            if options["json"]
            else f"Created {project.slug}: {tags.name(project.language)}, glossed in {glossed}."
        )
