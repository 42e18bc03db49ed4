from dataclasses import fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from collection.pay.fields import AmountField, CurrencyField, amount
from training.translating import chat_models, testing
from training.translating.chat_models import Terms
from training.translating.models import ChatModel
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.pages import OperationForm, form_page
from workbench.projects.roles import Permission


class ModelForm(OperationForm):
    title = "Add a model"
    page = "translating/model.html"

    name = forms.CharField(max_length=60, help_text="What the project calls it.")
    address = forms.CharField(
        required=False,
        help_text="Of an OpenAI-compatible server, such as http://localhost:11434/v1 for Ollama. "
        "Leave it empty for a transformers chat model that Kusanya runs itself.",
    )
    model = forms.CharField(max_length=300, help_text="Its name on that server, or on Hugging Face.")
    key = forms.CharField(
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="If the server needs one. It is never shown again, nor sent to another address.",
    )
    forget_key = forms.BooleanField(label="Forget the key that it has", required=False)
    inside = forms.BooleanField(
        label="This server runs on the project’s own machines",
        required=False,
        help_text="Otherwise it is an outside model: it needs a grant, and reads only the work of people who "
        "agreed to that. A local proxy for a hosted model is outside.",
    )
    is_default = forms.BooleanField(label="Use it unless another is chosen", required=False)
    context = forms.IntegerField(
        help_text="The tokens that the server allows a prompt and its reply together."
    )
    reply = forms.IntegerField(
        label="Longest reply",
        required=False,
        help_text="In tokens. Leave it empty unless the model reasons at length before it answers.",
    )
    currency = CurrencyField()
    prompt_price = AmountField(label="Price of a million tokens sent", required=False)
    reply_price = AmountField(label="Price of a million tokens received", required=False)
    cap = AmountField(label="Spending cap", required=False, help_text="In all, until you raise it.")
    token_cap = forms.IntegerField(label="Cap on tokens", required=False)

    def prepare(self) -> None:
        first = self.instance or Terms("", "", is_default=not ChatModel.objects.exists())
        self.initial = {field.name: getattr(first, field.name) for field in fields(Terms)}
        self.initial["inside"] = first.inside and bool(first.address)
        self.title = first.name or self.title
        if not (self.instance and self.instance.key):
            del self.fields["forget_key"]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        for name in ("prompt_price", "reply_price", "cap") if "currency" in given else ():
            unset = name == "cap" and not given.get(name)
            given[name] = None if unset else amount(self, name, given["currency"])
        return given

    def perform(self) -> None:
        given, row = self.cleaned_data, self.instance or ChatModel()
        key = given["key"] or ("" if given.get("forget_key") else None)
        terms = Terms(**{field.name: given[field.name] for field in fields(Terms)})
        moved = bool(row.address and terms.address) and "address" in self.changed_data
        unsaid = moved and row.inside and terms.inside  # The tick was for the old address.
        terms.inside &= not unsaid
        saved = chat_models.save(row, terms, key=key, by=self.request.person)
        if unsaid:
            self.done += " At its new address it is an outside model, until you say again that it is not."
        if row.key and not saved.key and key is None:
            self.done += " Its key was forgotten, since its address changed: enter one if it needs one."


def _rows(request: ProjectRequest) -> Any:
    request.person.require(Permission.GOVERN)
    return ChatModel.objects.all()


def listing(request: ProjectRequest) -> HttpResponse:
    rows = _rows(request)
    barred = any(not row.inside for row in rows) and not Gate(request.person, Purpose.OUTSIDE_MODEL).is_open
    return render(request, "translating/models.html", {"rows": rows, "barred": barred})


def edit(request: ProjectRequest, pk: int | None = None) -> HttpResponse:
    rows = _rows(request)
    row = None if pk is None else get_object_or_404(rows, pk=pk)
    return form_page(request, ModelForm(request, row), reverse("chat-models"))


@require_POST
def test(request: ProjectRequest, pk: int) -> HttpResponse:
    job = testing.ask(
        get_object_or_404(_rows(request), pk=pk), by=request.person, back=reverse("chat-models")
    )
    return redirect("work", job.pk)


@require_POST
def remove(request: ProjectRequest, pk: int) -> HttpResponse:
    chat_models.remove(row := get_object_or_404(_rows(request), pk=pk), by=request.person)
    messages.success(request, f"{row} was removed.")
    return redirect("chat-models")
