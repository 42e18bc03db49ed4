"""The rounds of `submit`, once both servers are running."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks import load, peer
from benchmarks.contributors import HAND, PROMPTS, Kusanya, Phone
from benchmarks.harness import Figures
from collection.tasks.models import Campaign, Contribution
from workbench.projects.roles import Role

BATCH = 100
GROWTH = 10
PEER, SINGLE, BATCHED = "Label Studio, singly", "Kusanya, singly", f"Kusanya, in {BATCH}s"
TARGETS = {SINGLE: 6, BATCHED: 50}


class Contender(NamedTuple):
    server: Kusanya | peer.LabelStudio
    requests: Callable[[], list[list[load.Request]]]


class Pace(NamedTuple):
    rate: float
    p95: float
    cpu: float
    """Milliseconds for each submission, in the servers and PostgreSQL together."""


def compare(ours: Kusanya, theirs: peer.LabelStudio, rounds: int, figures: Figures) -> None:
    kusanya = {
        SINGLE: Contender(ours, lambda: ours.requests(250, 1)),
        BATCHED: Contender(ours, lambda: ours.requests(10, BATCH)),
    }
    paces = race({PEER: Contender(theirs, lambda: theirs.requests(25)), **kusanya}, rounds)
    for name, pace in paces.items():
        show(name, pace, figures)
    for name, target in TARGETS.items():
        ratio = paces[name].rate / paces[PEER].rate
        figures.show(f"{name}: against Label Studio", f"{ratio:.1f}×", f"{target}×", ratio >= target)

    print("Growing Kusanya's tables", file=sys.stderr)
    before = Contribution.objects.count()
    large = ours.grow(before * (GROWTH - 1))
    figures.show("Contributions, grown", f"{before:,} to {Contribution.objects.count():,}")
    fetch_and_review(ours, large, rounds, figures)
    for name, pace in race(kusanya, rounds).items():
        show(f"{name}, grown", pace, figures)

    for name, server in (("Label Studio", theirs), ("Kusanya", ours)):
        sent, stored = Counter(server.acknowledged), server.stored()
        faults = (sent - stored).total() + (stored - sent).total()
        figures.show(f"{name}: lost or doubled", f"{faults} of {sent.total():,}", "0", not faults)


def race(contenders: Mapping[str, Contender], rounds: int) -> dict[str, Pace]:
    """They take turns, so that a slow spell of the machine falls on all. The first round only warms up."""
    paces: dict[str, list[Pace]] = {name: [] for name in contenders}
    for number in range(rounds + 1):
        for name, (server, requests) in contenders.items():
            prepared, before = requests(), cpu_seconds()
            done = load.run(server.port, prepared)
            cpu = sum(seconds - before.get(pid, 0) for pid, seconds in cpu_seconds().items())
            stored = sum(map(server.acknowledge, done.replies))
            paces[name].append(Pace(stored / done.seconds, done.p95, 1000 * cpu / stored))
            print(f"Round {number}: {name}: {paces[name][-1].rate:,.0f} a second", file=sys.stderr)
    return {name: Pace(*map(median, zip(*each[1:], strict=True))) for name, each in paces.items()}


def cpu_seconds() -> dict[int, float]:
    """By process, for all that this one has started."""
    used = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            used[process.pid] = sum(process.cpu_times()[:2])
    return used


def show(name: str, pace: Pace, figures: Figures) -> None:
    figures.show(f"{name}: rate", f"{pace.rate:,.0f} a second")
    figures.show(f"{name}: p95 of a request", f"{pace.p95:.0f} ms")
    figures.show(f"{name}: CPU for each", f"{pace.cpu:.2f} ms")


def fetch_and_review(ours: Kusanya, large: Campaign, rounds: int, figures: Figures) -> None:
    """One request at a time, each by someone new."""
    fetched, reviewed = [], []
    for _ in range(rounds + 1):
        newcomer = Phone(ours.port)
        large.people.set([newcomer.person])
        fetched.append(newcomer.tasks(HAND)[1])
        reviewed.append(ours.review(Phone(ours.port, Role.REVIEWER)))
    to_review, votes = zip(*reviewed, strict=True)
    timed = {
        f"Fetch {HAND} tasks of {PROMPTS:,}, most answered": fetched,
        f"Fetch {HAND} answers to review": to_review,
        f"Submit {HAND} votes, each accepting": votes,
    }
    for what, times in timed.items():
        figures.show(what, f"{median(times[1:]):.0f} ms")
