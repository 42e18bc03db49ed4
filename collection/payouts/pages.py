"""The pages of those who pay."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, Sum
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache

from collection.pay import money, policies
from collection.payouts import access, batches, details, erasing, forms, matching, moving, results, sheets
from collection.payouts.models import Batch, Method, Payout, Upload
from workbench.errors import Refusal
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import AuditEntry, Person
from workbench.projects.pages import form_page, number
from workbench.projects.roles import Permission
from workbench.writing.text import typed

State = Payout.State
ROWS, SHEET_ROWS, WORDS = 50, 500, 20


def paying(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @never_cache
    def checked(request: ProjectRequest, **kwargs: int) -> HttpResponse:
        if policies.current() is None:
            raise Http404
        request.person.require(Permission.PAY)
        return view(request, **kwargs)

    return checked


def _page(request: ProjectRequest, rows: Any, size: int = ROWS) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def _batch(pk: int) -> Batch:
    return get_object_or_404(Batch.objects.select_related("method", "drafted_by", "approved_by"), pk=pk)


def batch(request: ProjectRequest, pk: int) -> HttpResponse:
    form = forms.BatchForm(request, _batch(pk))
    return form_page(request, form, request.get_full_path(), view=lambda: BatchView(request, _batch(pk)))


class BatchView:
    """What a batch's page shows. It is made only if the page is, and so after any refusal."""

    def __init__(self, request: ProjectRequest, batch: Batch) -> None:
        self.batch, by = batch, request.person
        self.unsent = batch.state in batches.UNSENT
        self.approvers = list(batches.approvers(batch))
        self.own = by.pk == batch.drafted_by_id
        self.former = list(access.former_payers()) if self.own and not self.approvers else []
        self.passed_over = Person.objects.filter(pk__in=batch.passed_over)
        self.ways_in = []
        if batch.approved_by_id and batch.approved_at:
            both = [batch.drafted_by_id, batch.approved_by_id]
            lately = batch.approved_at - access.LATELY
            self.ways_in = list(
                access.ways_in(both, batch.approved_at).filter(person__in=both, at__gt=lately)
            )
        self.exports = batch.exports.select_related("by").order_by("pk")
        self.fresh = batches.fresh_export(batch, by)
        self.uploads = batch.uploads.defer("content").order_by("-pk")[:5]
        sums = batch.payouts.values_list("state").annotate(Count("pk"), Sum("amount"))
        self.states = {state: {"count": count, "total": total} for state, count, total in sums}
        self.figures = [
            (State(state).label, self.states[state]) for state in State.values if state in self.states
        ]
        kept = batch.payouts.exclude(state=State.CANCELLED)
        outdated = batches.outdated(batch)
        lists: dict[str, tuple[str, Any]] = {
            "": ("All", batch.payouts.all()),
            "outdated": ("Changed since drafting", outdated),
            "changed": ("Changed details", kept.filter(change=Payout.Change.CHANGED)),
            "new": ("New details", kept.filter(change=Payout.Change.NEW)),
            "shared": ("Shared numbers", kept.filter(sharers__gt=0)),
            "unknown": ("Outcome unknown", batches.unknown(batch)),
            "left": ("Left out", batch.omissions.all()),
        }
        self.counts = {name: rows.count() for name, (_, rows) in lists.items()}
        self.tabs = [
            (name, label, count) for name, (label, _) in lists.items() if (count := self.counts[name])
        ]
        self.show = show if (show := request.GET.get("show", "")) in lists else ""
        rows = lists[self.show][1].select_related("person").order_by("pk")
        if (query := typed(request.GET.get("q", ""))) and self.show != "left":
            named = Q(person__name__icontains=query) | Q(destination__account__icontains=query.lstrip("0"))
            rows = rows.filter(named | Q(reference=query.upper()))
        self.page = _page(request, rows)
        if self.show != "left":
            late = set(outdated.values_list("pk", flat=True))
            names = Person.objects.in_bulk({pk for row in self.page for pk in row.changed_by})
            themselves = [row.person_id for row in self.page if row.person_id in row.changed_by]
            ways_in = list(access.ways_in(themselves, batch.drafted_at))
            for row in self.page:
                row.ways_in = [way for way in ways_in if way.subject_id == row.person_id]
                row.outdated, row.open = row.pk in late, row.state in (*moving.OPEN, State.PAID)
                row.changers = ["themself" if pk == row.person_id else names[pk] for pk in row.changed_by]


