"""Setting up the ways that a project pays."""

from collections.abc import Sequence
from typing import NamedTuple

import phonenumbers
from django.db import models, transaction

from collection.pay import ledger, money
from collection.payouts import access
from collection.payouts.models import Details, Method
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.writing.text import typed

Kind = Method.Kind
MAX_COLUMNS, MAX_TEXT, MAX_NAME = 30, 140, 60
PAYPAL_CURRENCIES = (
    "AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF ILS JPY MXN MYR NOK NZD PHP PLN SEK SGD THB TWD USD"
)
PAYPAL_WHOLE = {"HUF", "JPY", "TWD"}


class Holds(models.TextChoices):
    ACCOUNT = "account", "Phone or account number"
    AMOUNT = "amount"
    CURRENCY = "currency"
    NAME = "name"
    REFERENCE = "reference"
    UUID = "uuid", "Reference as a UUID"
    BANK = "bank", "Bank's name or code"
    BRANCH = "branch", "Branch's name or code"
    ROW = "row", "Row number"
    FIXED = "fixed", "Fixed text"


class Column(NamedTuple):
    heading: str
    holds: str
    text: str = ""


def _plain(*columns: str) -> list[Column]:
    return [Column(holds.capitalize(), holds) for holds in columns]


USUAL: dict[str, list[Column]] = {
    Kind.CASH: [],
    Kind.MOBILE: [Column("Phone", "account"), *_plain("amount", "name", "reference")],
    Kind.BANK: _plain("name", "bank", "account", "amount", "currency", "reference"),
    Kind.PAYPAL: [
        *_plain("account", "amount", "currency", "reference"),
        Column("Note", "fixed"),
        Column("Wallet", "fixed", "PAYPAL"),
    ],
}


def columns_of(method: Method) -> list[Column]:
    return [Column(*column) for column in method.columns]


@transaction.atomic
def save(
    method: Method | None = None,
    *,
    name: str,
    kind: str,
    currency: str = "",
    whole: bool = False,
    country: str = "",
    format: str = Method.Format.COMMAS,
    phones: str = Method.Phones.PLUS,
    header: bool = True,
    decimal_comma: bool = False,
    columns: Sequence[Column] = (),
    offered: bool = True,
    by: Person,
) -> Method:
    """Add or change a method. It has the project's currency and its kind's usual columns unless given."""
    policy = access.require(by)
    ledger.hold()
    method = Method.objects.get(pk=method.pk) if method and method.pk else Method()
    kind, currency = Kind(kind).value, money.currency(currency or policy.currency)
    name, country = typed(name), country.strip().upper()
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal(f"Give the method a name of up to {MAX_NAME} characters.")
    if Method.objects.filter(name__iexact=name).exclude(pk=method.pk).exists():
        raise Refusal(f"There is already a method called {name}: choose another name.")
    if method.pk and (method.kind, method.currency) != (kind, currency) and in_use(method):
        raise Refusal("A method that is in use keeps its kind and currency: add another method.")
    if country and country not in phonenumbers.SUPPORTED_REGIONS:
        raise Refusal(f"“{country[:20]}” is not a country: give its two-letter code, such as KE or SN.")
    if kind == Kind.MOBILE and phones == Method.Phones.NATIONAL and not country:
        raise Refusal("Numbers written as they are dialled in a country need that country: choose it.")
    if kind == Kind.PAYPAL:
        if currency not in PAYPAL_CURRENCIES.split():
            raise Refusal(f"PayPal does not pay in {currency}: choose another kind of method for it.")
        whole, format, header = whole or currency in PAYPAL_WHOLE, Method.Format.COMMAS, False
    if kind in (Kind.CASH, Kind.PAYPAL) or not columns:
        columns = USUAL[kind]
    else:
        _check(columns)
    method.name, method.kind, method.currency, method.whole = name, kind, currency, whole
    method.format, method.phones = Method.Format(format).value, Method.Phones(phones).value
    method.country, method.header, method.decimal_comma = country, header, decimal_comma
    method.columns, method.offered = [list(column) for column in columns], offered
    method.save()
    audit.record(by, "set a payout method", method, kind=kind, columns=[str(c.holds) for c in columns])
    return method


def in_use(method: Method) -> bool:
    return method.batches.exists() or Details.objects.filter(method=method).exists()


def _check(columns: Sequence[Column]) -> None:
    if len(columns) > MAX_COLUMNS:
        raise Refusal(f"A file can have up to {MAX_COLUMNS} columns.")
    if not {Holds(column.holds) for column in columns} >= {Holds.ACCOUNT, Holds.AMOUNT}:
        raise Refusal("The file needs a column for the phone or account number, and one for the amount.")
    for number, column in enumerate(columns, start=1):
        if column.text and column.holds != Holds.FIXED:
            raise Refusal(f"Column {number} has a text that it would not hold: choose “Fixed text” for it.")
        for text in (column.heading, column.text):
            if len(text) > MAX_TEXT or not text.isprintable():
                raise Refusal(f"Column {number} takes one line of up to {MAX_TEXT} characters.")
            if text.lstrip().startswith(("=", "+", "-", "@")) and not text[1:].isdecimal():
                raise Refusal(f"A spreadsheet would run “{text}” as a formula: start it with a letter.")
