"""The list of a person's projects, and a project's home page, which shows each role its next step."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django_scopes import scopes_disabled

from collection.joining import invitations
from collection.tasks import eligible
from collection.tasks.models import Campaign
from frontend import demo
from lexicon.corpus.models import Annotation, Recording, Sentence, Translation
from lexicon.dictionary.models import Entry
from training.runs.models import Run
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Person, Purpose, WritingSystem
from workbench.projects.roles import Permission, Role


class Step(NamedTuple):
    title: str
    detail: str
    url: str


@login_required
def projects(request: Any) -> HttpResponse:
    with scopes_disabled():
        people = list(Person.objects.filter(user=request.user).exclude(roles=[]).select_related("project"))
    if len(people) == 1 and "all" not in request.GET:
        return redirect(people[0].project)
    return render(request, "projects/list.html", {"people": sorted(people, key=lambda p: p.project.name)})


def project(request: ProjectRequest) -> HttpResponse:
    person = request.person
    gate = Gate(person, Purpose.SHOW)
    counts = {
        "dictionary entries": gate.filter(Entry.objects.all()).count(),
        "sentences": gate.filter(Sentence.objects.filter(writing_system__own=True)).count(),
        "translations": gate.filter(Translation.objects.all()).count(),
        "labelled sentences": gate.filter(Annotation.objects.all()).count(),
    }
    steps = list(_steps(person, has_data=any(counts.values())))
    counts["recordings"] = gate.filter(Recording.objects.all()).count()
    return render(
        request, "home.html", {"counts": counts, "steps": steps, "is_demo": demo.is_demo(person.project)}
    )


def _roughly(count: int) -> str:
    return f"{eligible.MANY:,} or more" if count >= eligible.MANY else f"{count:,}"


def _steps(person: Person, *, has_data: bool) -> Iterator[Step]:
    free = (eligible.prompts(each, person)[: eligible.MANY].count() for each in eligible.campaigns(person))
    if tasks := sum(free) + sum(not turn.review for turn in eligible.held(person)):
        yield Step(
            "Contribute", f"{_roughly(tasks)} open task{pluralize(tasks)} for you.", reverse("contribute")
        )
    elif not person.on_team:
        yield Step(
            "Your answers", "There is no open task now. See what became of your work.", reverse("contribute")
        )
    if waiting := eligible.waiting(person)[: eligible.MANY].count():
        yield Step(
            "Review",
            f"{_roughly(waiting)} answer{pluralize(waiting)} to accept or reject.",
            reverse("review"),
        )
    unlettered = WritingSystem.objects.filter(own=True, alphabet=[]).order_by("pk")
    if person.can(Permission.CURATE) and not has_data and (system := unlettered.first()):
        detail = "Phones then show keys for its special letters."
        yield Step("Set the alphabet", detail, reverse("alphabet", args=[system.pk]))
    if person.can(Permission.COORDINATE):
        yield from _gathering()
    if person.can(Permission.TRAIN) and has_data:
        yield Step(
            "Train a model", "Choose a recipe and a time budget, and press Start.", reverse("admin:runs-add")
        )
        if run := Run.objects.select_related("job").defer("log", "losses").order_by("-pk").first():
            scores = "{}: {} before, {} after.".format(run.metric, *run.scores) if run.scores else ""
            detail = scores or f"{run.job.get_status_display()}."
            yield Step("The latest run", detail, reverse("admin:runs-page", args=[run.pk]))
    if person.can(Permission.IMPORT):
        yield Step("Import a file", "A word list, text, translations or labelled data.", reverse("import"))
    if person.can(Permission.COORDINATE):
        yield Step(
            "Add a person", "Someone on the team, or an elder with no phone.", reverse("admin:people-add")
        )


def _gathering() -> Iterator[Step]:
    if not Campaign.objects.filter(open=True, unasked=False).exists():
        detail = "Ask for words, sentences or recordings. Starter lists are built in."
        yield Step("Open a campaign", detail, reverse("admin:campaigns-add"))
    with_room = Q(most_uses=None) | Q(uses__lt=F("most_uses"))
    if code := invitations.live().filter(with_room, role=Role.CONTRIBUTOR).order_by("pk").last():
        detail = f"Show its link and QR code. Joined so far: {code.uses:,}."
        yield Step("Share the invitation", detail, reverse("code", args=[code.pk]))
    else:
        detail = "Make a code that speakers join with, on any phone."
        yield Step("Invite people", detail, reverse("admin:invitations-add"))
