from typing import Any

from django import forms
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from lexicon.exchange import exporting
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.projects.middleware import ProjectRequest
from workbench.projects.pages import OperationForm, form_page
from workbench.projects.roles import Permission


class ExportForm(OperationForm):
    title = "Export the dictionary"
    intro = "You can change the file elsewhere and import it again: edits on both sides are merged."
    button = "Export"
    done = ""

    format = forms.ChoiceField(
        choices=list(exporting.FORMATS.items()), widget=forms.RadioSelect, initial="lift-zip"
    )

    def perform(self) -> str:
        exporting.require_allowed(by := self.request.person)
        job = queueing.enqueue(
            "export", Queue.QUICK, by=by, title=self.title, back=self.request.path, **self.cleaned_data
        )
        return reverse("work", args=[job.pk])


def export(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.IMPORT)
    return form_page(request, ExportForm(request))


def download(request: ProjectRequest, pk: int) -> FileResponse:
    gate = exporting.require_allowed(request.person)
    done = Job.objects.filter(kind="export", by=request.person, status=Job.Status.DONE)
    result: Any = get_object_or_404(done, pk=pk).result
    gate.require(result["sources"])
    return FileResponse(default_storage.open(result["download"]), as_attachment=True, filename=result["name"])
