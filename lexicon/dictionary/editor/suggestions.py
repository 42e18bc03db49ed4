from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lexicon.dictionary import display, suggesting
from lexicon.dictionary.models import Suggestion
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.roles import Permission

SHOWN = 20


def queue(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.CURATE)
    gate = Gate(request.person, Purpose.SHOW)
    waiting = suggesting.visible(request.person).filter(status=Suggestion.Status.OPEN)
    first = list(waiting.select_related("author", "entry")[:SHOWN])
    rows = [row.entry and display.summary(row.entry, gate) for row in first]
    shown = zip(first, suggesting.differences(first, gate), rows, strict=True)
    return render(
        request,
        "dictionary/suggestions.html",
        {"suggestions": list(shown), "count": waiting.count(), "curates": True},
    )


@require_POST
def decide(request: ProjectRequest, pk: int) -> HttpResponse:
    request.person.require(Permission.CURATE)
    suggestion = get_object_or_404(suggesting.visible(request.person), pk=pk)
    suggesting.decide(suggestion, accept=(accept := "accept" in request.POST), by=request.person)
    messages.success(request, "The suggestion is accepted." if accept else "The suggestion is closed.")
    return (
        redirect("entry", suggestion.entry.uuid)
        if suggestion.entry and "here" in request.POST
        else redirect("suggestions")
    )
