"""What the pages share: their tabs, their paging and their forms."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from collection.managing import wording
from collection.managing.standing import Standing
from collection.pay import policies
from collection.tasks.kinds import KINDS
from collection.tasks.models import Campaign
from workbench.projects.middleware import ProjectRequest
from workbench.projects.pages import OperationForm, form_page
from workbench.projects.roles import Permission

PAGE = 25
PROJECT_TABS = {"Progress": "progress", "Agreement": "progress-agreement", "People": "progress-people"}
CAMPAIGN_TABS = {
    "Progress": "admin:campaigns-page",
    "Answers": "campaign-answers",
    "Prompts": "campaign-prompts",
    "Agreement": "campaign-agreement",
    "People": "campaign-people",
    "Pay": "campaign-pay",
}


def standing(request: ProjectRequest, pk: int | None = None, **where: Any) -> Standing:
    request.person.require(Permission.COORDINATE)
    campaigns = Campaign.objects.select_related("prompt_language", "writing_system", "dialect", "source")
    return Standing(request.person, None if pk is None else get_object_or_404(campaigns, pk=pk, **where))


def campaign(request: ProjectRequest, pk: int, **where: Any) -> Campaign:
    found = standing(request, pk, **where).campaign
    assert found
    return found


def tab(request: ProjectRequest, template: str, campaign: Campaign | None, **context: Any) -> HttpResponse:
    tabs = {label: reverse(name) for label, name in PROJECT_TABS.items()}
    if campaign:
        needless = {"Prompts": campaign.unasked, "Pay": policies.current() is None}
        shown = (label for label in CAMPAIGN_TABS if not needless.get(label))
        tabs = {label: reverse(CAMPAIGN_TABS[label], args=[campaign.pk]) for label in shown}
        context |= {"kind": KINDS[campaign.kind], "state": wording.state(campaign)}
    return render(request, f"managing/{template}.html", {"campaign": campaign, "tabs": tabs, **context})


def paged(request: ProjectRequest, rows: Any) -> Page:
    return Paginator(rows, PAGE).get_page(request.GET.get("page"))


def back_to(request: ProjectRequest, name: str, campaign: Campaign) -> str:
    """A list, with the filters and page that the link from it carried."""
    return reverse(name, args=[campaign.pk], query=request.GET)


def form(request: ProjectRequest, form: OperationForm, then: str = "", **context: Any) -> HttpResponse:
    """The page's script sends the form itself, so that a refusal costs no chosen file or new recording."""
    response = form_page(request, form, then, back=then, **context)
    if response.status_code == 302 and "X-Keeps-Files" in request.headers:
        response.status_code = 204
    return response
