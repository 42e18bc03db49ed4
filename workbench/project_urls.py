"""The addresses under /p/SLUG/. Only the project's people reach them, and every query is scoped to it."""

from django.urls import path
from django.utils.module_loading import autodiscover_modules

from collection.tasks import views as tasks
from frontend import home
from lexicon.exchange import views as exchange
from training.runs import views as runs
from workbench.jobs import views as jobs
from workbench.projects import views as projects
from workbench.projects.admin_site import site

autodiscover_modules("admin")

urlpatterns = [
    path("", home.project, name="home"),
    path("consent/", projects.consent, name="consent"),
    path("settings/", projects.project_settings, name="settings"),
    path("people/<int:pk>/link/", projects.person_link, name="person-link"),
    path("people/<int:pk>/withdraw/", projects.person_withdraws, name="person-withdraws"),
    path("contribute/", tasks.contribute, name="contribute"),
    path("review/", tasks.review_queue, name="review"),
    path("review/<int:pk>/", tasks.decide, name="decide"),
    path("import/", exchange.upload, name="import"),
    path("import/<int:pk>/", exchange.upload_page, name="upload"),
    path("jobs/<int:pk>/", jobs.progress, name="job"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="cancel-job"),
    path("runs/<int:pk>/live/", runs.live, name="run-live"),
    path("runs/<int:pk>/try/", runs.ask, name="run-try"),
    path("runs/<int:pk>/adapter.zip", runs.download, name="run-download"),
    path("answers/<int:pk>/", runs.answer, name="run-answer"),
    path("admin/", site.urls),
]
