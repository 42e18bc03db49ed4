"""Filling a dictionary, and using the pages that tidy it."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from tests.lexicon.documents import trees
from workbench.jobs import running
from workbench.jobs.models import Job
from workbench.projects import consents, sources
from workbench.projects.models import Change, Channel


def word(bench, lexeme, *contents, id="", **columns):
    """A stored entry. A string among its contents is a sense with that gloss."""
    source = columns.pop("source", None) or sources.editorial()
    contents = [trees.sense(each) if isinstance(each, str) else each for each in contents]
    entry = store.new(trees.entry(lexeme, *contents, id=id, source=source.pk), source=source, **columns)
    store.save([entry], Change.objects.create(by=bench.owner, action="created"))
    return fresh(entry)


def fresh(entry):
    return Entry.objects.get(pk=entry.pk)


def state():
    return list(Entry.objects.order_by("pk").values_list("document", "status", "visibility", "homograph"))


def withdrawn_source(bench):
    speaker = bench.person()
    source = sources.of(speaker, Channel.WEB)
    consents.withdraw(speaker, by=speaker)
    return source


def worked():
    """The latest job, once it has run."""
    job = Job.objects.latest("pk")
    running.run(job.pk)
    return Job.objects.get(pk=job.pk)


def queries(client, url):
    with CaptureQueriesContext(connection) as made:
        assert client.get(url).status_code == 200
    return len(made)
