from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from collection.tasks import assigning, review
from collection.tasks.forms import AnswerForm, DecisionForm
from collection.tasks.models import Assignment, Contribution
from workbench.projects import consents
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.pages import form_page, number
from workbench.projects.roles import Permission

WITH_TASK = (
    "assignment__payee",
    "assignment__prompt__campaign__prompt_language",
    "assignment__prompt__campaign__writing_system",
    "source",
)


def contribute(request: ProjectRequest) -> HttpResponse:
    person = request.person
    if request.method == "POST":
        assignment = get_object_or_404(Assignment, pk=number(request.POST.get("assignment")), payee=person)
    elif consents.current(person) is None:
        return redirect("consent")
    else:
        assignment = assigning.next_task(person)  # type: ignore[assignment]
    own = Contribution.objects.filter(assignment__payee=person).exclude(status=Contribution.Status.SKIPPED)
    recent = own.select_related(*WITH_TASK).order_by("-pk")[:10]
    if assignment is None:
        return render(request, AnswerForm.page, {"recent": recent})
    return form_page(request, AnswerForm(request, assignment), assignment=assignment, recent=recent)


def review_queue(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.REVIEW)
    waiting = review.waiting(request.person)
    following = waiting.filter(pk__gt=number(request.GET.get("after"))).first() or waiting.first()
    return redirect("decide", following.pk) if following else render(request, DecisionForm.page)


def decide(request: ProjectRequest, pk: int) -> HttpResponse:
    request.person.require(Permission.REVIEW)
    contribution = get_object_or_404(Contribution.objects.select_related(*WITH_TASK), pk=pk)
    if contribution.source_id not in Gate(request.person, Purpose.SHOW).sources:
        raise Http404
    left = review.waiting(request.person).count()
    return form_page(request, DecisionForm(request, contribution), contribution=contribution, left=left)
