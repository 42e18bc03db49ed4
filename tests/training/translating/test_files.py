"""Files: estimated, translated in turns, stopped, resumed, capped, downloaded and forgotten."""

import csv
import io
import sys
import threading
from datetime import timedelta

import pytest
import xlsxwriter
from django.db import connection
from django.utils import timezone

from tests.chat_server import chat_server, said
from tests.servers import at_once
from tests.training.translating.making import add, asked, bring, grant, lines, numbered, start, work
from training.translating import batches, chat_models, downloads, erasing, reading, turns
from training.translating.models import Answer, Batch, ChatModel, Item
from workbench.errors import Refusal
from workbench.jobs import queueing, running
from workbench.jobs.models import Job
from workbench.projects import consents, erasure, grants
from workbench.projects.models import AuditEntry
from workbench.projects.roles import Forbidden
from workbench.projects.scoping import within

THEIRS = "Bibi yangu anasoma gazeti."


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(turns, "STRETCH", 3)


def text(batch):
    return downloads.take(batch, as_table=False, by=batch.by)[1].decode()


def table(batch):
    content = downloads.take(batch, as_table=True, by=batch.by)[1]
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def expected(count):
    return "".join(f"The child reads book {number}.\n" for number in range(1, count + 1))


def at_line(project, number, act):
    """A server at which something happens in the project while it has that line in hand."""

    def reply(request):
        if asked(request).endswith(f" {number}"):
            with within(project.project.pk):
                act()
            connection.close()
        return numbered(request)

    return reply


