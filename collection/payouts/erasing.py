"""An erased person's details go once no money is left to reach them."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django_scopes import scopes_disabled

from collection.pay import ledger, money
from collection.pay.models import Account
from collection.payouts.models import Details, Method, Payout, Upload
from collection.tasks import earning
from workbench.projects.models import Person
from workbench.projects.scoping import within

UPLOADS_KEPT = timedelta(days=7)


def finished() -> QuerySet[Person]:
    """Erased people with no open payout, no work that may yet be paid, and too little owed to hand over."""
    erased = Person.objects.exclude(erased_at=None)
    coins: dict[str, int] = {}
    for method in Method.objects.filter(offered=True):
        coins[method.currency] = min(method.coin, coins.get(method.currency, method.coin))
    chosen = {
        (row.person_id, row.method.currency): row.method.coin
        for row in Details.objects.filter(person__in=erased).select_related("method")
    }
    accounts = Account.objects.filter(
        person__in=erased, kind__in=[ledger.OWED, ledger.SENDING], balance__gt=0
    )
    waiting = [
        person
        for person, kind, code, balance in accounts.values_list("person", "kind", "currency", "balance")
        if kind == ledger.SENDING or balance >= chosen.get((person, code), coins.get(code, money.coin(code)))
    ]
    working = earning.pending().filter(assignment__payee__in=erased).values("assignment__payee")
    return erased.exclude(pk__in=waiting).exclude(pk__in=working)


@transaction.atomic
def sweep() -> None:
    if not Person.objects.exclude(erased_at=None).exists():
        return
    ledger.hold()
    people = list(finished().values_list("pk", flat=True))
    Details.objects.filter(person__in=people).delete()
    named = Payout.objects.filter(~Q(destination={}) | ~Q(reason=""), person__in=people)
    Upload.objects.filter(batch__in=named.values("batch")).delete()
    named.update(destination={}, reason="")


def erase(person: Person, sources: Collection[int]) -> None:
    sweep()


def keep_up() -> None:
    """A debt can also end by a correction or a rejection, of which this app hears nothing."""
    with scopes_disabled():
        Upload.objects.filter(at__lt=Now() - UPLOADS_KEPT).delete()
        projects = set(Method.objects.values_list("project", flat=True))
    for project in projects:
        with within(project):
            sweep()
