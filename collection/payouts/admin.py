from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, Sum
from django.http import HttpResponse

from collection.pay import money
from collection.payouts import forms, pages
from collection.payouts.models import Batch, Details, Method, Payout
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.middleware import ProjectRequest
from workbench.projects.roles import Permission


class PayingAdmin(ProjectAdmin):
    permission = Permission.PAY

    def guarded(self, view: Any) -> Any:
        return pages.paying(view)


@admin.register(Batch, site=site)
class BatchAdmin(PayingAdmin):
    section, title = "payouts", "Payouts"
    intro = "A batch is drafted, approved, sent through its provider, and settled by the results."
    empty = "No batches yet. Add a payout method, then draft a batch of what people are owed."
    add_form = forms.DraftForm
    list_display = ["batch", "method", "state", "people", "total", "drafted_at"]
    list_filter = ["state"]
    list_select_related = ["method"]

    def get_queryset(self, request: Any) -> Any:
        kept = ~Q(payouts__state=Payout.State.CANCELLED)
        sums = {"count": Count("payouts", filter=kept), "sum": Sum("payouts__amount", filter=kept, default=0)}
        return super().get_queryset(request).annotate(**sums)

    def batch(self, row: Batch) -> str:
        return self.link(row)

    def people(self, row: Any) -> str:
        return f"{row.count:,}"

    def total(self, row: Any) -> str:
        return money.show(row.sum, row.method.currency)

    def page(self, request: ProjectRequest, pk: int) -> HttpResponse:
        return pages.batch(request, pk)


@admin.register(Method, site=site)
class MethodAdmin(PayingAdmin):
    section, title = "payout-methods", "Payout methods"
    intro = "The ways that people can choose to be paid. Each pays in one currency."
    empty = "No methods yet. Add cash, mobile money, a bank or PayPal."
    add_form = edit_form = forms.MethodForm
    list_display = ["method", "kind", "currency", "status"]

    def method(self, row: Method) -> str:
        return self.link(row)

    def status(self, row: Method) -> str:
        return "offered" if row.offered else "no longer offered"


@admin.register(Details, site=site)
class DetailsAdmin(PayingAdmin):
    """It lists people and takes their ids, since those with no details matter most."""

    section, title = "payout-details", "Payout details"

    def list_page(self, request: ProjectRequest) -> HttpResponse:
        return pages.people(request)

    def page(self, request: ProjectRequest, pk: int) -> HttpResponse:
        return pages.person(request, pk)
