from typing import Any

from django.contrib import admin
from django.db.models import Count, Q

from collection.tasks.forms import CampaignChangeForm, CampaignForm
from collection.tasks.kinds import KINDS
from collection.tasks.models import Campaign, Contribution
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.roles import Permission


@admin.register(Campaign, site=site)
class CampaignAdmin(ProjectAdmin):
    section, title, permission = "campaigns", "Campaigns", Permission.COORDINATE
    empty = "A campaign asks speakers for words or translations. Open one, and they see its tasks."
    add_form, edit_form = CampaignForm, CampaignChangeForm
    list_display = ["campaign", "task", "state", "wanted", "waiting", "accepted"]

    def get_queryset(self, request: Any) -> Any:
        answers = "prompts__assignments__contribution"
        counts = {
            status: Count(answers, filter=Q(**{f"{answers}__status": status}))
            for status in (Contribution.Status.PENDING.value, Contribution.Status.ACCEPTED.value)
        }
        return super().get_queryset(request).annotate(size=Count("prompts", distinct=True), **counts)

    def campaign(self, row: Campaign) -> str:
        return self.link(row)

    def task(self, row: Campaign) -> str:
        return KINDS[row.kind].label

    def state(self, row: Campaign) -> str:
        return "open" if row.open else "closed"

    def wanted(self, row: Any) -> int:
        return row.size * row.answers_wanted

    def waiting(self, row: Any) -> int:
        return row.pending

    def accepted(self, row: Any) -> int:
        return row.accepted
