from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from training.runs import starting
from training.runs.options import parsed
from training.runs.reports import keeping, previewing
from training.runs.reports.previewing import Requests, Texts
from training.synthesis.preview import Preview
from workbench.jobs.models import Job
from workbench.projects.commands import ProjectCommand
from workbench.projects.models import Person


class Command(ProjectCommand):
    help = "Show samples of what a recipe would learn from, and train nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--recipe", required=True, choices=previewing.RECIPES)
        add("--task", default="", choices=starting.TASKS, help="for the dictionary recipe")
        add("--language", metavar="TAG", help="for instruct (default: the first)")
        add("--gloss-language", metavar="TAG", help="its other language (default: the first)")
        add("--set", action="append", default=[], metavar="NAME=VALUE", help="as for `kusanya train`")

    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        asked = {name: options[name] or "" for name in ("recipe", "task", "language", "gloss_language")}
        job = previewing.ask(**asked, given=parsed(options["set"]), by=owner, queued=False)
        try:
            report: Any = keeping.made_now(job, previewing.shape(job), self.tell)
        finally:
            Job.objects.filter(pk=job.pk).delete()
        printers: dict[type, Any] = {Preview: _labelled, Texts: _texts, Requests: _requests}
        samples = printers[type(report)](report)
        return report.model_dump(), "\n".join([*report.notes, *map(str, report.choices), *samples])


def _labelled(report: Preview) -> Iterator[str]:
    for route in report.coverage:
        if route.missing:
            yield f"From {route.route}, it most lacks: {', '.join(each.word for each in route.missing)}."
    for kind in report.kinds:
        yield f"\n{kind.name}: {kind.share:.0%} of the training"
        for sample in kind.samples:
            yield "  " + " ".join(f"{token}/{label or '?'}" for token, label in sample.labelled)
            if sample.source:
                yield f"    from: {sample.source}"


def _requests(report: Requests) -> Iterator[str]:
    for kind in report.requests:
        yield f"\n{kind.name} ({kind.examples:,} examples): {kind.share:.0%} of the training"
        for prompt, answer in kind.samples:
            yield f"  {' '.join(prompt.split())}\n    → {' '.join(answer.split())}"


def _texts(report: Texts) -> Iterator[str]:
    for text in report.texts:
        yield f"\n{text.name} ({text.kind}, {text.words:,} words): {text.share:.0%} of the training"
        yield from (f"  {' '.join(sample.split())}" for sample in text.samples)
