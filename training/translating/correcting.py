"""Offering a corrected machine translation for review. It joins the record only when it is accepted."""

from uuid import NAMESPACE_URL, uuid5

from collection.tasks.offers import Offer
from collection.tasks.submitting import Submission, submit
from training.prompting.tasks import Task
from training.translating import questions
from training.translating.answering import TRANSLATING
from workbench.errors import Refusal
from workbench.jobs.models import Job
from workbench.projects.models import Channel, Person
from workbench.writing.text import typed


def offer(job: Job, corrected: str, *, by: Person) -> None:
    """Sending the same correction again changes nothing."""
    asked = questions.Asked.of(job)
    if (
        asked.task not in TRANSLATING
        or not job.result
        or not questions.answered(job, by=by).results[0].answer
    ):
        raise Refusal("There is no translation here to correct: translate the text again.")
    if not (corrected := typed(corrected)):
        raise Refusal("The correction is empty: write the translation as it should be.")
    [(given, _)], pair = asked.questions, asked.pair
    text, meaning = (corrected, given) if asked.task is Task.INTO else (given, corrected)
    offered = Offer("offered-sentence", pair.system.tag, pair.glossed_in.tag)
    same = uuid5(NAMESPACE_URL, repr((by.pk, offered, text, meaning)))
    sent = Submission(same, answer={"text": text, "meaning": meaning}, offer=offered)
    [receipt] = submit([sent], by=by, channel=Channel.POST_EDIT, machine=True)
    if receipt.error:
        raise Refusal(receipt.error.say, **receipt.error.values)
