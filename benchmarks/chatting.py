"""The minute of `whatsapp`, once the server is running."""

import re
import statistics
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil
from django.db import connection
from django.db.models.functions import Now

from benchmarks import sentences
from benchmarks.contributors import open_campaign
from benchmarks.harness import Figures
from benchmarks.submit import require_durable
from collection.tasks.assigning import FEW
from collection.tasks.models import Assignment, Campaign, Contribution
from collection.whatsapp.models import Chat, Message
from tests.collection.whatsapp import crowd
from tests.collection.whatsapp.graph_server import RATE, Graph, User
from workbench.projects.models.people import owners

PEOPLE = 500
PROMPTS = 20_000
ACKNOWLEDGED_MS = 50
LEEWAY = 0.02
"""Replies may go no faster than messages come, so time lost to a pause is never made up."""
PATIENCE = 60


class Sent(NamedTuple):
    user: User
    seen: int
    at: float
    prompt: int


class Backlog(NamedTuple):
    second: float
    inbox: int
    outbox: int
    unsent: int
    """The turns lost so far. Without these, a backlog would stop growing once everyone was in it."""


def measure(graph: Graph, seconds: int, figures: Figures) -> None:
    require_durable(connection.cursor())
    users = prepare(graph)
    print(f"Answering for {seconds} s", file=sys.stderr)
    graph.acknowledgements.clear()
    before = cpu_seconds()
    sent, backlog = answer(graph, users, seconds)
    wait(lambda: all(len(each.user.received) > each.seen for each in sent) and not graph.unacknowledged)
    cpu = cpu_seconds() - before

    rate = len(sent) / seconds
    figures.show("Messages in", f"{rate:.1f} a second", str(RATE), rate >= RATE)
    replies = [each.user.received[each.seen].at for each in sent]
    figures.show("Replies out", f"{(len(replies) - 1) / (max(replies) - min(replies)):.1f} a second")
    for each in backlog[9::10]:
        figures.show(f"Backlog at {each.second:.0f} s: inbox + outbox", f"{each.inbox} + {each.outbox}")
    growth, _ = statistics.linear_regression(
        [each.second for each in backlog], [each.inbox + each.outbox + each.unsent for each in backlog]
    )
    most = RATE * LEEWAY
    figures.show("Growth of the backlog", f"{growth:+.1f} a second", f"{most:.1f}", growth <= most)
    waits = [reply - each.at for reply, each in zip(replies, sent, strict=True)]
    figures.show("Message to reply: median, p95", f"{statistics.median(waits):.2f} s, {p95(waits):.2f} s")
    figures.show("Webhooks, with statuses", f"{len(graph.acknowledgements):,}")
    taken = 1000 * p95(graph.acknowledgements)
    figures.show(
        "Webhook acknowledged, p95", f"{taken:.0f} ms", f"{ACKNOWLEDGED_MS} ms", taken < ACKNOWLEDGED_MS
    )
    for name, used in cpu.most_common(4):
        figures.show(f"CPU for each message: {name}", f"{1000 * used / len(sent):.1f} ms")

    stored = Counter(Contribution.objects.values_list("assignment__prompt__payload__text", "answer__text"))
    given = Counter((sentences.prompt(each.prompt), sentences.answer(each.prompt)) for each in sent)
    faults = (given - stored).total() + (stored - given).total()
    figures.show("Answers lost, doubled or misplaced", f"{faults} of {len(sent):,}", "0", not faults)
    figures.show("Sends refused for breaking a limit", str(len(graph.broken)), "0", not graph.broken)


def prepare(graph: Graph) -> list[User]:
    """Each has been sent a task, and holds from one to ten, so that hands run out evenly."""
    print(f"Giving {PEOPLE} people their first task", file=sys.stderr)
    crowd.connect(graph, owners()[0])
    open_campaign([], batch=FEW, answers_wanted=1, prompts=PROMPTS)
    Campaign.objects.update(in_chat=True)
    users = crowd.joined(graph, owners()[0], PEOPLE)
    graph.deliver([user.text("/next") for user in users])
    wait(lambda: all(user.received for user in users) and not graph.unacknowledged)
    chats, spare = list(Chat.objects.all()), []
    for place, chat in enumerate(chats):
        spare += chat.hand[1 + place % FEW :]
        del chat.hand[1 + place % FEW :]
    Chat.objects.bulk_update(chats, ["hand"])
    Assignment.objects.filter(pk__in=spare).update(holds_until=Now())
    connection.cursor().execute("ANALYZE")
    return users


def answer(graph: Graph, users: Sequence[User], seconds: int) -> tuple[list[Sent], list[Backlog]]:
    """They take turns by the clock. Someone who has had no reply yet loses their turn."""
    turns, answered = deque(users), dict.fromkeys(users, 0)
    sent, backlog, started = list[Sent](), list[Backlog](), time.monotonic()
    for tick in range(1, seconds * RATE + 1):
        time.sleep(max(0, (due := started + tick / RATE) - time.monotonic()))
        turns.rotate(-1)
        if len((user := turns[-1]).received) > answered[user]:
            if not (asked := re.search(r"(\d+) baskets", user.last.text)):
                sys.exit(f"A person was sent no task, but this: {user.last.text}")
            answered[user] = len(user.received)
            sent.append(Sent(user, answered[user], due, int(asked[1])))
            graph.deliver([user.text(sentences.answer(int(asked[1])))])
        if tick % RATE == 0:
            waiting = sum(len(user.received) == answered[user] for user in users)
            outbox = min(waiting, Message.objects.filter(status=Message.Status.QUEUED).count())
            backlog.append(Backlog(due - started, waiting - outbox, outbox, tick - len(sent)))
    return sent, backlog


def wait(done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not done():
        if time.monotonic() > deadline:
            sys.exit(f"Some messages had no reply after {PATIENCE} s.")
        time.sleep(0.2)


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def cpu_seconds() -> Counter[str]:
    used = Counter({"the load": time.process_time()})
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            command = " ".join(process.cmdline())
            name = (
                "PostgreSQL" if "postgres" in process.name() else "workers" if "celery" in command else "web"
            )
            used[name] += sum(process.cpu_times()[:2])
    return used
