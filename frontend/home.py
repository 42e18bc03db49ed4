"""The list of a person's projects, and a project's home page, which shows each role its next step."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.db.models import F, Q
from django.db.models.functions import Now
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django_scopes import scopes_disabled

from collection.joining import invitations
from collection.managing import hearing
from collection.pay import money, policies
from collection.pay.models import Policy
from collection.tasks import budget, earning, eligible
from collection.tasks.models import Campaign, Contribution
from collection.whatsapp import lines
from collection.whatsapp.models import Line
from frontend import demo
from lexicon.corpus.models import Annotation, Document, Recording, Sentence, Translation
from lexicon.dictionary.models import Entry
from lexicon.exchange import decisions
from lexicon.grammar.models import Note
from lexicon.interlinear.sheet import SOUGHT
from lexicon.texts.models import Line as TextLine
from training.runs.models import Run
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Person, Purpose, WritingSystem
from workbench.projects.roles import Permission, Role

DAYS_OF_WARNING = 3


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
    counts["texts"] = gate.filter(Document.objects.all()).count()
    return render(
        request, "home.html", {"counts": counts, "steps": steps, "is_demo": demo.is_demo(person.project)}
    )


def _roughly(count: int) -> str:
    return f"{eligible.MANY:,} or more" if count >= eligible.MANY else f"{count:,}"


def _steps(person: Person, *, has_data: bool) -> Iterator[Step]:
    if person.can(Permission.COORDINATE) and (line := Line.objects.first()) and (why := lines.trouble(line)):
        yield Step("WhatsApp is not sending", why, reverse("whatsapp"))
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
    if person.can(Permission.COORDINATE):
        yield from _appeals(person)
    if policy := policies.current():
        yield from _pay(person, policy)
    unlettered = WritingSystem.objects.filter(own=True, alphabet=[]).order_by("pk")
    if person.can(Permission.CURATE) and not has_data and (system := unlettered.first()):
        detail = "Phones then show keys for its special letters."
        yield Step("Set the alphabet", detail, reverse("alphabet", args=[system.pk]))
    if person.can(Permission.CURATE):
        yield from _curating(person)
    if person.can(Permission.COORDINATE):
        yield from _gathering()
    if has_data:
        yield from _reading(person)
    if person.can(Permission.TRAIN) and has_data:
        yield Step(
            "Train a model", "Choose a recipe and a time budget, and press Start.", reverse("admin:runs-add")
        )
        if run := Run.objects.select_related("job").defer("log", "losses").order_by("-pk").first():
            scores = "{}: {} before, {} after.".format(run.metric, *run.scores) if run.scores else ""
            detail = scores or f"{run.job.get_status_display()}."
            yield Step("The latest run", detail, reverse("admin:runs-page", args=[run.pk]))
    if person.can(Permission.IMPORT):
        detail = "A dictionary, texts, translations, a grammar or labelled data."
        yield Step("Import a file", detail, reverse("import"))
    if person.can(Permission.COORDINATE):
        yield Step(
            "Add a person", "Someone on the team, or an elder with no phone.", reverse("admin:people-add")
        )


def _curating(person: Person) -> Iterator[Step]:
    gate = Gate(person, Purpose.SHOW)
    if clashes := decisions.waiting(person)[: eligible.MANY].count():
        detail = f"{_roughly(clashes)} change{pluralize(clashes)} to the dictionary, held back from a file."
        yield Step("Decide on a file's changes", detail, reverse("decisions"))
    seen = gate.filter(TextLine.objects.select_related("document")).order_by("-pk")
    if line := seen.filter(SOUGHT["rival"]).first():
        detail = f"A file differs from what was edited in “{line.document.title}”."
        yield Step("Decide on a sentence", detail, _in_text(line, "rival"))
    if line := seen.filter(SOUGHT["unfinished"]).first():
        detail = f"“{line.document.title}” has words that nobody has confirmed."
        yield Step("Go on glossing", detail, _in_text(line, "unfinished"))
    else:
        yield Step("Gloss a text", "Paste one. The glosser learns from each word.", reverse("new-text"))
    if drafts := gate.filter(Note.objects.filter(status=Note.Status.DRAFT))[: eligible.MANY].count():
        detail = f"{_roughly(drafts)} draft{pluralize(drafts)} to write up and accept."
        yield Step("Write up the grammar", detail, reverse("grammar", query={"show": "drafts"}))


def _in_text(line: TextLine, sought: str) -> str:
    return reverse("text", args=[line.document_id], query={"line": sought})


def _reading(person: Person) -> Iterator[Step]:
    yield Step("Translate", "See a sentence's glosses, entries and similar sentences.", reverse("translate"))
    gate = Gate(person, Purpose.SHOW)
    if not person.can(Permission.CURATE) and gate.filter(Document.objects.all()).exists():
        yield Step("Read the texts", "With their glosses, translations and recordings.", reverse("texts"))


def _appeals(person: Person) -> Iterator[Step]:
    own, unheard = hearing.left_to(person)
    if own:
        detail = f"{_roughly(len(own))} appeal{pluralize(len(own))} that no one else can hear."
        answers = reverse("campaign-answers", args=[own[0].campaign_id], query={"status": "appealed"})
        yield Step("Hear an appeal", detail, answers)
    if unheard:
        count = f"{_roughly(len(unheard))} appeal{pluralize(len(unheard), ' waits,s wait')}"
        detail = f"{count}, and every reviewer had a part in the work or its rejection."
        yield Step("Name another reviewer", detail, reverse("admin:people"))


def _pay(person: Person, policy: Policy) -> Iterator[Step]:
    if person.can(Permission.COORDINATE):
        yield from _pay_warnings(policy)
    if person.can(Permission.ACCOUNT):
        if held := earning.held().exclude(author=person).exclude(scribe=person)[: eligible.MANY].count():
            detail = f"{_roughly(held)} flagged or unasked task{pluralize(held)} to pay or decline."
            yield Step("Decide on held work", detail, reverse("held-work"))
        yield Step("Balances", "What each person is owed, and why.", reverse("balances"))
    else:
        yield Step("My pay", "What you have earned and been paid, line by line.", reverse("my-pay"))


def _pay_warnings(policy: Policy) -> Iterator[Step]:
    days = min(DAYS_OF_WARNING, policy.days_to_review)
    due = earning.pending().filter(
        status=Contribution.Status.PENDING,
        flags=[],
        campaign__unasked=False,
        received_at__lte=Now() - timedelta(days=policy.days_to_review - days),
    )
    if soon := list(due.order_by("pk").values_list("campaign", flat=True)[: eligible.MANY]):
        count = f"{_roughly(len(soon))} answer{pluralize(len(soon))}"
        detail = f"{count} will be paid unreviewed within {days} day{pluralize(days)}."
        answers = reverse("campaign-answers", args=soon[:1], query={"status": "pending"})
        yield Step("Review before it is paid", detail, answers)
    for campaign in Campaign.objects.exclude(currency="").order_by("pk"):
        if (free := budget.standing(campaign).free) < 0:
            detail = f"“{campaign}” is over by {money.show(-free, campaign.currency)}."
            yield Step("A budget is overrun", detail, reverse("campaign-pay", args=[campaign.pk]))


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
