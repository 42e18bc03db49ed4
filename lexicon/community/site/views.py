from collections.abc import Iterable
from uuid import UUID

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from lexicon.community import files
from lexicon.community.site.visits import Visit, visited
from lexicon.dictionary import display, letters
from lexicon.dictionary.models import Entry
from lexicon.dictionary.search.finding import find
from lexicon.documents import provenance
from workbench.projects.models import Source
from workbench.writing.text import typed

FOUND = 30
MAX_QUERY = 200


@visited
def home(visit: Visit) -> HttpResponse:
    query = typed(visit.request.GET.get("q", ""))[:MAX_QUERY]
    rows = _rows(visit, find(query, visit.gate, limit=FOUND)) if query else []
    if visit.request.headers.get("HX-Target") == "found":
        return visit.render("found", query=query, rows=rows)
    return visit.render("home", query=query, rows=rows, letters=letters.used(visit.entries))


@visited
def browse(visit: Visit) -> HttpResponse:
    asked, used = visit.request.GET, letters.used(visit.entries)
    if (letter := asked.get("letter", used[0] if used else "")) not in used:
        raise Http404
    try:
        beside = UUID(asked.get("before") or asked.get("after", ""))
    except ValueError:
        beside = None
    page = letters.page(visit.entries.filter(initial=letter), beside, backwards="before" in asked)
    return visit.render("browse", letters=used, letter=letter, page=page, rows=_rows(visit, page.entries))


@visited
def entry(visit: Visit, uuid: UUID) -> HttpResponse:
    found = get_object_or_404(visit.entries, uuid=uuid)
    article = display.article(found, visit.gate, entry_url=visit.entry_url, media_url=visit.media_url)
    sources = Source.objects.filter(pk__in=provenance.sources(found.shown(visit.gate)) & visit.gate.sources)
    credits = sorted(set(sources.exclude(credit="", licence="").values_list("credit", "licence")))
    return visit.render("entry", article=article, letter=found.initial, credits=credits)


@visited
def media(visit: Visit, uuid: UUID, digest: str) -> HttpResponseBase:
    return files.serve(visit.request, get_object_or_404(visit.entries, uuid=uuid), visit.gate, digest)


def _rows(visit: Visit, entries: Iterable[Entry]) -> list[display.Summary]:
    machine = display.machine_sources()
    return [display.summary(entry, visit.gate, machine) for entry in entries]
