"""Short ways to start runs and to look at them."""

import json
from io import BytesIO, StringIO

import psutil
from django.core.files.storage import default_storage
from django.core.management import call_command

from frontend.demo import SAMPLE
from training.runs import starting
from training.runs.models import Run
from workbench.jobs.models import Job
from workbench.projects import files


def sample(name):
    return (SAMPLE / name).read_text(encoding="utf-8")


def command(name, *arguments):
    call_command(name, "swahili", *map(str, arguments), stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def train(model, *options):
    return json.loads(command("train", "--model", model, "--minutes", "1", "--json", *options))


def pretrain(bench, model, **options):
    return starting.start(recipe="pretrain", task="", model=model, minutes=1, by=bench.owner, **options)


def finished(bench, before, after, **fields):
    """A run as it is after training, with no adapter in its file."""
    metric = fields.pop("metric", "accuracy")
    result = {"metric": metric, "before": before, "after": after, "scored_on": 9, "scores": [], "notes": []}
    return Run.objects.create(
        job=Job.objects.create(kind="train", by=bench.owner, status="done"),
        artifact=files.store("adapters", BytesIO(b"zip")),
        **{"recipe": "dictionary", "task": "pos", "minutes": 1, "seed": 0, "result": result} | fields,
    )


def fresh(run):
    return Run.objects.select_related("job").get(pk=run.pk)


def stored_checkpoints(run):
    return default_storage.listdir(f"projects/{run.project_id}/checkpoints/{run.pk}")[1]


def engines(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    return [child for child in children if not is_gone(child) and "training.engine" in child.cmdline()]


def is_gone(process):
    try:
        return process.status() == "zombie"
    except psutil.NoSuchProcess:
        return True
