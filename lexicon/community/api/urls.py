from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path, re_path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI

from lexicon.community.api import errors, routes
from lexicon.community.api.access import Bearer, BoundedParser

api = NinjaAPI(
    title="Kusanya",
    version="1",
    description="The dictionary of the project that a token was made in.",
    urls_namespace="api",
    docs_url=None,
    auth=Bearer(),
    parser=BoundedParser(),
)
api.add_router("", routes.router)
for kind in errors.HANDLED:
    api.add_exception_handler(kind, errors.handle)


def _nowhere(request: HttpRequest) -> HttpResponseBase:
    return errors.answer(404, "The API has no such address: /api/v1/openapi.json lists them.")


def _in_json(view: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
    """django-ninja answers a wrong method in plain text."""

    @csrf_exempt
    @never_cache
    def answered(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        response = view(request, **arguments)
        if response.status_code != 405:
            return response
        return errors.answer(405, f"This address takes {response['Allow']}.", {"Allow": response["Allow"]})

    return answered


app_name = "api"
urlpatterns = [
    *(
        path(
            str(route.pattern),
            _in_json(_nowhere if route.name == "api-root" else route.callback),
            name=route.name,
        )
        for route in api.urls[0]
        if isinstance(route, URLPattern)
    ),
    re_path("", _in_json(_nowhere)),
]
