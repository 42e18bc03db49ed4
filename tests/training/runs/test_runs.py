import json
from datetime import timedelta
from io import StringIO
from pathlib import Path

import psutil
import pytest
from django.core.management import call_command
from django.utils import timezone

from frontend.demo import SAMPLE
from tests.servers import at_once, eventually, on_test_database, process
from tests.tiny import tiny_model
from training.runs import starting
from training.runs.models import Run
from training.snapshots.models import Snapshot
from workbench.errors import Refusal
from workbench.jobs import queueing, running
from workbench.jobs.models import Job
from workbench.projects import consents, grants
from workbench.projects.models import AuditEntry, HeldOut
from workbench.projects.roles import Forbidden


def sample(name):
    return (SAMPLE / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    texts = [sample("sentences.txt"), sample("english-pos.conll"), sample("dictionary.tsv")]
    return str(tiny_model(tmp_path_factory.mktemp("model"), texts))


@pytest.fixture
def with_text(committed):
    committed.load(sample("sentences.txt"), "sentences", "sentences.txt")
    return committed


def train(model, *options):
    out = StringIO()
    call_command(
        "train",
        "swahili",
        "--model",
        model,
        "--minutes",
        "1",
        "--json",
        *options,
        stdout=out,
        stderr=StringIO(),
    )
    return json.loads(out.getvalue())


def pretrain(bench, model, **options):
    return starting.start(recipe="pretrain", task="", model=model, minutes=1, by=bench.owner, **options)


def fresh(run):
    return Run.objects.select_related("job").get(pk=run.pk)


def engines(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    return [
        child for child in children if child.status() != "zombie" and "training.engine" in child.cmdline()
    ]


def test_a_model_obeys_the_gate_for_as_long_as_it_lives(with_text, model):
    bench, speaker = with_text, with_text.person()
    bench.give(speaker, "sentence", "The farmer rests.", "Mkulima anapumzika.")
    result = train(model, "--recipe", "pretrain")
    assert (result["metric"], result["scored_on"]) == ("bits_per_byte", 20)
    assert result["after"] < result["before"]
    assert (Path(result["artifact"]) / "adapter_model.safetensors").is_file()

    run, researcher = Run.objects.get(), bench.person("researcher")
    client, download = bench.client(researcher), bench.url(f"runs/{run.pk}/adapter.zip")
    assert client.get(download).status_code == 403
    grants.approve("take_out", researcher, by=bench.owner)
    assert b"".join(client.get(download).streaming_content).startswith(b"PK")
    assert AuditEntry.objects.filter(action="took out", person=researcher).count() == 1

    assert not run.saw_held_out
    bench.load("Mkulima anapumzika", "sentences", "later.txt", split="test")
    assert (
        "has since been put in a development or test set"
        in client.get(bench.url(f"admin/runs/{run.pk}/")).text
    )

    consents.withdraw(speaker, by=speaker)
    assert bench.client().get(download).status_code == 403
    assert "withdrawn" in client.post(bench.url(f"runs/{run.pk}/try/"), {"text": "___"}).text


def test_without_test_labels_it_trains_and_says_what_it_could_not_measure(committed, model):
    committed.load(sample("dictionary.tsv"), "dictionary")
    committed.load(sample("english-pos.conll"), "labelled", "en.conll", task="pos", language="en")
    result = train(model, "--recipe", "dictionary", "--task", "pos")
    assert (result["before"], result["after"]) == (None, None)
    assert "--split test" in " ".join(result["notes"])
    assert Path(result["artifact"]).is_dir()


def test_too_little_data_says_what_to_import_and_leaves_nothing(committed, model):
    committed.load("Jambo.\nKwaheri.", "sentences", "a.txt")
    with pytest.raises(Refusal, match="--as sentences"):
        train(model, "--recipe", "pretrain")
    with pytest.raises(Refusal, match="--as dictionary"):
        train(model, "--recipe", "dictionary", "--task", "pos")
    assert set(Job.objects.values_list("status", flat=True)) == {"failed"}
    assert (Snapshot.objects.count(), HeldOut.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": "no such model"}, "no folder or public"),
        ({"minutes": float("nan")}, "time budget"),
        ({"recipe": "dictionary"}, "needs a task"),
    ],
)
def test_a_bad_start_is_refused_before_the_queue(bench, model, change, cause):
    with pytest.raises(Refusal, match=cause):
        starting.start(
            **{"recipe": "pretrain", "task": "", "model": model, "minutes": 1, **change}, by=bench.owner
        )
    assert not Job.objects.exists()


def test_the_servers_folders_are_not_for_every_researcher(bench, model):
    with pytest.raises(Forbidden, match="folder"):
        starting.start(recipe="pretrain", task="", model=model, minutes=1, by=bench.person("researcher"))


def test_cancelling_ends_the_engine_and_keeps_nothing(with_text, model):
    run = pretrain(with_text, model, queued=False)
    at_once(
        lambda: running.run(run.job_id),
        lambda: (eventually(engines), queueing.cancel(run.job, by=with_text.owner)),
    )
    assert (fresh(run).job.status, fresh(run).artifact.name, engines()) == ("cancelled", "", [])
    assert not queueing.scratch(fresh(run).job).exists()


def test_a_run_whose_worker_is_killed_finishes_on_the_next(with_text, model):
    run = pretrain(with_text, model)
    with process("worker", "--queue", "cpu", env=on_test_database()) as first:
        [engine] = eventually(lambda: engines(first.pid))
        engine.parent().kill()
        first.kill()
    eventually(lambda: not engine.is_running() or engine.status() == "zombie")
    assert fresh(run).job.status == "running"

    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
    with process("worker", "--queue", "cpu", env=on_test_database()):
        eventually(lambda: not fresh(run).job.live)
    done = fresh(run)
    assert (done.job.status, done.job.attempt) == ("done", 2)
    assert "The worker stopped, so the run starts again." in done.log
    assert not queueing.scratch(Job(pk=done.job_id, attempt=1)).exists()
