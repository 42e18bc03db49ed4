"""Kusanya's side of `submit`: campaigns, and people who join and work through the sync protocol."""

import json
import secrets
import sys
import uuid
from collections import Counter
from collections.abc import Sequence
from typing import Any

from benchmarks import growing, load, sentences
from collection.joining import invitations
from collection.pay import money, policies
from collection.tasks import campaigns, rates
from collection.tasks.models import Assignment, Campaign, Contribution, Prompt
from workbench.projects.models import Person, WritingSystem
from workbench.projects.models.people import owners
from workbench.projects.roles import Role

PROMPTS = 100_000
HAND = 50
ANSWERED = 0.95
AMPLE = 10**8 * money.UNIT
RATES = rates.Rates("XOF", budget=AMPLE, cap=AMPLE, rate=2_125_000, unit="word", review_rate=4_500_000)
ANSWERS_TURN = {
    "client_id": "gen_random_uuid()",
    "assignment_id": "turn.id",
    "campaign_id": "turn.campaign_id",
    "author_id": "turn.payee_id",
    "fingerprint": "hashint8extended(turn.id, 0)",
}
"""What a copied answer takes from its assignment."""


def open_campaign(
    phones: Sequence["Phone"], *, batch: int, answers_wanted: int, prompts: int = PROMPTS
) -> Campaign:
    """A paid one, for these people or else for everyone."""
    title = f"Sentences {Campaign.objects.count() + 1}"
    campaign = campaigns.start(
        campaigns.Terms(title, batch=batch, answers_wanted=answers_wanted, restricted=bool(phones)),
        kind="sentence",
        prompts=map(sentences.prompt, range(prompts)),
        prompt_language=WritingSystem.objects.get(own=False),
        writing_system=WritingSystem.objects.get(own=True),
        people=[phone.person for phone in phones],
        by=owners()[0],
    )
    policies.adopt(RATES.currency, by=owners()[0])
    rates.set_rates(campaign, RATES, by=owners()[0])
    return campaign


class Phone:
    """One person, who has joined and consented."""

    def __init__(self, port: int, role: Role = Role.CONTRIBUTOR) -> None:
        owner = owners()[0]
        self.port, self.root, self.key = port, f"/a/{owner.project.slug}", secrets.token_hex(32)
        name = f"Speaker {Person.objects.count()}"
        code = invitations.make(role=role, days=1, by=owner).code
        joined, _ = self.ask("join", key=self.key, phone=uuid.uuid4().hex, code=code, name=name, pin="739184")
        self.person = Person.objects.get(pk=joined["person"]["id"])
        self.ask("consent", version=owner.project.consent_version, language="en", purposes=["train"])

    def request(self, route: str, **body: object) -> load.Request:
        return load.post(f"{self.root}/{route}", f"Bearer {self.key}", body)

    def ask(self, route: str, **body: object) -> tuple[Any, float]:
        return load.ask(self.port, self.request(route, **body))

    def tasks(self, many: int, **body: object) -> tuple[list[int], float]:
        """So many that it holds, and the milliseconds that the last request for them took."""
        held: list[int] = []
        while len(held) < many:
            state, milliseconds = self.ask("tasks", have=held, more=bool(held), **body)
            if len(state.get("held", ())) <= len(held):
                sys.exit(f"A phone was given {len(held)} tasks, and needs {many}.")
            held = state["held"]
        return held[:many], milliseconds

    def submitting(self, answers: dict[int, dict[str, str]]) -> load.Request:
        submissions = [
            {"id": str(uuid.uuid4()), "task": task, "answer": answer, "seconds": sentences.SECONDS}
            for task, answer in answers.items()
        ]
        return self.request("submit", submissions=submissions)


class Kusanya:
    def __init__(self, port: int, clients: int) -> None:
        self.port, self.phones = port, [Phone(port) for _ in range(clients)]
        self.acknowledged: list[tuple[int, str]] = []
        self.campaign = open_campaign(self.phones, batch=campaigns.MAX_BATCH, answers_wanted=2)

    def requests(self, each: int, size: int) -> list[list[load.Request]]:
        """For each client, so many batches of answers to tasks that it fetches now."""
        return [self._batches(phone, phone.tasks(each * size)[0], size) for phone in self.phones]

    def _batches(self, phone: Phone, tasks: list[int], size: int) -> list[load.Request]:
        return [
            phone.submitting({task: {"text": sentences.answer(task)} for task in tasks[start : start + size]})
            for start in range(0, len(tasks), size)
        ]

    def acknowledge(self, reply: load.Reply) -> int:
        sent = reply.request.body["submissions"]
        if json.loads(reply.content)["receipts"] != [
            {"id": each["id"], "outcome": "stored"} for each in sent
        ]:
            sys.exit(f"Kusanya did not store a submission: {reply.content[:300]!r}")
        self.acknowledged += [(each["task"], each["answer"].get("text")) for each in sent]
        return len(sent)

    def review(self, reviewer: Phone) -> tuple[float, float]:
        """The milliseconds to fetch a hand of answers, and to accept them all in one batch."""
        tasks, fetching = reviewer.tasks(HAND, review=True, work=False)
        votes = reviewer.submitting({task: {"verdict": "accept"} for task in tasks})
        [reply] = load.run(self.port, [[votes]]).replies
        self.acknowledge(reply)
        return fetching, reply.milliseconds

    def stored(self) -> Counter[tuple[int, str]]:
        return Counter(self.campaign.contributions.values_list("assignment", "answer__text"))

    def grow(self, rows: int) -> Campaign:
        """Open a campaign in which the same people have answered most prompts, in at least so many rows.

        They are copies of a real answer and its assignment, since submitting them would take minutes.
        """
        answered = int(PROMPTS * ANSWERED)
        authors = [phone.person.pk for phone in self.phones]
        each = -(-rows // answered)
        assert each <= len(authors)
        campaign = open_campaign(self.phones, batch=HAND, answers_wanted=each)
        last = campaign.prompts.order_by("pk")[answered - 1]
        Prompt.objects.filter(campaign=campaign, pk__lte=last.pk).update(filled=True)
        real = self.campaign.contributions.earliest("pk")
        prompts = f"tasks_prompt p WHERE p.campaign_id = {campaign.pk} AND p.filled"
        after = Assignment.objects.latest("pk").pk
        with growing.unguarded():
            growing.copy(
                real.assignment,
                f"generate_series(1, {each}) n, {prompts} ORDER BY p.id",
                prompt_id="p.id",
                campaign_id="p.campaign_id",
                payee_id=f"(ARRAY{authors})[1 + (p.id + n) % {len(authors)}]",
                earned="original.most",
                reserved="0",
            )
            growing.copy(
                real,
                f"tasks_assignment turn WHERE turn.id > {after} ORDER BY turn.id",
                **ANSWERS_TURN,
                status=f"'{Contribution.Status.ACCEPTED}'",
                votes_open="0",
            )
            growing.pay(after=after)
        growing.rest()
        return campaign
