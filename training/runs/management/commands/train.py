import os
import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from lexicon.corpus.models import Annotation
from training.runs import starting, taking
from training.runs.models import Run
from training.spec.bases import DEFAULT_MODEL, DEFAULT_TRANSLATOR
from workbench.errors import Refusal
from workbench.jobs import running
from workbench.jobs.models import Job
from workbench.projects import files
from workbench.projects.commands import ProjectCommand
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden
from workbench.projects.sources import caution


class Command(ProjectCommand):
    help = "Train an adapter, and score the model before and after."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--recipe", required=True, choices=Run.Recipe.values)
        add("--task", default="", choices=Annotation.Task.values, help="for the dictionary recipe")
        add(
            "--language", default="", metavar="TAG", help="a translator's writing system (default: the first)"
        )
        add("--gloss-language", default="", metavar="TAG", help="its other language (default: the first)")
        add(
            "--model",
            default="",
            metavar="M",
            help=f"a name or a folder (default: {DEFAULT_MODEL}, or for a translator {DEFAULT_TRANSLATOR})",
        )
        add(
            "--minutes",
            type=float,
            default=starting.DEFAULT_MINUTES,
            metavar="N",
            help="for the whole run, with its baseline and scoring (default: %(default)s)",
        )
        add("--seed", type=int, default=0, metavar="N")
        add(
            "-o", "--output", type=Path, metavar="FOLDER", help="for the adapter (default: in Kusanya's home)"
        )

    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        if (output := options["output"]) and (output.exists() or not os.access(output.parent, os.W_OK)):
            raise Refusal(f"{output} exists or cannot be made: name a new folder where you can write.")
        names = ("recipe", "task", "language", "gloss_language", "model", "minutes", "seed")
        settings_ = {name: options[name] for name in names}
        run = starting.start(**settings_, by=owner, queued=False)
        running.run(run.job_id, self.tell)
        run = Run.objects.select_related("job").get(pk=run.pk)
        if run.job.status != Job.Status.DONE:
            raise Refusal(run.job.error or f"{run} was cancelled from its page.")

        folder = self.take(run, output, owner)
        result = {
            "run": run.pk,
            **{key: run.result[key] for key in ("metric", "before", "after", "scored_on", "scores", "notes")},
            "seconds": round(run.seconds or 0, 1),
            "artifact": folder and str(folder),
        }
        lines = [
            f"{run} took {run.seconds:.0f} seconds.",
            *(["{}: {} before, {} after.".format(run.metric, *run.scores)] if run.scores else []),
            *(
                "{name}: {before:.1f} before, {after:.1f} after.".format(**score)
                for score in (run.result["scores"][1:] if run.language else ())
            ),
            *run.result["notes"],
            *([f"The adapter is in {folder}"] if folder else []),
        ]
        return result, "\n".join(lines)

    def take(self, run: Run, folder: Path | None, owner: Person) -> Path | None:
        try:
            archive = taking.take(run, by=owner)
        except Forbidden as refusal:
            self.tell(f"The adapter stays in the project. {refusal}")
            return None
        if limit := caution(run.sources):
            self.tell(limit)
        if folder is None:
            (adapters := settings.HOME.root / "adapters").mkdir(mode=0o700, exist_ok=True)
            folder = adapters / f"{run.project.slug}-run-{run.pk}"
        try:
            files.unpack(archive, folder)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise Refusal(
                f"The adapter could not be written to {folder} ({error.strerror}): "
                f"download it from the page of {run}."
            ) from error
        return folder.resolve()
