from typing import Any

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from training.runs import taking, trying
from training.runs.models import Run
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.roles import Permission
from workbench.projects.sources import caution


def _run(request: ProjectRequest, pk: int) -> Run:
    request.person.require(Permission.TRAIN)
    return get_object_or_404(Run.objects.select_related("job__by", "snapshot"), pk=pk)


def page(request: ProjectRequest, pk: int) -> HttpResponse:
    queueing.recover()
    run = _run(request, pk)
    context: dict[str, Any] = {"run": run, "job": run.job, "max_text": trying.MAX_TEXT}
    try:
        taking.require_usable(run, by=request.person)
        context["usable"] = True
        taking.require_usable(run, Purpose.TAKE_OUT, by=request.person)
        context["caution"] = caution(run.sources)
    except Refusal as refusal:
        context["withheld"] = str(refusal)
    return render(request, "runs/run.html", context)


def live(request: ProjectRequest, pk: int) -> HttpResponse:
    return render(request, "runs/live.html", {"run": _run(request, pk)})


def download(request: ProjectRequest, pk: int) -> FileResponse:
    run = _run(request, pk)
    name = f"{run.project.slug}-run-{run.pk}.zip"
    return FileResponse(taking.take(run, by=request.person), as_attachment=True, filename=name)


@require_POST
def ask(request: ProjectRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    try:
        job = trying.ask(
            run, request.POST.get("text", ""), into_own="into_own" in request.POST, by=request.person
        )
    except Refusal as refusal:
        job = Job(status=Job.Status.FAILED, error=str(refusal))
    return render(request, "runs/answer.html", {"job": job})


def answer(request: ProjectRequest, pk: int) -> HttpResponse:
    request.person.require(Permission.TRAIN)
    job = Job.objects.filter(pk=pk, kind="try", by=request.person).first()
    if job is None:  # A later question took its place, and its answer must stay on the page.
        return HttpResponse(status=204)
    return render(request, "runs/answer.html", {"job": job})
