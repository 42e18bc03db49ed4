"""Listing, opening, changing and closing campaigns."""

from dataclasses import replace
from typing import Any

from csp.decorators import csp_update
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from collection.managing import wording
from collection.managing.figures.progress import tallies
from collection.managing.forms.starting import ADVICE, StartForm
from collection.managing.forms.terms import TermsForm
from collection.managing.pages import frame
from collection.pay import policies
from collection.tasks import assigning, campaigns
from collection.tasks.campaigns import Terms
from collection.tasks.kinds import KINDS
from collection.tasks.models import Campaign
from lexicon.corpus import media
from lexicon.corpus.models import Media
from workbench.projects.middleware import ProjectRequest

plays_back: Any = csp_update({"media-src": ["'self'", "blob:"]})


def listing(request: ProjectRequest) -> HttpResponse:
    page = frame.paged(request, Campaign.objects.order_by("-open", "unasked", "-pk"))
    counts = tallies(list(page), frame.standing(request))
    rows = [(c, KINDS[c.kind].label, wording.state(c), tally) for c, tally in zip(page, counts, strict=True)]
    context = {"page": page, "rows": rows, "pays": policies.current() is not None}
    return render(request, "managing/campaigns.html", context)


@plays_back
def start(request: ProjectRequest) -> HttpResponse:
    if (kind := request.GET.get("kind")) in ADVICE:
        return frame.form(request, StartForm(request, kind), request.path)
    kinds = [(name, KINDS[name].label, advice.purpose) for name, advice in ADVICE.items()]
    return render(request, "managing/kinds.html", {"kinds": kinds})


@plays_back
def terms(request: ProjectRequest, pk: int) -> HttpResponse:
    campaign = frame.campaign(request, pk)
    return frame.form(request, TermsForm(request, campaign), reverse("admin:campaigns-page", args=[pk]))


@require_POST
def switch(request: ProjectRequest, pk: int, *, to: bool) -> HttpResponse:
    campaign = frame.campaign(request, pk, unasked=False)
    campaigns.change(campaign, replace(Terms.of(campaign), open=to), by=request.person)
    messages.success(
        request, "Reopened." if to else "Closed. Work already on phones still counts when it arrives."
    )
    return redirect("admin:campaigns-page", pk)


@require_POST
def take_back(request: ProjectRequest, pk: int) -> HttpResponse:
    taken = assigning.take_back(frame.campaign(request, pk), by=request.person)
    messages.success(request, f"Took back {taken:,} task{pluralize(taken)}. A late answer still counts.")
    return redirect("admin:campaigns-page", pk)


def instructions(request: ProjectRequest, pk: int) -> HttpResponseBase:
    return serve(request, frame.campaign(request, pk).spoken_instructions)


def serve(request: ProjectRequest, digest: str) -> HttpResponseBase:
    stored = get_object_or_404(Media, hash=digest)
    return media.serve(request, stored, stored.name)
