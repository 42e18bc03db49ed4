"""Form fields for money."""

from typing import Any

from django import forms

from collection.pay import money
from workbench.errors import Refusal


class CurrencyField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        kwargs.setdefault("help_text", "Its three-letter code, such as KES, XOF or USD.")
        super().__init__(widget=forms.TextInput({"class": "short", "autocapitalize": "characters"}), **kwargs)

    def to_python(self, value: Any) -> str:
        try:
            return money.currency(text) if (text := super().to_python(value)) else ""
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class AmountField(forms.CharField):
    """Its first value is in millionths. Since the currency can be another field, `amount` reads it."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.TextInput({"class": "short", "inputmode": "decimal"}), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return money.plain(value) if isinstance(value, int) else value


def amount(form: forms.Form, name: str, currency: str, *, signed: bool = False) -> int:
    """For a form's `clean`. It is 0 if the field is empty, or if its fault is now shown beside it."""
    try:
        text = form.cleaned_data.get(name)
        return money.parse(text, currency, signed=signed) if text else 0
    except Refusal as refusal:
        form.add_error(name, str(refusal))
        return 0
