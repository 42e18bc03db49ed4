from typing import Any

from django.contrib import admin
from django.http import HttpResponse

from training.runs import views
from training.runs.forms import StartForm
from training.runs.models import Run
from workbench.jobs import queueing
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.middleware import ProjectRequest
from workbench.projects.roles import Permission


@admin.register(Run, site=site)
class RunAdmin(ProjectAdmin):
    section, title, permission = "runs", "Runs", Permission.TRAIN
    empty = "A run trains an adapter on the project's data, and scores the model before and after."
    add_form = StartForm
    list_display = ["run", "trains", "status", "measure", "before", "after", "started"]
    list_select_related = ["job"]

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).defer("log", "losses")

    def list_page(self, request: ProjectRequest) -> HttpResponse:
        queueing.recover()
        return super().list_page(request)

    def page(self, request: ProjectRequest, pk: int) -> HttpResponse:
        return views.page(request, pk)

    def run(self, row: Run) -> str:
        return self.link(row)

    def trains(self, row: Run) -> str:
        return f"{row.recipe} {row.task}"

    def status(self, row: Run) -> str:
        return row.job.get_status_display()

    def measure(self, row: Run) -> str:
        return row.metric

    def before(self, row: Run) -> str:
        return "".join(row.scores[:1])

    def after(self, row: Run) -> str:
        return "".join(row.scores[1:])

    def started(self, row: Run) -> object:
        return row.job.created_at
