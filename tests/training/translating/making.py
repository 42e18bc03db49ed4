"""A small project to translate in, and short ways to do it. The Swahili is model-written."""

import io
import re
import sys
from unittest.mock import patch

from django.core.management import call_command

from lexicon.learned import evidence
from training.translating import batches, chat_models, reading
from training.translating.chat_models import Terms
from training.translating.models import ChatModel
from workbench.errors import Refusal
from workbench.jobs import running
from workbench.projects import grants

DICTIONARY = "headword\tgloss\nmtoto\tchild\nanasoma\treads\nkitabu\tbook\nmvua\train"
PAIRS = "text\ttranslation\nMwalimu anasoma barua.\tThe teacher reads a letter."
STORY = r"""\t watoto wanasoma
\m wa-toto wa-na-soma
\g PL-child 3PL-PRS-read
\l The children are reading.
"""
KEY = "made-up-key-0123456789"


def fill(bench):
    bench.load(DICTIONARY, "dictionary")
    bench.load(PAIRS, "parallel")
    return bench


def add(bench, address, key=None, **terms):
    terms = {
        "name": "tiny",
        "model": "tiny-1",
        "address": address,
        "inside": True,
        "is_default": True,
    } | terms
    return chat_models.save(ChatModel(), Terms(**terms), key=key, by=bench.owner)


def grant(bench):
    return grants.approve("outside_model", None, by=bench.owner)


def asked(request):
    return re.search(r"\bInput:\n> (.*)", request["messages"][-1]["content"])[1]


def numbered(request):
    """A reply that tells which of `lines` it answers."""
    return f"The child reads book {re.search(r'[0-9]+', asked(request))[0]}."


def lines(count):
    return "".join(f"mtoto anasoma kitabu {number}\n" for number in range(1, count + 1))


def command(*arguments, given=""):
    """Standard output's lines, standard error, and the refusal if there was one."""
    out, errors, refusal = io.StringIO(), io.StringIO(), ""
    with patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode()))):
        try:
            call_command(*arguments, stdout=out, stderr=errors)
        except Refusal as refused:
            refusal = str(refused)
    return out.getvalue().split("\n")[:-1], errors.getvalue(), refusal


def translate(given, *options, to="en"):
    return command("translate", "swahili", "--to", to, *options, given=given)


def bring(bench, text, model, name="lines.txt", by=None, **choices):
    pair, data = evidence.main_pair(bench.project), text if isinstance(text, bytes) else text.encode()
    batch = batches.receive(
        data, name, reading.Choices(**choices), pair, into_own=False, model=model, by=by or bench.owner
    )
    return work(batch)


def work(batch):
    """Be the worker, until the file has no job waiting."""
    batch.refresh_from_db()
    while batch.job and batch.job.status == "queued":
        running.run(batch.job_id)
        batch.refresh_from_db()
    return batch


def start(batch, **options):
    batches.start(batch, by=batch.by, **options)
    return work(batch)
