"""The catalogues, which the app needs before anyone has joined. An unknown project has the shipped ones."""

from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from collection.phrasebook import catalogue
from workbench.projects.models import Project
from workbench.projects.scoping import within

COMPACT = {"ensure_ascii": False, "separators": (",", ":")}


@require_safe
@cache_control(no_cache=True)
@gzip_page
@conditional_page
def phrases(request: HttpRequest, slug: str, tag: str = "") -> JsonResponse:
    with within(Project.objects.filter(slug=slug).values_list("pk", flat=True).first() or 0):
        found = catalogue.phrases(tag) if tag else [each._asdict() for each in catalogue.languages()]
    return JsonResponse(found, safe=False, json_dumps_params=COMPACT)


urlpatterns = [path("", phrases), path("<slug:tag>.json", phrases)]
