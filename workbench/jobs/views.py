"""The progress bar and Cancel button that every page of long work shares."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from workbench.jobs import queueing
from workbench.jobs.models import Job
from workbench.projects.middleware import ProjectRequest
from workbench.projects.roles import Permission

RELOAD_PAGE = {"HX-Refresh": "true"}


def progress(request: ProjectRequest, pk: int) -> HttpResponse:
    request.person.require(Permission.IMPORT)
    queueing.recover()
    job = get_object_or_404(Job, pk=pk)
    return (
        render(request, "jobs/progress.html", {"job": job}) if job.live else HttpResponse(headers=RELOAD_PAGE)
    )


@require_POST
def cancel(request: ProjectRequest, pk: int) -> HttpResponse:
    queueing.cancel(get_object_or_404(Job, pk=pk), by=request.person)
    return HttpResponse(headers=RELOAD_PAGE)


def page(request: ProjectRequest, pk: int) -> HttpResponse:
    """For a job with a `title` and a `back` address in its params, whose result has a `sentence`."""
    request.person.require(Permission.IMPORT)
    job = get_object_or_404(Job, pk=pk, by=request.person, params__has_key="title")
    return render(request, "jobs/page.html", {"job": job})
