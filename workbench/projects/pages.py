"""The one way that a form reaches an operation."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.datastructures import MultiValueDict

from workbench.errors import explain
from workbench.writing.text import normalise


class OperationForm(forms.Form):
    """Collects an operation's arguments. The operation checks them, and its refusal is shown on the form."""

    title = ""
    intro = ""
    button = "Save"
    done = "Saved."
    page = "form.html"
    do_not_call_in_templates = True  # So that a list can show the class's title on its button.

    def __init__(self, request: Any, instance: Any = None, **kwargs: Any) -> None:
        data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        if data is not None:  # Before lengths are checked, since NFC makes some text longer.
            data = MultiValueDict(
                {name: [normalise(value) for value in values] for name, values in data.lists()}
            )
        super().__init__(data, files, label_suffix="", **kwargs)
        self.request, self.instance = request, instance
        self.prepare()

    def prepare(self) -> None:
        """Fill in the choices and first values, which are the present project's."""

    def perform(self) -> str | None:
        """Call the operation, and return where to go next if not to the usual place."""
        raise TypeError(f"{type(self).__name__} names no operation.")


def form_page(request: HttpRequest, form: OperationForm, then: str = "", **context: Any) -> HttpResponse:
    if form.is_valid():
        try:
            destination = form.perform() or then or request.path
        except Exception as error:
            if not (sentence := explain(error)):
                raise
            form.add_error(None, sentence)
        else:
            if form.done:
                messages.success(request, form.done)
            return redirect(destination)
    return render(request, form.page, {"form": form, **context}, status=400 if form.errors else 200)


def number(text: str | None) -> int:
    """A row's id as a request gave it; 0, which no row has, if it is not one."""
    return int(text) if text and text.isdecimal() and len(text) < 19 else 0
