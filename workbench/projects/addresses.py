"""Kusanya's address as others reach it: through the proxy at PUBLIC_URL, if there is one."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def link(request: HttpRequest, path: str) -> str:
    """A link to give to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def only_here(address: str) -> bool:
    return urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")


def behind_proxy(get_response: View) -> View:
    """Middleware. The proxy adds the client's address to the end of a list, whose start the client writes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.PUBLIC_URL and (passed := request.META.get("HTTP_X_FORWARDED_FOR")):
            with suppress(ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(passed.rpartition(",")[2].strip()))
        return get_response(request)

    return middleware
