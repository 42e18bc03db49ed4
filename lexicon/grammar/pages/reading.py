"""A note's page."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from lexicon.corpus.models import Recording
from lexicon.grammar import abbreviations, history, links, quoting, rendering
from lexicon.grammar.models import Note
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.roles import Permission

MOST_LINKS = 40
MOST_PARTS = 50


def page(request: ProjectRequest, pk: int) -> HttpResponse:
    gate, curates = Gate(request.person, Purpose.SHOW), request.person.can(Permission.CURATE)
    note = get_object_or_404(
        gate.filter(Note.objects.select_related("writing_system", "dialect", "source")), pk=pk
    )
    meanings = abbreviations.meanings(gate)
    quoted = quoting.written_out(note.body, quoting.lines(gate, [note.body]))
    glosses, morphemes = links.found(f"{note.title}\n{quoted}")
    # Capitals in running text are also initials and names.
    glosses = [gloss for gloss in glosses if not meanings or abbreviations.explain(gloss, meanings)]
    context = {
        "note": note,
        "curates": curates,
        "text": rendering.render(note.body, gate, tag=note.writing_system.tag, meanings=meanings),
        "glosses": [
            (gloss, abbreviations.explain(gloss, meanings), gloss in note.glosses)
            for gloss in dict.fromkeys(note.glosses + glosses[:MOST_LINKS])
        ],
        "morphemes": [
            (form, form in note.morphemes) for form in dict.fromkeys(note.morphemes + morphemes[:MOST_LINKS])
        ],
        "clash": history.between(history.state(note), note.rival) if note.rival and curates else [],
        **spoken(note, gate),
        **(_around(note, gate.filter(Note.objects.filter(book=note.book))) if note.book else {}),
    }
    return render(request, "grammar/note.html", context)


def spoken(note: Note, gate: Gate) -> dict[str, Any]:
    return {
        "recordings": gate.filter(Recording.objects.filter(of=note.uuid)),
        "by_speaker": note.source.people.exists(),
    }


def _around(note: Note, book: QuerySet[Note]) -> dict[str, Any]:
    book = book.only("title", "depth")
    earlier = Q(position__lt=note.position) | Q(position=note.position, pk__lt=note.pk)
    before = book.filter(earlier).order_by("-position", "-pk")
    after = list(book.exclude(earlier | Q(pk=note.pk)).order_by("position", "pk")[:MOST_PARTS])
    end = next((at for at, other in enumerate(after) if other.depth <= note.depth), len(after))
    return {
        "parent": before.filter(depth__lt=note.depth).first(),
        "previous": before.first(),
        "next": after[0] if after else None,
        "parts": [other for other in after[:end] if other.depth == after[0].depth],
    }
