"""The coordinator's pages for outboxes that travel as files."""

from collections import Counter
from tempfile import TemporaryFile
from typing import Any

from django import forms
from django.conf import settings
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from collection.joining import keys
from collection.sync import lines, outboxes
from collection.sync.models import Delivery, Parcel
from workbench.projects.middleware import ProjectRequest
from workbench.projects.pages import OperationForm, form_page
from workbench.projects.roles import Permission

RECENT = 10


class OutboxForm(OperationForm):
    title = "Bring in an outbox"
    intro = (
        "A phone with no signal can save its unsent work as a file. Bring that in here, and take the reply "
        "back to the phone. Bringing a file in twice does no harm."
    )
    button = "Bring it in"
    done = ""
    page = "sync/outbox.html"

    file = forms.FileField(
        help_text=f"The .txt file that the app saved, of up to {lines.MAX_FILE // 10**9} GB."
    )

    def perform(self) -> str:
        delivery = outboxes.bring_in(self.cleaned_data["file"].file, by=self.request.person)
        return reverse("delivery", args=[delivery.pk])


def outbox(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.COORDINATE)
    recent = Delivery.objects.prefetch_related("parcels__key__person").order_by("-pk")[:RECENT]
    return form_page(request, OutboxForm(request), recent=recent)


def _delivery(request: ProjectRequest, pk: int) -> Delivery:
    request.person.require(Permission.COORDINATE)
    return get_object_or_404(Delivery, pk=pk)


def _report(parcel: Parcel, slug: str) -> dict[str, Any]:
    errors = [receipt["error"] for receipt in parcel.receipts if receipt["outcome"] != "stored"]
    return {
        "bearer": keys.find(slug, parcel.key.holder),
        "new": parcel.new,
        "repeated": max(0, len(parcel.receipts) - len(errors) - parcel.new),
        "recordings": parcel.recordings,
        "left": len(errors),
        "reasons": Counter(error["say"].format(**error["values"]) for error in errors).most_common(),
    }


@require_GET
def delivery(request: ProjectRequest, pk: int) -> HttpResponse:
    found, slug = _delivery(request, pk), request.person.project.slug
    people = [_report(parcel, slug) for parcel in found.parcels.select_related("key").order_by("pk")]
    return render(request, "sync/delivery.html", {"delivery": found, "people": people})


@require_GET
def reply(request: ProjectRequest, pk: int) -> FileResponse:
    found = _delivery(request, pk)
    file = TemporaryFile(dir=settings.SCRATCH)  # noqa: SIM115 (the response closes it)
    outboxes.write_reply(found, file, by=request.person)
    file.seek(0)
    name = f"{request.person.project.slug}-reply-{pk}.txt"
    return FileResponse(file, as_attachment=True, filename=name, content_type="text/plain; charset=utf-8")
