"""Asking one of the project's language models: only through the gate, within its caps, and on the record."""

import math
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from typing import cast

from django.db import connection

from training.prompting import asking
from training.prompting.evidence import Found
from training.prompting.failures import Usage
from training.prompting.models import Local, Model
from training.prompting.prompts import Budget, Prompt, build
from training.prompting.replies import parse
from training.prompting.server import PATIENCE, Server
from training.prompting.tasks import Request
from training.runs.warm import Warm
from training.spec.chat import Complete, Completed, Measure, Measured
from training.spec.events import Event
from training.spec.orders import Chat
from training.translating import chat_models, spending
from training.translating.models import ChatModel
from training.translating.spending import Charge
from workbench.errors import Refusal
from workbench.jobs.models import Queue
from workbench.jobs.running import Claim
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose


def gate_for(row: ChatModel | None, reader: Person) -> Gate:
    """The gate that all a model reads must pass. It is open, or this refuses."""
    (gate := Gate(reader, row.purpose if row else Purpose.TRAIN)).require()
    return gate


def queue_for(row: ChatModel | None) -> Queue:
    """Only the `predict` worker holds a model, and waiting for a server holds up no other kind of work."""
    return Queue.REMOTE if row and row.address else Queue.PREDICT


@contextmanager
def opened(row: ChatModel, claim: Claim, seconds: float = PATIENCE) -> Iterator[Model]:
    """A server gets `seconds` for a reply, or its usual time if that is less."""
    if row.address:
        key, seconds = chat_models.key_of(row), min(seconds, PATIENCE)
        with closing(Server(row.address, row.model, key, context=row.context, seconds=seconds)) as server:
            yield server
        return

    def exchange(question: Measure | Complete) -> Event:
        expected = Measured if isinstance(question, Measure) else Completed
        return cast(
            Event, Warm.ask(f"chat {row.model}", lambda: Chat(model=row.model), question, expected, claim)
        )

    local = Local(exchange)
    local.context = min(local.context, row.context)
    yield local


class Sender:
    """Sends one job's requests, from any of its threads. `sources` are those that their evidence rests on."""

    def __init__(self, row: ChatModel, model: Model, claim: Claim, sources: Collection[int] = ()) -> None:
        self.row, self.model, self.claim, self.sources = row, model, claim, sources
        self.total, self.budget = Charge(), Budget(model.context, row.reply)
        self.logged, self._lock, self._home = False, threading.Lock(), threading.current_thread()

    def prompt(self, request: Request, found: Found) -> Prompt:
        """By the model's settings, whatever its server has since given away, so that the cache knows it."""
        return build(request, found, self.budget, self.model.count)

    def ask(self, request: Request, found: Found) -> tuple[asking.Outcome, Charge]:
        return self.send(
            lambda budget: build(request, found, budget, self.model.count),
            lambda reply: parse(request, reply, found),
        )

    def send(
        self, write: Callable[[Budget], Prompt], read: Callable[[str], str], until: float = math.inf
    ) -> tuple[asking.Outcome, Charge]:
        """A failure whose next try would come after `until`, by the monotonic clock, gets none."""
        held = paid = Charge()

        def allow(most: Usage) -> None:
            nonlocal held
            self.claim.check()
            self.require_allowed()
            spending.reserve(self.row, held := self._charge(most))
            self._log()
            self._free_connection()

        def spend(usage: Usage) -> None:
            nonlocal paid
            spending.settle(self.row, held, used := self._charge(usage))
            paid = paid.plus(used)
            with self._lock:
                self.total = self.total.plus(used)
            self._free_connection()

        outcome = asking.persist(
            self.model,
            write,
            read,
            answer_tokens=self.row.reply,
            allow=allow,
            spend=spend,
            sleep=self._sleep,
            until=until,
        )
        return outcome, paid

    def require_allowed(self) -> None:
        """By the roles, grants and consents of this moment, and with the server still what it was."""
        row = self.row
        same = {"address": row.address, "model": row.model, "inside": row.inside}
        if not ChatModel.objects.filter(pk=row.pk, **same).exists():
            raise Refusal(f"An owner has changed or removed “{row}”: start again.")
        reader = Person.objects.select_related("project").get(pk=self.claim.job.by_id)
        Gate(reader, row.purpose).require(self.sources)

    def _charge(self, usage: Usage) -> Charge:
        return Charge.of(self.row, usage.prompt_tokens, usage.completion_tokens)

    def _log(self) -> None:
        with self._lock:
            if self.row.address and not self.logged:
                runs = "inside" if self.row.inside else "outside"
                audit.record(self.claim.job.by, "sent prompts to", self.row, job=self.claim.job.pk, runs=runs)
                self.logged = True

    def _sleep(self, seconds: float) -> None:
        self.claim.lost.wait(seconds)

    def _free_connection(self) -> None:
        """The pool has fewer connections than there can be threads waiting for servers."""
        if threading.current_thread() is not self._home:
            connection.close()
