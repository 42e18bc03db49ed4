"""What everyone should be paid, worked out in plain Python from the rules in the manual."""

from collections import Counter
from dataclasses import dataclass, field

from collection.tasks.submitting import Submission

DAYS_TO_REVIEW = 14


@dataclass(eq=False)
class Fund:
    """A campaign's terms."""

    id: int
    currency: str
    rate: int = 0
    review_rate: int = 0
    most: int = 0
    """Only where it pays by the word."""
    budget: int = 0
    cap: int = 0
    unasked: bool = False


@dataclass(eq=False)
class Task:
    id: int
    person: int
    fund: Fund
    rate: int
    most: int
    about: "Work | None" = None
    known: bool = False
    days_left: float = 0
    paid: int = 0
    works: list["Work"] = field(default_factory=list)

    @property
    def waiting(self):
        open_work = [work for work in self.works if work.state == "waiting" and not work.declined]
        return 0 if self.paid else max((work.worth for work in open_work), default=0)

    @property
    def promised(self):
        return self.waiting if self.works else self.most * (self.days_left > 0)


@dataclass(eq=False)
class Work:
    task: Task
    sent: Submission
    worth: int
    doubtful: bool
    empty: bool
    state: str = "waiting"
    days: int = 0
    declined: bool = False
    appealed: bool = False

    @property
    def reviewable(self):
        return self.state == "waiting" and not (self.empty or self.task.about)

    def pay(self):
        self.task.paid = self.task.paid or self.worth


class Books:
    def __init__(self):
        self.tasks = {}
        self.by_hand, self.charged, self.sending, self.paid = Counter(), Counter(), Counter(), Counter()

    @property
    def works(self):
        return [work for task in self.tasks.values() for work in task.works]

    def arrive(self, task, sent, *, words, hasty, right):
        worth = min(task.most, task.rate * words) if task.fund.most and not task.about else task.most
        erased = bool(task.about and task.about.empty)
        seen = any(
            old.state in ("accepted", "rejected") or old.appealed or old.declined or old.empty
            for old in task.works
        )
        doubtful = (hasty and not erased) or seen or task.fund.unasked or (task.known and not right)
        work = Work(task, sent, worth * bool(sent.answer), doubtful, empty=erased or not sent.answer)
        if any((not old.empty, old.sent.attempt) > (not work.empty, sent.attempt) for old in task.works):
            work.state = "replaced"
        else:
            more = work.worth - task.waiting
            if (
                task.works
                and not task.paid
                and more > max(0, task.fund.cap - self.own(task.fund, task.person))
            ):
                work.worth = task.waiting
            for old in task.works:
                old.state = "replaced" if old.state == "waiting" else old.state
            if task.known and right and sent.answer:
                self.decide(work, "accepted")
            elif task.about and not doubtful:
                work.pay()
        task.works.append(work)

    def decide(self, work, state):
        work.state = state
        if state == "accepted":
            work.pay()

    def pass_days(self, days):
        for task in self.tasks.values():
            task.days_left -= days
        for work in self.works:
            work.days += days

    def pay_overdue(self):
        for work in self.works:
            if work.state == "waiting" and not work.doubtful and work.days >= DAYS_TO_REVIEW:
                work.pay()

    def erase(self, person):
        for task in self.tasks.values():
            if person in (task.person, task.about and task.about.task.person):
                task.days_left = 0
                for work in task.works:
                    work.empty = True
                    if work.state == "waiting" and not work.doubtful:
                        work.pay()

    def held(self):
        """The tasks that only a person can pay."""
        return {
            work.task.id
            for work in self.works
            if work.task.waiting and work.state == "waiting" and work.worth and not work.declined
            if work.doubtful and (work.days >= DAYS_TO_REVIEW or not work.reviewable)
        }

    def spent(self, fund):
        return self.charged[fund] + sum(task.paid for task in self.tasks.values() if task.fund is fund)

    def free(self, fund):
        promised = sum(task.promised for task in self.tasks.values() if task.fund is fund)
        return fund.budget - self.spent(fund) - promised

    def own(self, fund, person):
        return sum(t.paid + t.promised for t in self.tasks.values() if (t.fund, t.person) == (fund, person))

    def of(self, person, currency):
        """Pending, owed, sending and paid."""
        key = (person, currency)
        theirs = [task for task in self.tasks.values() if (task.person, task.fund.currency) == key]
        owed = self.by_hand[key] + sum(task.paid for task in theirs) - self.sending[key] - self.paid[key]
        return sum(task.waiting for task in theirs), owed, self.sending[key], self.paid[key]
