from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpResponse
from django.shortcuts import redirect, render

from lexicon.exchange import decisions
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.pages import number
from workbench.projects.roles import Permission

SHOWN = 30


def decide(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.CURATE)
    waiting = decisions.waiting(request.person)
    if request.method == "POST":
        posted = request.POST
        # "All" means those that the page had counted, not any that an import has added since.
        all_of_kind = waiting.filter(
            kind="clash" if posted.get("kind") == "clash" else "deletion", pk__lte=number(posted.get("last"))
        )
        chosen = waiting.filter(pk=number(posted["decision"])) if "decision" in posted else all_of_kind
        done = decisions.decide(chosen, take_theirs="theirs" in posted, by=request.person)
        messages.success(request, f"Decided on {done:,}.")
        return redirect("decisions")
    gate = Gate(request.person, Purpose.SHOW)
    first = waiting.select_related("entry", "imported").defer("imported__header", "imported__report")[:SHOWN]
    context = {
        "shown": SHOWN,
        "questions": [decisions.question(decision, gate) for decision in first],
        "kinds": waiting.order_by("kind").values("kind").annotate(count=Count("pk"), last=Max("pk")),
    }
    return render(request, "exchange/decisions.html", context)
