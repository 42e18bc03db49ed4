from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from lexicon.dictionary import display, editing
from lexicon.dictionary.duplicates import merging, offering
from lexicon.dictionary.duplicates.forms import MergeForm
from lexicon.dictionary.models import Entry, Merge
from lexicon.dictionary.search import finding
from workbench.errors import Refusal
from workbench.jobs.models import Job
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.pages import form_page, number
from workbench.projects.roles import Permission

PAGE, RECENT = 5, 10


def _gate(request: ProjectRequest) -> Gate:
    request.person.require(Permission.CURATE)
    return Gate(request.person, Purpose.SHOW)


def _articles(entries: Sequence[Entry], gate: Gate) -> list[display.Article]:
    return display.articles(
        entries,
        gate,
        entry_url=lambda uuid: reverse("entry", args=[uuid]),
        media_url=lambda uuid, digest: reverse("entry-media", args=[uuid, digest]),
    )


def offers(request: ProjectRequest) -> HttpResponse:
    """The likely pairs or, with `?dismissed`, those that are not duplicates."""
    gate, dismissed = _gate(request), "dismissed" in request.GET
    if request.method == "POST":
        one, other = (number(request.POST.get(name)) for name in ("one", "other"))
        pair = get_object_or_404(offering.visible(gate), one=one, other=other)
        offering.decide(pair, dismissed=not dismissed, by=request.person)
        messages.success(request, "Offered again." if dismissed else "Those two will not be offered again.")
        return redirect(request.get_full_path())
    pairs = offering.visible(gate).filter(dismissed=dismissed).order_by("-score", "one", "other")
    page = Paginator(list(pairs.values_list("pk", flat=True)), PAGE).get_page(request.GET.get("page"))
    shown = list(pairs.filter(pk__in=page.object_list).select_related("one", "other"))
    articles = _articles([entry for pair in shown for entry in (pair.one, pair.other)], gate)
    context = {
        "dismissed": dismissed,
        "page": page,
        "pairs": list(zip(shown, articles[::2], articles[1::2], strict=True)),
        "search": Job.objects.filter(kind=offering.KIND, status=Job.Status.DONE).order_by("pk").last(),
        "merges": _recent(request, gate),
    }
    return render(request, "dictionary/duplicates.html", context)


def _merges(request: ProjectRequest) -> QuerySet[Merge]:
    entries = Gate(request.person, Purpose.SHOW, with_deleted=True).filter(Entry.objects.all())
    return Merge.objects.filter(stayed__in=entries, went__in=entries).select_related(
        "change__by", "stayed", "went"
    )


def _recent(request: ProjectRequest, gate: Gate) -> list[tuple[Merge, display.Summary, display.Summary]]:
    latest = _merges(request).order_by("-pk")[:RECENT]
    return [(done, display.summary(done.stayed, gate), display.summary(done.went, gate)) for done in latest]


@require_POST
def look(request: ProjectRequest) -> HttpResponse:
    return redirect("work", offering.start(by=request.person).pk)


@require_POST
def undo(request: ProjectRequest, pk: int) -> HttpResponse:
    request.person.require(Permission.CURATE)
    wholly = merging.undo(get_object_or_404(_merges(request), pk=pk), by=request.person)
    rest = "" if wholly else " What people have since edited in the merged entry stays there."
    messages.success(request, f"Undone: they are two entries again.{rest}")
    return redirect("duplicates")


def merge(request: ProjectRequest) -> HttpResponse:
    """`?entries=` names the two entries, or only the first, and the person finds the second."""
    gate = _gate(request)
    entries = _named(request.GET.get("entries", ""), gate)
    if len(entries) == 1:
        return _choose(request, entries[0], gate)
    outcomes: list[dict[str, Any]] = []
    for stays, goes in (entries, entries[::-1]):
        try:
            outcomes.append({"entry": merging.merged(stays, goes, gate)[0]})
        except Refusal as refusal:
            outcomes.append({"entry": stays, "refusal": str(refusal)})
    articles = _articles([*entries, *(outcome["entry"] for outcome in outcomes)], gate)
    for outcome, article in zip(outcomes, articles[2:], strict=True):
        outcome |= {"article": article, "status": editing.STATUSES[outcome["entry"].status]}
    form = MergeForm(request, entries, initial={"stays": int("refusal" in outcomes[0])})
    sides = [
        (entry, article, editing.STATUSES[entry.status])
        for entry, article in zip(entries, articles, strict=False)
    ]
    return form_page(request, form, sides=sides, outcomes=outcomes)


def _named(names: str, gate: Gate) -> list[Entry]:
    try:
        uuids = list(dict.fromkeys(UUID(name) for name in names.split(",")))
    except ValueError:
        uuids = []
    if len(uuids) not in (1, 2):
        raise Refusal("Two entries are merged at a time: open one in the dictionary, and choose to merge it.")
    found = {entry.uuid: entry for entry in gate.filter(Entry.objects.filter(uuid__in=uuids))}
    if len(found) < len(uuids):
        raise Refusal("One of these entries is not in the dictionary: it may have been merged or deleted.")
    return [found[uuid] for uuid in uuids]


def _choose(request: ProjectRequest, entry: Entry, gate: Gate) -> HttpResponse:
    first = display.summary(entry, gate)
    query = request.GET.get("q", first.headword)
    found = [display.summary(other, gate) for other in finding.find(query, gate) if other != entry]
    return render(request, "dictionary/merge_choose.html", {"first": first, "query": query, "found": found})
