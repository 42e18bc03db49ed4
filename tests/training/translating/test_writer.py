"""A chat model writes task data. The runs are for elsewhere, so they end once their data is frozen."""

import re
import time
from zipfile import ZipFile

import pytest

from lexicon.corpus.models import Sentence
from tests.chat_server import chat_server, error
from tests.training.translating.making import add, grant
from training.runs import starting
from training.spec import bases
from training.spec.rows import WrittenRow
from training.translating import writer
from workbench.errors import Refusal
from workbench.jobs import running
from workbench.projects.models import AuditEntry, Source

LABELLED = "text\tlabel\n" + "".join(
    f"The {thing} was {how}.\t{label}\n"
    for thing in ("meal", "road", "song", "film", "shop", "ride")
    for how, label in (("lovely", "good"), ("awful", "bad"))
)
WORDS = "headword\tgloss\n" + "".join(
    f"neno{word}\t{word}\n" for word in ("goat", "milk", "river", "stone", "fire", "salt", "moon", "tree")
)


@pytest.fixture(autouse=True)
def few_requests(monkeypatch):
    monkeypatch.setattr(writer, "MOST_REQUESTS", 6)
    monkeypatch.setattr(bases, "resolve", lambda model, recipe, objectives: "")


def labelled(bench):
    bench.load(WORDS, "dictionary", "words.tsv")
    bench.load(LABELLED, "labelled", "labels.tsv", task="classify", language="en", split="train")
    return bench


def obliging(request):
    label, words = re.findall(r"> (.*)", request["messages"][-1]["content"])
    return f"What a {label} day for {' and '.join(words.split(', ')[:4])}!"


def run(bench, name="tiny", minutes=5):
    made = starting.start(
        recipe="dictionary",
        task="classify",
        model="",
        minutes=minutes,
        writer=name,
        elsewhere=True,
        by=bench.owner,
        queued=False,
    )
    running.run(made.job_id)
    made.refresh_from_db()
    made.job.refresh_from_db()
    return made


def written(run):
    with ZipFile(run.snapshot.file.open("rb")) as files:
        return list(map(WrittenRow.model_validate_json, files.read("written.jsonl").splitlines()))


def test_written_texts_join_the_snapshot_and_not_the_record(threaded):
    labelled(threaded)
    sentences = Sentence.objects.count()
    with chat_server(obliging) as server:
        model = add(threaded, server.url)
        first, second = run(threaded), run(threaded)
    rows = written(first)
    assert sorted(row.label for row in rows) == ["bad"] * 3 + ["good"] * 3
    assert all(row.text.startswith(f"What a {row.label} day") and row.machine == "tiny-1" for row in rows)
    assert Sentence.objects.count() == sentences
    assert "“tiny” wrote 6 texts from the dictionary's words, for 660 tokens." in first.log
    assert AuditEntry.objects.filter(action="sent prompts to").count() == 1

    model.refresh_from_db()
    assert (second.snapshot, len(server.requests), model.tokens) == (first.snapshot, 6, 660)


def test_an_outside_writer_needs_a_grant_and_reads_only_what_may_go_out(project):
    labelled(project)
    project.load("headword\tgloss\nsiri\tsecret", "dictionary", "private.tsv")
    Source.objects.latest("pk").people.add(project.person())
    with chat_server(obliging) as server:
        add(project, server.url, inside=False)
        with pytest.raises(Refusal, match="no chat model “tony” to write data: choose one of tiny"):
            run(project, "tony")
        with pytest.raises(Refusal, match="have not granted you"):
            run(project)
        grant(project)
        assert len(written(run(project))) == 6
    assert "goat" in str(server.requests) and "secret" not in str(server.requests)


def test_a_test_sentence_is_neither_shown_nor_kept(project):
    held = "The goat and the milk were lovely today."
    labelled(project).load(
        f"text\tlabel\n{held}\tgood", "labelled", "test.tsv", task="classify", language="en", split="test"
    )
    with chat_server(held, obliging) as server:
        add(project, server.url)
        rows = written(run(project))
    assert len(rows) == 5 and "lovely today" not in str([rows, server.requests])


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [
        (error(401, "Incorrect API key"), 1, "key"),
        (error(429, "Slow down", {"Retry-After": "80"}), 1, "wrote nothing usable"),
        ("As an AI, I have no goat.", 3, "3 replies in a row were of no use. The model's reply is talk"),
    ],
)
def test_a_writer_that_gives_nothing_fails_the_run(project, monkeypatch, reply, requests, cause):
    monkeypatch.setattr(writer, "MOST_FAILURES", 3)
    with chat_server(reply) as server:
        add(labelled(project), server.url)
        failed = run(project)
    assert failed.job.error.startswith("“tiny” wrote nothing usable.") and cause in failed.job.error
    assert (failed.snapshot, len(server.requests)) == (None, requests)


def test_the_cap_stops_the_writer_and_the_run_goes_on(project):
    with chat_server(obliging) as server:
        add(labelled(project), server.url, token_cap=900)
        capped = run(project)
    assert 0 < len(written(capped)) == len(server.requests) < 6
    assert any("stopped early" in line and "cap of 900 tokens" in line for line in capped.log)


def test_the_writer_keeps_to_its_share_of_the_time(project, monkeypatch):
    clock = [time.monotonic()]

    def slow(request):
        clock[0] += 40
        return obliging(request)

    monkeypatch.setattr(writer, "monotonic", lambda: clock[0])
    with chat_server(slow) as server:
        add(labelled(project), server.url)
        assert len(written(run(project, minutes=5))) == 2
