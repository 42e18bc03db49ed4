"""The books' pages. A volunteer project has only the one that turns pay on."""

import io

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from collection.books import adjustments, reports, sheets, statements
from collection.books.forms import AdjustForm, PeriodForm, PolicyForm, ReportForm
from collection.books.periods import Period
from collection.pay import policies
from collection.pay.models import Policy
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Person, Purpose
from workbench.projects.pages import form_page, number
from workbench.projects.roles import Permission
from workbench.writing.text import normalise

PAGE = 50


def paying(request: ProjectRequest, permission: Permission) -> Policy:
    request.person.require(permission)
    if (policy := policies.current()) is None:
        raise Http404
    return policy


def policy(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.GOVERN)
    return form_page(request, PolicyForm(request))


def balances(request: ProjectRequest) -> HttpResponse:
    paying(request, Permission.ACCOUNT)
    people = Person.objects.order_by("name", "pk")
    if query := normalise(request.GET.get("q", "")).strip():
        people = people.filter(name__icontains=query)
    page = Paginator(people, PAGE).get_page(request.GET.get("page"))
    totals = statements.totals_of(list(page))
    rows = [(person, each) for person in page for each in totals[person.pk] or [None]]  # type: ignore[list-item]
    context = {"page": page, "rows": rows, "query": query, "overall": statements.overall()}
    return render(request, "books/balances.html", context)


def own_statement(request: ProjectRequest) -> HttpResponseBase:
    paying(request, Permission.READ)
    return _statement(request, request.person)


def statement(request: ProjectRequest, pk: int) -> HttpResponseBase:
    paying(request, Permission.ACCOUNT)
    return _statement(request, get_object_or_404(Person, pk=pk))


def adjust(request: ProjectRequest, pk: int) -> HttpResponse:
    paying(request, Permission.ACCOUNT)
    then = reverse("statement", args=[pk])
    return form_page(request, AdjustForm(request, get_object_or_404(Person, pk=pk)), then, back=then)


def report(request: ProjectRequest) -> HttpResponseBase:
    paying(request, Permission.ACCOUNT)
    if not (form := ReportForm(request.GET)).is_valid():
        return render(request, "books/report.html", {"form": form}, status=400)
    tables = reports.report(form.period, form.cleaned_data["campaign"])
    if "xlsx" in request.GET:
        return _download(
            sheets.report(tables, request.person.project.name, form.period), "report", form.period
        )
    return render(request, "books/report.html", {"form": form, "tables": tables, "method": reports.METHOD})


def _statement(request: ProjectRequest, person: Person) -> HttpResponseBase:
    reader, form = request.person, PeriodForm(request.GET)
    if form.is_valid() and "xlsx" in request.GET:
        file = sheets.statement(person, form.period, reader=reader)
        return _download(file, f"statement-{person.pk}", form.period)
    gate, before = Gate(reader, Purpose.SHOW), number(request.GET.get("before"))
    context = {
        "person": person,
        "form": form,
        "totals": statements.totals(person),
        "waiting": [] if before else statements.waiting(person, PAGE + 1, gate=gate),
        "most": PAGE,
        "may_adjust": adjustments.may_adjust(person, reader),
    }
    if form.is_valid():
        lines = statements.lines(person, before=before, count=PAGE + 1, period=form.period, gate=gate)
        older = lines[PAGE - 1].id if lines[PAGE:] else None
        context |= {"lines": lines[:PAGE], "older": older, "spans": statements.spans(person, form.period)}
    return render(request, "books/statement.html", context, status=400 if form.errors else 200)


def _download(content: bytes, name: str, period: Period) -> FileResponse:
    days = f"{period.first or 'start'}-to-{period.last or timezone.localdate()}"
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"{name}-{days}.xlsx")
