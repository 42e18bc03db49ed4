from django.urls import path

from training.runs.pages import compare, reports, run

urlpatterns = [
    # These two lie under the list of runs, so that the menu marks it.
    path("admin/runs/preview/", reports.preview, name="run-preview"),
    path("admin/runs/compare/", compare.page, name="compare-runs"),
    path("runs/<int:pk>/live/", run.live, name="run-live"),
    path("runs/<int:pk>/act/", run.act, name="run-act"),
    path("runs/<int:pk>/try/", run.ask, name="run-try"),
    path("runs/<int:pk>/adapter.zip", run.download, name="run-download"),
    path("runs/<int:pk>/bundle/", run.bundle, name="run-bundle"),
    path("answers/<int:pk>/", run.answer, name="run-answer"),
    path("tokenizers/", reports.tokenizers, name="tokenizers"),
]
