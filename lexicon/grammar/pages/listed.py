"""The list of abbreviations."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse

from lexicon.grammar import abbreviations, coverage
from lexicon.grammar.leipzig import LEIPZIG
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.pages import OperationForm, form_page
from workbench.projects.roles import Permission

NOW, WAS = "means:", "meant:"


class ListForm(OperationForm):
    """Only the boxes that were changed are stored, so two people can edit the list at once."""

    page = "grammar/abbreviations.html"
    done = ""

    pasted = forms.CharField(
        label="Add abbreviations",
        required=False,
        max_length=200_000,
        help_text="Type or paste one on each line, as “ERG ergative”. Two columns of a table work too.",
        widget=forms.Textarea({"rows": 4}),
    )

    def perform(self) -> str:
        by, data = self.request.person, self.data
        boxes = {name.removeprefix(NOW): data[name] for name in data if name.startswith(NOW)}
        changed = {short: meaning for short, meaning in boxes.items() if meaning != data.get(WAS + short, "")}
        count = abbreviations.define(changed | abbreviations.pasted(self.cleaned_data["pasted"]), by=by)
        count += abbreviations.add_leipzig(by=by) if "leipzig" in data else 0
        messages.success(self.request, f"Abbreviations changed: {count:,}.")
        return reverse("abbreviations")


def page(request: ProjectRequest) -> HttpResponse:
    if request.method == "POST":
        request.person.require(Permission.CURATE)
    gate = Gate(request.person, Purpose.SHOW)
    meanings, curates = abbreviations.meanings(gate), request.person.can(Permission.CURATE)
    uses = coverage.uses(gate, meanings) if curates else []

    def box(short: str, meaning: str) -> dict[str, str]:
        now, was = (request.POST.get(prefix + short, meaning) for prefix in (NOW, WAS))
        return {"short": short, "now": now, "was": was, "standard": LEIPZIG.get(short, "")}

    return form_page(
        request,
        ListForm(request),
        curates=curates,
        listed=[box(*pair) for pair in meanings.items()],
        unexplained=[box(use.gloss, "") | {"times": f"{use.times:,}"} for use in uses if not use.meaning],
        unnoted=[use for use in uses if not use.noted],
        latest=coverage.LATEST,
        lacks_standard=len(LEIPZIG.keys() - meanings.keys()),
    )
