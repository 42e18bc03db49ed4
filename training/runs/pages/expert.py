"""A form field for each of `Options`, made from its schema. An empty one leaves the choice to the engine."""

from collections.abc import Container, Iterable
from typing import Any

from django import forms

from training.runs import options
from training.spec.events import Choice
from training.spec.options import Options
from workbench.errors import Refusal

NAMES = tuple(Options.model_fields)
NONE = "none"


def field(name: str) -> forms.Field:
    """Limits are left to the server, since a browser cannot point at a wrong field that is folded away."""
    schema, help_text = options.schema_of(name), Options.model_fields[name].description
    common: dict[str, Any] = {"label": label(name), "required": False, "help_text": help_text}
    if values := ["true", "false"] if schema["type"] == "boolean" else schema.get("enum"):
        return forms.ChoiceField(choices=[("", "Automatic"), *zip(values, values, strict=True)], **common)
    if values := schema.get("items", {}).get("enum"):
        values = values if schema.get("minItems") else [*values, NONE]
        return forms.MultipleChoiceField(
            choices=list(zip(values, values, strict=True)), widget=forms.CheckboxSelectMultiple, **common
        )
    is_list = schema["type"] == "array"
    common["help_text"] += f" {options.values_of(name).capitalize()}{', with commas between' * is_list}."
    attributes = {} if is_list else {"class": "short", "inputmode": "decimal"}
    return forms.CharField(widget=forms.TextInput({"placeholder": "Automatic", **attributes}), **common)


def label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def explained(choices: Iterable[Choice], given: Container[str]) -> list[tuple[str, Choice, bool]]:
    """Each choice with its label, and whether an expert overrode it."""
    return [(label(choice.name), choice, choice.name in given) for choice in choices]


def typed(name: str, value: object) -> str | list[str]:
    """The reverse of `value`."""
    if not isinstance(value, list):
        return str(value).lower()
    items = value or [NONE]
    return items if isinstance(field(name), forms.MultipleChoiceField) else ", ".join(items)


def value(name: str, given: str | list[str], recipe: str) -> object:
    """What a field that is not empty says, as `Run.options` keeps it."""
    if isinstance(given, list):
        if NONE in given and len(given) > 1:
            raise forms.ValidationError(f"Tick “{NONE}” alone, or not at all.")
        given = ",".join(given)
    try:
        return options.checked(options.parsed([f"{name}={given}"]), recipe)[name]
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from refusal