def download(request: ProjectRequest, pk: int) -> HttpResponse:
    batch = _batch(pk)
    try:
        file = batches.fetch(batch, by=request.person)
    except Refusal:
        return redirect(forms.batch_url(batch))
    headers = {"Content-Disposition": content_disposition_header(True, file.name)}
    return HttpResponse(file.content, content_type=file.content_type, headers=headers)


def sheet(request: ProjectRequest, pk: int) -> HttpResponse:
    batch = _batch(pk)
    if not batch.method.is_cash or not (export := batches.fresh_export(batch, request.person)):
        return redirect(forms.batch_url(batch))
    page = _page(request, batches.unknown(batch), SHEET_ROWS)
    total = money.show(sum(payout.amount for payout in page), batch.method.currency)
    return render(
        request, "payouts/sheet.html", {"batch": batch, "export": export, "page": page, "total": total}
    )


def upload(request: ProjectRequest, pk: int) -> HttpResponse:
    return form_page(request, forms.UploadForm(request, _batch(pk)))


def preview(request: ProjectRequest, pk: int) -> HttpResponse:
    form = forms.ReconcileForm(request, get_object_or_404(Upload, pk=pk))
    return form_page(request, form, view=lambda: ResultsView(request, form))


class ResultsView:
    def __init__(self, request: ProjectRequest, form: forms.ReconcileForm) -> None:
        self.batch = form.instance.batch
        self.plan = plan = results.preview(self.batch, form.file, form.choices, by=request.person)
        sheet = plan.sheet
        first = sheet.rows[0].cell if sheet.rows else str
        self.headings = [(heading or first(at))[:40] for at, heading in enumerate(sheet.headings)]
        self.roles = [
            (role, sheet.columns[role] + 1 if role in sheet.columns else None) for role in sheets.HEADINGS
        ]
        self.words = [(word, form.choices.words.get(word, "")) for word in plan.words[:WORDS]]
        order = [matching.ASIDE, matching.WAITING, matching.FAILED, matching.PAID, matching.ALREADY]
        self.page = _page(request, sorted(plan.lines, key=lambda line: order.index(line.verdict)))


def people(request: ProjectRequest) -> HttpResponse:
    rows = Person.objects.exclude(pk__in=erasing.finished())
    if query := typed(request.GET.get("q", "")):
        numbered = Q(payout_details__values__account__icontains=query.lstrip("0"))
        rows = rows.filter(Q(name__icontains=query) | numbered)
    if "without" in request.GET:
        rows = rows.filter(payout_details=None)
    page = _page(request, rows.select_related("payout_details__method").order_by("name", "pk"))
    return render(request, "payouts/people.html", {"page": page})


def person(request: ProjectRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=pk)
    shown = details.of(person, by=request.person)
    offered = {method.pk: method for method in Method.objects.filter(offered=True).order_by("name")}
    if not offered:
        return redirect("admin:payout-methods")
    asked = number(request.GET.get("method")) or (shown.method if shown else 0)
    form = forms.DetailsForm(request, person, offered.get(asked) or next(iter(offered.values())))
    changes = AuditEntry.objects.filter(action=details.CHANGED, subject_id=pk).select_related("person")
    context = {"shown": shown, "methods": offered.values(), "changes": changes.order_by("-pk")[:10]}
    return form_page(request, form, reverse("admin:payout-details"), **context)
