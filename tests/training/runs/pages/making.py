"""Runs as the engine would leave them, and a base model that is only its settings."""

import json
from html import unescape

from django.utils.html import strip_tags

from training.runs.models import Run
from training.spec.events import Result
from workbench.jobs.models import Job


def base_model(folder, kind="bert"):
    (folder := folder / kind).mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps({"model_type": kind}))
    return str(folder)


def finished(bench, before=40.0, after=60.0, metric="accuracy", result=None, **fields):
    result = Result(metric=metric, before=before, after=after, scored_on=120, **result or {})
    usual = {"recipe": "dictionary", "task": "pos", "model": "base", "minutes": 5, "seed": 0, "test_set": "a"}
    job = Job.objects.create(kind="train", by=bench.owner, status="done")
    return Run.objects.create(job=job, result=result.model_dump(), artifact="a.zip", **usual | fields)


def words(response):
    """What a page says, without its markup."""
    return " ".join(unescape(strip_tags(response.text)).split())