def test_a_file_is_estimated_then_translated_in_turns_a_few_lines_at_once(threaded, monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    together = threading.Barrier(3, timeout=20)
    with chat_server(lambda request: together.wait() * "" or numbered(request)) as server:
        batch = bring(threaded, lines(6) + "\n", add(threaded, server.url, prompt_price=10**6))
        assert server.requests == [] and batch.estimate["cost"] == batch.estimate["prompt_tokens"] > 600
        start(batch)
        assert bring(threaded, lines(7), batch.chat_model).estimate["cached"] == 6
    assert (batch.job.status, batch.job.queue) == ("done", "remote")
    assert (batch.prompt_tokens, batch.reply_tokens, batch.cost) == (600, 60, 600)
    assert downloads.take(batch, as_table=False, by=threaded.owner) == (
        "lines.en.machine.txt",
        (expected(6) + "\n").encode(),
    )
    assert AuditEntry.objects.filter(action="sent prompts to").count() == 1
    assert Job.objects.filter(params__batch=batch.pk).count() == 1


def test_a_killed_job_resumes_without_paying_twice(project, monkeypatch):
    with chat_server(numbered) as server:
        batch = bring(project, lines(5), add(project, server.url))
        batches.start(batch, by=project.owner)
        batch.refresh_from_db()
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr("django.db.models.QuerySet.bulk_update", lambda *_: sys.exit())
            running.run(batch.job_id)
        assert len(server.requests) == 3 and text(batch).strip() == ""
        Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
        queueing.recover()
        assert text(work(batch)) == expected(5) and len(server.requests) == 5


def test_a_stopped_file_goes_on_where_it_was(threaded):
    with chat_server(at_line(threaded, 5, lambda: batches.stop(batch, by=threaded.owner))) as server:
        batch = bring(threaded, lines(8), add(threaded, server.url))
        assert start(batch).job.status == "cancelled" and batch.to_do.count() == 5
        assert text(start(batch)) == expected(8) and len(server.requests) == 8
    assert batch.prompt_tokens == 800


def test_two_files_at_once_stop_at_the_cap_and_resume_when_it_is_raised(threaded):
    with chat_server(numbered) as server:
        model = add(threaded, server.url, token_cap=1800)
        both = [bring(threaded, lines(20), model), bring(threaded, lines(20).replace("mtoto", "mvua"), model)]
        at_once(*(lambda batch=batch: start(batch) for batch in both))
        assert all("past its cap of 1,800 tokens" in batch.job.error for batch in both)
        assert 0 < ChatModel.objects.get().tokens == 110 * len(server.requests) <= 1800
        assert not Item.objects.exclude(error="").exists()
        ChatModel.objects.update(token_cap=None)
        assert [text(start(batch)) for batch in both] == [expected(20)] * 2 and len(server.requests) == 40


def test_failed_lines_are_named_and_retried_on_request(project):
    with chat_server(
        lambda request: said("No.", "content_filter") if "2" in asked(request) else numbered(request)
    ) as server:
        batch = start(bring(project, lines(3), add(project, server.url)))
        assert table(batch)[2][1:] == ["", "", "The server's filter refused this text: use another model."]
        assert "Line 2" in project.client().get(project.url(f"translate/files/{batch.pk}/")).text
        server.script = [numbered]
        assert text(start(batch)).count("book") == 2
        assert text(start(batch, retry=True)) == expected(3) and len(server.requests) == 4


def test_a_revoked_grant_stops_a_file_midway(threaded):
    granted = grant(threaded)
    with chat_server(at_line(threaded, 2, lambda: grants.revoke(granted, by=threaded.owner))) as server:
        batch = start(bring(threaded, lines(8), add(threaded, server.url, inside=False)))
    assert "have not granted" in batch.job.error and len(server.requests) <= 3


def test_a_removed_model_is_not_replaced_silently(project):
    batch = bring(project, lines(1), model := add(project, "http://models.invalid"))
    chat_models.remove(model, by=project.owner)
    with pytest.raises(Refusal, match="has removed “tiny”"):
        start(batch)


def test_a_tables_column_comes_back_beside_its_rows_as_text(project):
    batch = start(
        bring(project, '=id,Swahili,note\n1-2,mtoto,"a, b"\n=SUM(A1),,\n', None, "a.csv", column="swahili")
    )
    assert table(batch) == [
        ["'=id", "Swahili", "note", "machine translation (en)", "made by", "why there is none"],
        ["'1-2", "mtoto", "a, b", "child", "a word-by-word rendering", ""],
        ["'=SUM(A1)", "", "", "", "", ""],
    ]
    assert downloads.take(batch, as_table=True, by=project.owner)[0] == "a.en.word-by-word.csv"
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet().write_row(0, 0, ["x", "mvua"])
    assert text(start(bring(project, out.getvalue(), None, "b.xlsx", column="2", headed=False))) == "rain\n"


@pytest.mark.parametrize(
    ("data", "name", "sentence"),
    [
        (b"a,b\nc,d", "a.csv", "which column of a.csv .* 1 “a”, 2 “b”"),
        (b"\n \n", "a.txt", "no text to translate"),
        (b"caf\xe9", "a.txt", "Line 1 of a.txt is not UTF-8"),
        (b"%PDF-1.4", "a.pdf", "PDF"),
        (b"\tmvua\nmtoto\tchild", "a.txt", "Line 2 of a.txt has a tab"),
        (b"a\n" * 20_001, "a.txt", "more than 20,000 lines"),
        (b"a" * 10_000_001, "a.txt", "larger than 10 MB"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused(data, name, sentence):
    with pytest.raises(Refusal, match=sentence):
        reading.read(data, name, reading.Choices())


def test_a_file_is_its_bringers_alone(project):
    batch = bring(project, "mtoto", None, by=project.person("linguist"))
    for page in ("", "download/", "progress/"):
        assert project.client().get(project.url(f"translate/files/{batch.pk}/{page}")).status_code == 404
    with pytest.raises(Forbidden):
        bring(project, "mtoto", None, by=project.person())


def test_after_a_withdrawal_only_what_rested_on_it_is_paid_for_again(project):
    speaker = project.person()
    project.give(speaker, "sentence", "My grandmother reads a newspaper.", THEIRS)
    with chat_server(numbered) as server:
        batch = start(bring(project, "gazeti 1\nmvua 2\n", add(project, server.url)))
        consents.withdraw(speaker, by=speaker)
        with pytest.raises(Forbidden, match="withdrawn"):
            text(batch)
        assert "reads book" not in project.client().get(project.url(f"translate/files/{batch.pk}/")).text
        assert text(start(batch)) == expected(2)
    assert [asked(request) for request in server.requests[2:]] == ["gazeti 1"]


def test_erasure_leaves_nothing_of_a_persons_words(project):
    speaker = project.person("linguist")
    project.give(speaker, "sentence", "My grandmother reads a newspaper.", THEIRS)
    with chat_server("My grandmother reads.") as server:
        model = add(project, server.url)
        bring(project, "mvua", model, by=speaker)
        batch = start(bring(project, f"{THEIRS}\nmtoto", model))
        project.client().post(project.url("translate/"), {"task": "from", "text": THEIRS})
        erasure.apply(speaker)
    kept = str([[*rows.objects.values()] for rows in (Answer, Batch, Item, Job)])
    assert "Bibi" not in kept and "grandmother" not in kept
    assert list(Batch.objects.all()) == [batch] and [item.text for item in batch.to_do] == ["mtoto"]


def test_nothing_piles_up(project):
    with chat_server(numbered) as server:
        start(bring(project, lines(2), add(project, server.url)))
    project.client().post(project.url("translate/"), {"task": "from", "text": "mtoto"})
    erasing.keep_up()
    assert [rows.objects.count() for rows in (Answer, Batch, Item, Job)] == [2, 1, 2, 2]
    for rows in (Answer, Batch, Job):
        rows.objects.update(created_at=timezone.now() - timedelta(days=31))
    erasing.keep_up()
    assert [rows.objects.count() for rows in (Answer, Batch, Item, Job)] == [0, 0, 0, 0]
