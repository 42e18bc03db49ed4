"""A text's page: to gloss in for those who curate, and to read for the others."""

import json
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render

from lexicon.corpus.models import Document
from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase
from lexicon.glossing.glosser import Glosser
from lexicon.interlinear import aligning, choices, reach, times
from lexicon.interlinear.aligning import Aligned
from lexicon.learned import glossers
from lexicon.texts import editing, links, wording
from lexicon.texts.models import Line
from workbench.jobs import queueing
from workbench.jobs.models import Job
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Person, Purpose, WritingSystem
from workbench.projects.pages import number
from workbench.projects.roles import Permission

A_PAGE = 20
SOUGHT = {"unfinished": Q(confirmed__lt=F("words")), "rival": Q(rival__isnull=False)}
PROGRESS = {"sentences": Count("pk"), "all_words": Sum("words"), "glossed": Sum("confirmed")}


def page(request: ProjectRequest, pk: int) -> HttpResponse:
    gate = Gate(request.person, Purpose.SHOW)
    document = reach.text(gate, pk)
    if "line" in request.GET:
        return redirect(request.path + _place(reach.lines(gate, document), request.GET["line"]))
    context = sheet(request, document) | {
        "palette": document.writing_system.special_letters,
        "languages": sorted(
            WritingSystem.objects.filter(own=False), key=lambda s: s != document.gloss_language
        ),
        "about": [item for item in document.header.get("items", []) if item.get("text")],
        "exports": request.person.can(Permission.IMPORT),
    }
    return render(request, "interlinear/text.html", context)


def _place(lines: QuerySet[Line], sought: str) -> str:
    """The page and the anchor of a line, given by its id or as the first of a kind."""
    found = lines.filter(SOUGHT.get(sought) or Q(pk=number(sought))).values_list("pk", "position").first()
    if found is None:
        return ""
    return f"?page={lines.filter(position__lt=found[1]).count() // A_PAGE + 1}#line-{found[0]}"


def sheet(request: ProjectRequest, document: Document) -> dict[str, Any]:
    """All of the page that an edit can change."""
    gate = Gate(request.person, Purpose.SHOW)
    lines = reach.lines(gate, document)
    progress = lines.aggregate(**PROGRESS, rivals=Count("pk", filter=SOUGHT["rival"]))
    paginator = Paginator(lines.values_list("pk", flat=True), A_PAGE)
    paginator.count = progress["sentences"]
    part = paginator.get_page(request.GET.get("page"))
    rows = list(lines.filter(pk__in=list(part)))
    context = {"text": document, "page": part, "progress": progress, "audible": audible(gate, document)}
    if not request.person.can(Permission.CURATE):
        shown = plain(gate, [(line.phrase, document) for line in rows])
        return context | {"rows": [{"line": line, "shown": s} for line, s in zip(rows, shown, strict=True)]}
    glosser, job = glosser_or_job(request.person, document)
    return context | {"rows": [_editable(line, glosser) for line in rows], "curates": True, "job": job}


def glosser_or_job(person: Person, document: Document) -> tuple[Glosser | None, Job | None]:
    found = glossers.ready(Gate(person, Purpose.TRAIN), reach.pair(document))
    if isinstance(found, Job):
        queueing.recover()
        return None, found
    return found, None


def _editable(line: Line, glosser: Glosser | None) -> dict[str, Any]:
    details = editing.details(line.phrase)
    details |= {name: times.written(details[name]) for name in ("start", "end")}
    row = {"line": line, "shown": choices.offered(line, glosser), "details": json.dumps(details)}
    return row | {
        "rival": compared(interlinear.load(line.rival), line.phrase, line.document) if line.rival else None
    }


def plain(gate: Gate, phrases: Iterable[tuple[Phrase, Document]]) -> list[Aligned]:
    """As they are stored, with morphemes that lead to their entries."""
    worded = [(phrase, wording.words(phrase, document), document) for phrase, document in phrases]
    linked = links.targets(gate, (m.entry for _, words, _ in worded for word in words for m in word.morphs))
    return [aligning.aligned(*each, linked) for each in worded]


def compared(phrase: Phrase, other: Phrase | None, document: Document) -> Aligned:
    """With the words marked that the other does not have just so."""
    words = wording.words(phrase, document)
    others = wording.words(other, document) if other else words
    shown, places = aligning.aligned(phrase, words, document), wording.places(words, others)
    for column, word in zip(shown.columns, words, strict=True):
        column.marked = column.index not in places or others[places[column.index]] != word
    return shown


def audible(gate: Gate, document: Document) -> bool:
    """A recording holds every line, deleted or not, so nobody hears it who may not see them all."""
    seen = Line.passing(Gate(gate.reader, gate.purpose, with_deleted=True))
    return document.media_id is not None and not document.lines.exclude(seen).exists()
