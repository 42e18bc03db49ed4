"""What translating forgets: everything at an erasure, and otherwise whatever has grown old."""

from datetime import timedelta

from django.db.models.functions import Now
from django_scopes import scopes_disabled

from lexicon.corpus.models import Sentence
from training.translating.models import Answer, Batch, Item
from workbench.jobs import erasing as jobs
from workbench.jobs.models import Job
from workbench.projects.models import Person
from workbench.writing.text import fingerprints

KEPT_DAYS = 30
QUESTIONS_KEPT = timedelta(days=1)
ERASED = "This was in the records of someone who has since been erased."


def erase(person: Person, sources: frozenset[int]) -> None:
    """What was typed can be anyone's sentence, and what a model answered can repeat any evidence."""
    Job.objects.filter(kind="translate").delete()
    Answer.objects.all().delete()
    Batch.objects.filter(by=person).delete()
    resting = list(Batch.objects.filter(sources__overlap=list(sources)).select_for_update())
    jobs.fail(Job.objects.filter(pk__in=[batch.job_id for batch in resting if batch.job_id]))
    # A server's error can quote the prompt.
    Item.objects.filter(batch__in=resting).exclude(text="").update(translation="", made_by="", error="")
    Batch.objects.filter(pk__in=[batch.pk for batch in resting]).update(sources=[])
    theirs = Sentence.objects.filter(source__in=sources).values_list("fingerprints", flat=True)
    if prints := {each for row in theirs for each in row}:
        quoting = [
            pk
            for pk, text, cells in Item.objects.values_list("pk", "text", "cells").iterator(10_000)
            if any(not prints.isdisjoint(fingerprints(cell)) for cell in cells or [text] if cell)
        ]
        Item.objects.filter(pk__in=quoting).update(
            text="", cells=[], translation="", made_by="", error=ERASED
        )


@scopes_disabled()
def keep_up() -> None:
    old = Now() - timedelta(days=KEPT_DAYS)
    Answer.objects.filter(created_at__lt=old).delete()
    Batch.objects.filter(created_at__lt=old).delete()
    Job.objects.filter(kind__in=["translate", "test-model"], created_at__lt=Now() - QUESTIONS_KEPT).delete()
    Job.objects.filter(kind="translate-file").exclude(
        pk__in=Batch.objects.exclude(job=None).values("job")
    ).delete()
