"""Tasks and past work as plain data, which is all that a channel sees of them."""

from collections.abc import Sequence
from uuid import UUID

from msgspec import Struct

from collection.tasks import appeals, rates, screening, verdicts
from collection.tasks.flags import Flag
from collection.tasks.kinds import KINDS
from collection.tasks.models import Assignment, Contribution, Prompt
from collection.tasks.steps import AUDIO, Answer, Payload, Step
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose

Status = Contribution.Status


class Review(Struct, omit_defaults=True):
    answer: Answer
    steps: Sequence[Step]
    """Those that the answer went through."""
    flags: list[str]
    """Phrases."""
    dialect: str = ""
    appeal: str = ""
    """What its author said in asking for a second look."""


class Pay(Struct, omit_defaults=True):
    """In millionths. A task earns `most` or, if it has a `unit`, `rate` for each of those up to `most`."""

    currency: str
    most: int
    rate: int = 0
    unit: str = ""


class Task(Struct, omit_defaults=True):
    id: int
    campaign: int
    prompt: Payload
    steps: Sequence[Step]
    review: Review | None = None
    pay: Pay | None = None

    @property
    def media(self) -> set[str]:
        heard = self.review.answer.get(AUDIO, "") if self.review else ""
        return {self.prompt.audio, self.prompt.picture, heard} - {""}


class Past(Struct, omit_defaults=True):
    id: UUID
    task: int
    campaign: int
    prompt: str
    answer: Answer
    status: str
    corrected: Answer | None = None
    reason: str = ""
    """A phrase."""
    remark: str = ""
    appealed: bool = False
    may_appeal: bool = False


def task(turn: Assignment) -> Task:
    """A reviewer is not told whose answer it is, nor whether it is a check."""
    prompt = turn.prompt
    steps = KINDS[prompt.campaign.kind].steps(prompt.campaign.chosen, prompt.shown)
    described = Task(turn.pk, prompt.campaign_id, prompt.shown, steps)
    if about := turn.about:
        described.review = Review(
            about.answer, steps, [Flag(flag).label for flag in about.flags], appeal=about.appeal
        )
    elif turn.planted:
        described.review = Review(turn.planted, steps, [])
    if described.review:
        described.steps = verdicts.steps(steps, described.review.answer)
    if turn.most:
        described.pay = Pay(prompt.campaign.currency, turn.most)
        if not (turn.review or rates.is_fixed(prompt.campaign.kind, turn.unit)):
            described.pay.rate, described.pay.unit = turn.rate, turn.unit
    return described


def shown(turns: Sequence[Assignment], reader: Person) -> list[Task]:
    """Their tasks, with the screen's flags. A check passes for work in the reader's own dialect."""
    tasks = [task(turn) for turn in turns]
    reviews, answers = [], []
    for turn, described in zip(turns, tasks, strict=True):
        if review := described.review:
            dialect = (turn.about.author if turn.about else reader).dialect
            review.dialect = dialect.name if dialect else ""
            reviews.append(review)
            answers.append(screening.Given(turn.prompt.campaign, described.prompt, review.answer, dialect))
    for review, flags in zip(reviews, screening.flags(answers, reader), strict=True):
        review.flags += flags
    return tasks


def history(person: Person, count: int) -> list[Past]:
    """A person's latest answers. To them, one that matched a known answer was simply accepted."""
    shown = (Status.PENDING, Status.ACCEPTED, Status.REJECTED, Status.CHECKED)
    rows = Contribution.objects.filter(author=person, status__in=shown).select_related("assignment__prompt")
    consenting = Gate(person, Purpose.SHOW).sources

    def asked(prompt: Prompt) -> str:
        return prompt.shown.text if consenting.issuperset(prompt.sources) else ""

    return [
        Past(
            row.client_id,
            row.assignment_id,
            row.campaign_id,
            asked(row.assignment.prompt),
            row.answer,
            Status.ACCEPTED.value if row.status == Status.CHECKED else row.status,
            row.corrected,
            verdicts.REASONS.get(row.reason, ""),
            row.remark,
            Flag.APPEALED in row.flags,
            appeals.can_appeal(row),
        )
        for row in rows.order_by("-pk")[:count]
    ]
