from argparse import ArgumentParser
from typing import Any

from training.runs.reports import keeping, surveying
from training.spec import bases
from training.spec.events import Surveyed
from workbench.projects.commands import ProjectCommand
from workbench.projects.models import Person


class Command(ProjectCommand):
    help = "Compare how well base models read the project's text, and recommend one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--model",
            action="append",
            metavar="M",
            help=f"a name or a folder; may be repeated (default: {', '.join(surveying.USUAL)})",
        )

    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        job = surveying.ask(options["model"] or surveying.USUAL, by=owner, queued=False)
        if published := [name for name in job.params["models"] if not bases.is_folder(name)]:
            self.tell(surveying.DOWNLOADS)
            for name in published:
                self.tell(f"  {name}: {surveying.SUGGESTED.get(name, 'see its size on Hugging Face')}")
        report = keeping.made_now(job, Surveyed, self.tell)
        lines = []
        for reading in report.readings:
            lines.append(reading.model)
            lines += [f"  {name:<18}{figure:>7}" for name, figure in surveying.figures(reading).items()]
            lines += [f"  {reading.remark}"] if reading.remark else []
        advice = f"Use {report.recommended}. " if report.recommended else ""
        return report.model_dump(exclude={"event"}), "\n".join([*lines, advice + report.reason])
