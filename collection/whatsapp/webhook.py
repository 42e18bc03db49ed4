"""Where the platform posts. It stores what is signed, and leaves the rest to the workers."""

import json
import re
from hmac import compare_digest

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from collection.whatsapp import inbox, lines, updates
from collection.whatsapp.models import Line
from workbench.errors import Refusal
from workbench.projects import sql
from workbench.projects.addresses import View
from workbench.projects.scoping import within

PATH = re.compile(r"/w/([\w-]+)/", re.ASCII)
MAX_BYTES = 4_000_000
COLUMNS = ("id", "project_id", "number_id", "token", "app_secret", "verify_token")
LINE = f"""
    SELECT {", ".join(COLUMNS)} FROM whatsapp_line
    WHERE project_id = (SELECT id FROM projects_project WHERE slug = %(slug)s)
"""


def shortcut(get_response: View) -> View:
    """Middleware. The platform posts four times for each message, and needs nothing that a page does."""

    def middleware(request: HttpRequest) -> HttpResponse:
        match = PATH.fullmatch(request.path_info)
        return webhook(request, match[1]) if match and request.method == "POST" else get_response(request)

    return middleware


@csrf_exempt
@require_http_methods(["GET", "POST"])
def webhook(request: HttpRequest, slug: str) -> HttpResponse:
    for row in sql.often(LINE, slug=slug):
        line = Line(**dict(zip(COLUMNS, row, strict=True)))
        with within(line.project_id):
            if secret := _secret(line):
                return _challenge(request, line) if request.method == "GET" else _take(request, line, secret)
    return _plain("This address takes nothing until WhatsApp is set up.", 403)


def _secret(line: Line) -> str:
    try:
        return lines.secrets(line)[1]
    except Refusal:
        return ""


def _challenge(request: HttpRequest, line: Line) -> HttpResponse:
    given = request.GET.get("hub.verify_token", "")
    if not (given and compare_digest(given.encode(), line.verify_token.encode())):
        return _plain("That is not the verify token.", 403)
    return _plain(request.GET.get("hub.challenge", ""), 200)


def _take(request: HttpRequest, line: Line, secret: str) -> HttpResponse:
    from pywa.utils import webhook_updates_validator  # pywa takes a while to load.

    if len(body := request.read(MAX_BYTES + 1)) > MAX_BYTES:
        return _plain(f"A body can be up to {MAX_BYTES // 10**6} MB.", 413)
    signature = request.headers.get("X-Hub-Signature-256", "")
    if not (signature.isascii() and webhook_updates_validator(secret, body, signature)):
        return _plain("The signature does not match the app secret.", 403)
    try:
        batch = json.loads(body.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return _plain("The body is not JSON.", 400)
    inbox.store(*updates.read(batch, line.number_id))
    return _plain("", 200)


def _plain(text: str, status: int) -> HttpResponse:
    return HttpResponse(text, "text/plain; charset=utf-8", status)
