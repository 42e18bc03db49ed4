from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from collection.tasks import assigning, eligible
from collection.tasks.models import Assignment
from collection.tasks.submitting import Submission, submit
from workbench.projects.models import Channel


def send(person, *submissions, **options):
    return [receipt.outcome for receipt in submit(submissions, by=person, channel=Channel.WEB, **options)]


def said(task, text, **details):
    return Submission(uuid4(), task, {"text": text} if text else {}, **details)


def hand(person, *, review=False, **options):
    (assigning.top_up_reviews if review else assigning.top_up)(person, **options)
    return [turn for turn in eligible.held(person) if turn.review == review]


def assigned(bench, person, count, **terms):
    bench.campaign("word", *(f"word {n}" for n in range(count)), batch=count, **terms)
    return [turn.pk for turn in hand(person, more=True)]


def let_lapse():
    Assignment.objects.exclude(holds_until=None).update(holds_until=timezone.now() - timedelta(days=1))
