"""A campaign's prompts."""

from collections import Counter

from django.db.models import Count, Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from collection.managing import prompting
from collection.managing.forms.prompts import AddPromptsForm, SpeakForm
from collection.managing.pages import frame
from collection.managing.pages.campaigns import plays_back, serve
from collection.managing.standing import ANSWERS, Standing
from collection.tasks import campaigns, eligible
from collection.tasks.models import Prompt
from workbench.projects.middleware import ProjectRequest

SHOWN = {
    "": ("All", Q()),
    "checks": ("Checks", ~Q(known=[])),
    "unspoken": ("Without a recording", ~Q(payload__has_key="audio")),
    "retired": ("Taken out", Q(retired=True)),
}


def listing(request: ProjectRequest, pk: int) -> HttpResponse:
    campaign = frame.campaign(request, pk, unasked=False)
    standing = Standing(request.person, campaign)
    only = chosen if (chosen := request.GET.get("only", "")) in SHOWN else ""
    prompts = eligible.showable(campaign, standing.gate).filter(SHOWN[only][1])
    if query := request.GET.get("q", "").strip():
        prompts = prompts.filter(payload__text__icontains=query)
    page = frame.paged(request, prompts.order_by("pk"))
    answers = standing.work.filter(assignment__prompt__in=[prompt.pk for prompt in page], status__in=ANSWERS)
    counts = Counter(dict(answers.values_list("assignment__prompt").annotate(count=Count("*"))))
    return frame.tab(
        request,
        "prompts",
        campaign,
        page=page,
        rows=[(prompt, counts[prompt.pk]) for prompt in page],
        only=only,
        filters={name: label for name, (label, _) in SHOWN.items()},
        query=query,
        can_speak=prompting.can_speak(campaign),
    )


def add(request: ProjectRequest, pk: int) -> HttpResponse:
    form = AddPromptsForm(request, frame.campaign(request, pk, unasked=False))
    return frame.form(request, form, reverse("campaign-prompts", args=[pk]))


@plays_back
def speak(request: ProjectRequest, pk: int) -> HttpResponse:
    prompt = _showable(request, pk)
    then = frame.back_to(request, "campaign-prompts", prompt.campaign)
    return frame.form(request, SpeakForm(request, prompt), then, prompt=prompt, campaign=prompt.campaign)


@require_POST
def retire(request: ProjectRequest, pk: int) -> HttpResponse:
    prompt = _showable(request, pk)
    campaigns.retire(prompt, retired="again" not in request.POST, by=request.person)
    return redirect(frame.back_to(request, "campaign-prompts", prompt.campaign))


def file(request: ProjectRequest, pk: int, *, part: str) -> HttpResponseBase:
    return serve(request, getattr(_showable(request, pk).shown, part))


def _showable(request: ProjectRequest, pk: int) -> Prompt:
    gate = Standing(request.person).gate
    prompt = get_object_or_404(Prompt, pk=pk)
    return get_object_or_404(eligible.showable(prompt.campaign, gate), pk=pk)
