"""Writing a note, and going back to what it was."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lexicon.formats.grammars.book import MAX_BODY, MAX_TITLE
from lexicon.grammar import abbreviations, editing, finding, history, rendering
from lexicon.grammar.models import Note
from lexicon.grammar.pages.reading import spoken
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Dialect, Purpose, WritingSystem
from workbench.projects.pages import OperationForm, form_page, number
from workbench.projects.roles import Permission
from workbench.writing.text import storable, typed

TERMS = ("glosses", "morphemes")


class NoteForm(OperationForm):
    page = "grammar/edit.html"

    heading = forms.CharField(label="Title", max_length=MAX_TITLE, widget=forms.TextInput({"dir": "auto"}))
    body = forms.CharField(label="Text", required=False, widget=forms.Textarea({"rows": 18, "dir": "auto"}))
    glosses = forms.CharField(label="Glosses that it explains", required=False, help_text="Such as: ERG PL")
    morphemes = forms.CharField(
        label="Morphemes that it explains", required=False, help_text="Such as: -ii na-"
    )
    visibility = forms.ChoiceField(label="Who sees it")
    writing_system_id = forms.TypedChoiceField(label="Writing system of its examples", coerce=int)
    dialect_id = forms.TypedChoiceField(label="Dialect", coerce=int, required=False, empty_value=None)
    status = forms.ChoiceField(choices=Note.Status.choices[:2])
    version = forms.IntegerField(min_value=1, widget=forms.HiddenInput)

    after: Note | None = None
    clash: list[history.Difference] = []

    def prepare(self) -> None:
        note = self.instance or Note(glosses=typed(self.request.GET.get("gloss", "")).split())
        systems = WritingSystem.objects.filter(own=True) | WritingSystem.objects.filter(
            pk=note.writing_system_id
        )
        choices: dict[str, list[tuple[Any, Any]]] = {
            "visibility": [(level.value, level.label) for level in editing.visibilities(note)],
            "writing_system_id": list(systems.values_list("pk", "name")),
            "dialect_id": [("", "Any"), *Dialect.objects.values_list("pk", "name")],
        }
        self.initial = _as_typed(history.state(note), note.version)
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]
            if len(offered) == 1:
                self.fields[name].widget, self.initial[name] = forms.HiddenInput(), offered[0][0]

    def perform(self) -> str:
        values, by = self.cleaned_data, self.request.person
        values |= {
            "title": values["heading"],
            **{name: values[name].replace(",", " ").split() for name in TERMS},
        }
        if self.instance is None:
            return editing.add(values, after=self.after, by=by).get_absolute_url()
        try:
            return editing.save(self.instance, values, version=values["version"], by=by).get_absolute_url()
        except editing.Clash as clash:
            self.clash = history.between(clash.seen, history.state(clash.present))
            self.data = _as_typed(dict(clash.values), clash.present.version)
            raise

    def preview(self) -> str:
        return _preview(self.request, self["body"].value() or "", self["writing_system_id"].value())


def _as_typed(values: dict[str, Any], version: int) -> dict[str, Any]:
    return values | {
        "heading": values["title"],
        "version": version,
        **{n: " ".join(values[n]) for n in TERMS},
    }


def _gate(request: ProjectRequest, *, with_deleted: bool = False) -> Gate:
    request.person.require(Permission.CURATE)
    return Gate(request.person, Purpose.SHOW, with_deleted=with_deleted)


def _note(request: ProjectRequest, pk: int) -> Note:
    return get_object_or_404(_gate(request, with_deleted=True).filter(Note.objects.all()), pk=pk)


def _preview(request: ProjectRequest, body: str, system: object) -> str:
    gate, chosen = _gate(request), WritingSystem.objects.filter(pk=number(str(system))).first()
    tag = chosen.tag if chosen else request.person.project.language
    return rendering.render(storable(body)[:MAX_BODY], gate, tag=tag, meanings=abbreviations.meanings(gate))


def new(request: ProjectRequest) -> HttpResponse:
    after = _gate(request).filter(Note.objects.filter(pk=number(request.GET.get("after")))).first()
    form = NoteForm(request)
    form.after = after
    return form_page(request, form)


def edit(request: ProjectRequest, pk: int) -> HttpResponse:
    note = _note(request, pk)
    if note.status == Note.Status.DELETED and request.method != "POST":
        return redirect("note-history", pk)
    return form_page(request, NoteForm(request, note), note=note, **spoken(note, _gate(request)))


@require_POST
def preview(request: ProjectRequest) -> HttpResponse:
    return HttpResponse(
        _preview(request, request.POST.get("body", ""), request.POST.get("writing_system_id"))
    )


def sentences(request: ProjectRequest) -> HttpResponse:
    gate, query = _gate(request), typed(request.GET.get("quoted", ""))[:300]
    meanings = abbreviations.meanings(gate)
    found = [(line, rendering.quotation(line, meanings)) for line in finding.sentences(gate, query)]
    return render(request, "grammar/sentences.html", {"found": found, "query": query})


@require_POST
def delete(request: ProjectRequest, pk: int) -> HttpResponse:
    editing.delete(_note(request, pk), version=number(request.POST.get("version")), by=request.person)
    return redirect("note-history", pk)


@require_POST
def settle(request: ProjectRequest, pk: int) -> HttpResponse:
    version = number(request.POST.get("version"))
    editing.settle(_note(request, pk), take="take" in request.POST, version=version, by=request.person)
    return redirect("note", pk)


def past(request: ProjectRequest, pk: int) -> HttpResponse:
    note = _note(request, pk)
    if request.method == "POST":
        editing.restore(note, number(request.POST.get("version")), by=request.person)
        messages.success(request, "Restored.")
        return redirect(note)
    latest = min(number(request.GET.get("from")) or note.version, note.version)
    context = {
        "note": note,
        "versions": history.versions(note, latest),
        "earlier": max(latest - history.PAGE, 0),
    }
    return render(request, "grammar/history.html", context)
