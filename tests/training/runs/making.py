"""Short ways to start runs and to look at them."""

import json
from html import unescape
from io import BytesIO, StringIO

import psutil
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.utils.html import strip_tags

from frontend.demo import SAMPLE
from training.runs import starting
from training.runs.models import Run
from training.spec.events import Result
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


def finished(bench, before=40.0, after=60.0, metric="accuracy", result=None, **fields):
    """A run as it is after training, with no adapter in its file."""
    result = Result(metric=metric, before=before, after=after, **{"scored_on": 120} | (result or {}))
    usual = {"recipe": "dictionary", "task": "pos", "model": "base", "minutes": 5, "seed": 0, "test_set": "a"}
    return Run.objects.create(
        job=Job.objects.create(kind="train", by=bench.owner, status="done"),
        artifact=files.store("adapters", BytesIO(b"zip")),
        result=result.model_dump(),
        **usual | fields,
    )


def base_model(folder, kind="bert"):
    """A model that is only its settings."""
    (folder := folder / kind).mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps({"model_type": kind}))
    return str(folder)


def words(response):
    """What a page says, without its markup."""
    return " ".join(unescape(strip_tags(response.text)).split())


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
