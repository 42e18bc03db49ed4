"""Short ways to owe people money and send it."""

from uuid import uuid4

from collection.pay import ledger, money, policies
from collection.payouts import batches, details, methods, results
from lexicon.formats.dictionaries import File
from workbench.projects import bulk
from workbench.projects.models import Person


def method(bench, kind="mobile", currency="KES", **options):
    if not policies.current():
        policies.adopt(currency, by=bench.owner)
    options = {"name": f"{kind} {currency}", "country": "KE", **options}
    return methods.save(kind=kind, currency=currency, by=bench.owner, **options)


def owe(people, amount, currency="KES"):
    amount = money.parse(amount, currency, signed=True) if isinstance(amount, str) else amount
    sides = (ledger.COST, ledger.OWED)
    ledger.post([ledger.Move(uuid4().hex, "bonus", each.pk, currency, amount, *sides) for each in people])


def payee(bench, way, amount, account=None, **values):
    person = bench.person(consent=None)
    owe([person], amount, way.currency)
    if account:
        details.save(person, way, {"account": account, **values}, by=person)
    return person


def crowd(way, size, amount):
    people = [Person(name=f"Payee {n}", roles=["contributor"]) for n in range(size)]
    bulk.insert(people)
    owe(people, amount, way.currency)
    account = "p{}@example.org" if way.kind == "paypal" else "+254712{:06}"
    now = details.timezone.now()
    rows = [
        details.Details(person=person, method=way, values={"account": account.format(n)}, changed_at=now)
        for n, person in enumerate(people)
    ]
    bulk.insert(rows)
    return people


def send(bench, way, **options):
    batch = batches.draft(way, by=bench.owner, **options)
    batches.approve(batch, by=bench.owner)
    return batch, batches.export(batch, by=bench.owner)


def balance(person, currency="KES"):
    """Owed, sending and paid."""
    return tuple(map(money.exact, ledger.balances(person)[currency]))


def result(*lines, name="result.csv"):
    return File("\n".join(lines).encode(), name)


def all_paid(batch):
    rows = (f"{each.reference},{money.plain(each.amount)},Completed" for each in batch.payouts.all())
    return result("Reference,Amount,Status", *rows)


def settle(payout, outcome, **options):
    results.settle(payout.batch, [payout.pk], outcome, **options)
    payout.refresh_from_db()
