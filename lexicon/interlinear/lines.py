"""What the editor sends about a line, and the pages of a line's past."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal

import msgspec
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from lexicon.corpus.models import Document
from lexicon.interlinear import choices, glossing, reach, sheet, times
from lexicon.interlinear.glossing import Analysis
from lexicon.interlinear.senses import Senses
from lexicon.texts import editing, history
from lexicon.texts.models import Line
from workbench.errors import Refusal, explain
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Person, Purpose, Record, WritingSystem
from workbench.projects.pages import number
from workbench.projects.revisions import EditConflict
from workbench.projects.roles import Permission
from workbench.writing.text import storable, typed

View = Callable[[ProjectRequest, int], HttpResponse]


class Order(msgspec.Struct):
    do: Literal[
        "look", "gloss", "propose", "describe", "before", "after", "split", "join", "delete", "take", "keep"
    ]
    line: int = 0
    version: int = 0
    index: int = 0
    words: list[Analysis] = []
    details: dict[str, str] = {}


def answers_a_script(view: View) -> View:
    """For those who curate. A refusal goes back as JSON, to be shown beside what was typed."""

    @wraps(view)
    @require_POST
    def guarded(request: ProjectRequest, pk: int) -> HttpResponse:
        request.person.require(Permission.CURATE)
        try:
            return view(request, pk)
        except Exception as error:
            if not (sentence := explain(error)):
                raise
            return JsonResponse({"error": sentence}, status=400)

    return guarded


@answers_a_script
def act(request: ProjectRequest, pk: int) -> HttpResponse:
    """Do it, and answer with the page's lines as they now stand, since a correction changes suggestions."""
    document = reach.text(Gate(request.person, Purpose.SHOW), pk)
    order = _order(request)
    answer: dict[str, Any] = {}
    try:
        if order.do != "look":
            answer["line"] = _perform(order, document, request.person).pk
    except EditConflict as conflict:
        answer["error"] = str(conflict)
    answer["sheet"] = render_to_string("interlinear/sheet.html", sheet.sheet(request, document), request)
    return JsonResponse(answer, status=409 if "error" in answer else 200)


def _order(request: ProjectRequest) -> Order:
    try:
        return msgspec.json.decode(request.body, type=Order)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise Refusal("The editor sent something that cannot be read: open the text again.") from error


def _line(order: Order, document: Document, by: Person) -> Line:
    return get_object_or_404(reach.lines(Gate(by, Purpose.SHOW, with_deleted=True), document), pk=order.line)


def _perform(order: Order, document: Document, by: Person) -> Line:
    if order.do in ("before", "after"):
        beside = _line(order, document, by) if order.line else None
        return editing.add(document, _details(order), beside=beside, before=order.do == "before", by=by)
    line, version = _line(order, document, by), order.version
    match order.do:
        case "describe":
            return editing.describe(line, _details(order), version=version, by=by)
        case "split":
            return editing.split(line, order.index, version=version, by=by)
        case "join":
            return editing.join(line, version=version, by=by)
        case "delete":
            return editing.delete(line, version=version, by=by)
        case "take" | "keep":
            return editing.settle(line, take=order.do == "take", version=version, by=by)
    return glossing.confirm(line, order.words, version=version, by=by)


def _details(order: Order) -> dict[str, Any]:
    readers: dict[str, Callable[[str], Any]] = {"text": typed, "speaker": typed, "note": storable}
    readers |= dict.fromkeys(("start", "end"), lambda text: times.read(typed(text)))
    readers |= {editing.TRANSLATION + system.tag: typed for system in WritingSystem.objects.all()}
    return {name: readers[name](text) for name, text in order.details.items() if name in readers}


@answers_a_script
def preview(request: ProjectRequest, pk: int) -> HttpResponse:
    """The menus of a word's morphemes as typed and, if asked, glosses for them. Nothing is stored."""
    document = reach.text(Gate(request.person, Purpose.SHOW), pk)
    order = _order(request)
    line, analysis = _line(order, document, request.person), next(iter(order.words), Analysis(0))
    words = editing.seen_words(line, order.version).copy()
    word = words[analysis.index] = glossing.word_of(words, analysis)
    if order.do == "propose":
        glosser, _ = sheet.glosser_or_job(request.person, document)
        for found in choices.suggestions(line, words, glosser, 1)[analysis.index]:
            if found.word.segments.casefold() == word.segments.casefold():
                analysis.glosses = choices.morph_glosses(found.word)
                word = glossing.word_of(words, analysis)
    senses = Senses(request.person, reach.pair(document), word.morphs)
    menus = [senses.menu(morph, analysis.links.get(index)) for index, morph in enumerate(word.morphs)]
    html = render_to_string("interlinear/senses.html", {"menus": menus, "text": document}, request)
    return JsonResponse({"menus": html, "glosses": analysis.glosses})


def history_page(request: ProjectRequest, pk: int) -> HttpResponse:
    request.person.require(Permission.CURATE)
    line = get_object_or_404(
        Gate(request.person, Purpose.SHOW, with_deleted=True).filter(Line.objects.all()), pk=pk
    )
    document = reach.text(Gate(request.person, Purpose.SHOW), line.document_id)
    if request.method == "POST":
        editing.restore(line, number(request.POST.get("version")), by=request.person)
        messages.success(request, "The sentence is restored.")
        return redirect(f"{reverse('text', args=[document.pk])}?line={line.pk}")
    page = Paginator(range(line.version, 0, -1), sheet.A_PAGE).get_page(request.GET.get("page"))
    versions = [
        (version, sheet.compared(version.phrase, version.earlier, document))
        for version in history.versions(line, list(page))
    ]
    context = {"text": document, "line": line, "versions": versions, "page": page}
    return render(request, "interlinear/history.html", context)


def deleted(request: ProjectRequest, pk: int) -> HttpResponse:
    request.person.require(Permission.CURATE)
    document = reach.text(Gate(request.person, Purpose.SHOW), pk)
    lines = reach.lines(Gate(request.person, Purpose.SHOW, with_deleted=True), document)
    gone = (
        lines.filter(status=Record.Status.DELETED)
        .select_related("change__by")
        .order_by("-change", "position")
    )
    page = Paginator(gone, sheet.A_PAGE).get_page(request.GET.get("page"))
    return render(request, "interlinear/deleted.html", {"text": document, "page": page})
