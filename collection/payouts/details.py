"""Where each person's money goes. Only those who pay see all of it."""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from msgspec import Struct

from collection.pay import ledger, policies
from collection.payouts import accounts, erasing, methods
from collection.payouts.models import Details, Method
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Permission
from workbench.writing.text import typed

CHANGED = "changed payout details"
LONGEST = 100


class Field(Struct, frozen=True):
    name: str
    label: str
    type: str = "text"
    """That of an HTML input."""
    required: bool = True


class Choice(Struct, frozen=True):
    id: int
    name: str
    kind: str
    currency: str
    fields: list[Field]


class Shown(Struct, frozen=True):
    method: int
    name: str
    """The method's."""
    account: str
    values: dict[str, str]
    """Empty where the account is masked."""
    changed_at: datetime


HOLDER = Field("name", phrase("Name on the account"))
ASKED: dict[str, list[Field]] = {
    Method.Kind.CASH: [],
    Method.Kind.MOBILE: [
        Field("account", phrase("Phone number"), "tel"),
        Field("name", phrase("Name on the account, if it is not yours"), required=False),
    ],
    Method.Kind.BANK: [Field("account", phrase("Account number")), HOLDER],
    Method.Kind.PAYPAL: [Field("account", phrase("E-mail address at PayPal"), "email")],
}
IF_IN_FILE = [Field("bank", phrase("Bank")), Field("branch", phrase("Branch"))]


def fields(method: Method) -> list[Field]:
    held = {column.holds for column in methods.columns_of(method)}
    return ASKED[method.kind] + [field for field in IF_IN_FILE if field.name in held]


def choices() -> list[Choice]:
    offered = Method.objects.filter(offered=True).order_by("name")
    return [Choice(each.pk, each.name, each.kind, each.currency, fields(each)) for each in offered]


def of(person: Person, *, by: Person) -> Shown | None:
    if person != by:
        by.require(Permission.PAY)
    if (row := Details.objects.filter(person=person).select_related("method").first()) is None:
        return None
    account = row.values.get("account", "")
    if by.can(Permission.PAY):
        return Shown(row.method_id, row.method.name, account, row.values, row.changed_at)
    return Shown(row.method_id, row.method.name, accounts.masked(account), {}, row.changed_at)


@transaction.atomic
def save(person: Person, method: Method | int, values: Mapping[str, str], *, by: Person) -> None:
    """A payout that is already drafted keeps the details that it has."""
    if person != by:
        by.require(Permission.PAY)
    ledger.hold()
    chosen = Method.objects.filter(pk=method if isinstance(method, int) else method.pk, offered=True).first()
    if chosen is None or policies.current() is None:
        raise Refusal(phrase("This way of paying is not offered. Choose another."))
    if erasing.finished().filter(pk=person.pk).exists():
        raise Refusal("This person has been erased and is owed nothing, so no details are kept for them.")
    cleaned = _clean(chosen, values)
    if not Details.objects.filter(person=person, method=chosen, values=cleaned).exists():
        new = {"method": chosen, "values": cleaned, "changed_at": timezone.now()}
        Details.objects.update_or_create(person=person, defaults=new)
        audit.record(by, CHANGED, person, method=chosen.pk)


def _clean(method: Method, values: Mapping[str, str]) -> dict[str, str]:
    cleaned = {}
    for field in fields(method):
        text = " ".join(typed(values.get(field.name, "")).split())
        if len(text) > LONGEST:
            raise Refusal(phrase("Use up to {n} letters in each box."), n=LONGEST)
        if any(map(str.isalnum, text)):
            cleaned[field.name] = accounts.clean(text, method) if field.name == "account" else text
        elif field.required:
            raise Refusal(phrase("Fill in every box."))
    return cleaned
