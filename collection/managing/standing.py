"""The work that a coordinator may see and count: none by, or prompted by, someone who withdrew."""

from functools import cached_property

from django.db.models import Q, QuerySet

from collection.tasks.models import Assignment, Campaign, Contribution, Prompt
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import PERMISSIONS, Permission

Status = Contribution.Status
ANSWERS = (Status.PENDING, Status.ACCEPTED, Status.REJECTED, Status.CHECKED)
REVIEWING = [role for role, allowed in PERMISSIONS.items() if Permission.REVIEW in allowed]


class Standing:
    """Of one campaign, or of the whole project. `deciding.stands` says the same of a single row."""

    def __init__(self, reader: Person, campaign: Campaign | None = None) -> None:
        reader.require(Permission.COORDINATE)
        self.gate, self.campaign = Gate(reader, Purpose.SHOW), campaign
        self.withheld = self.gate.withheld

    @property
    def prompts(self) -> QuerySet[Prompt]:
        return self._prompts.exclude(sources__overlap=self.withheld) if self.withheld else self._prompts

    @cached_property
    def work(self) -> QuerySet[Contribution]:
        rows = (
            Contribution.objects.filter(campaign=self.campaign)
            if self.campaign
            else Contribution.objects.all()
        )
        if not self.withheld:
            return rows
        # Reviewing for the team needs no consent.
        team = list(Person.objects.filter(roles__overlap=REVIEWING).values_list("pk", flat=True))
        rows = rows.filter(~Q(source__in=self.withheld) | Q(status=Status.VOTED, author__in=team))
        hidden = self._prompts.filter(sources__overlap=self.withheld)
        if not hidden.exists():
            return rows
        return rows.exclude(assignment__in=Assignment.objects.filter(prompt__in=hidden))

    @property
    def _prompts(self) -> QuerySet[Prompt]:
        return self.campaign.prompts.all() if self.campaign else Prompt.objects.all()
