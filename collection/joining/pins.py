"""A person's PIN, which lets them in on another phone."""

import unicodedata

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX as DISABLED
from django.contrib.auth.hashers import check_password, make_password
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat

from collection.joining import guessing
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects.models import Identity, Person

SHORTEST, LONGEST = 4, 12


def _digits(pin: str) -> str:
    return "".join(str(unicodedata.decimal(sign, sign)) for sign in pin.strip())


def hashed(pin: str) -> str:
    """It is slow: call it before taking any lock."""
    if not (pin := _digits(pin)).isdecimal() or not SHORTEST <= len(pin) <= LONGEST:
        raise Refusal(phrase("A PIN has {least} to {most} digits."), least=SHORTEST, most=LONGEST)
    return make_password(pin)


def of(person: Person) -> QuerySet[Identity]:
    return Identity.objects.filter(person=person, kind=Identity.Kind.PIN)


def store(person: Person, secret: str) -> None:
    Identity.objects.update_or_create(person=person, kind=Identity.Kind.PIN, defaults={"key": secret})
    guessing.forgive(guessing.PIN, f"{person.pk} ")


def disable(person: Person) -> None:
    """Until a personal code sets another. Its hash stays, marked, so that it is not chosen again."""
    of(person).exclude(key__startswith=DISABLED).update(key=Concat(Value(DISABLED), "key"))


def require_fresh(person: Person, pin: str) -> None:
    """The PIN that a lost phone knows would let that phone in again."""
    old = of(person).filter(key__startswith=DISABLED).first()
    if old and check_password(_digits(pin), old.key.removeprefix(DISABLED)):
        raise Refusal(phrase("That was your old PIN. Choose a new one."))


def check(person: Person, pin: str, *, holder: str = "") -> str:
    """Refuse a wrong PIN, and return the stored hash.

    A phone that holds a key has a count of its own, so a stranger's guesses cannot hold it up.
    """
    who = f"{person.pk} {holder}"
    with guessing.guess(guessing.PIN, who):
        stored = of(person).values_list("key", flat=True).first()
        if not stored or not check_password(_digits(pin), stored):
            raise wrong(named=not holder)
    guessing.forgive(guessing.PIN, who)
    return stored


def require_unchanged(person: Person, stored: str) -> None:
    """Under the lock on people: their access may have been ended while the PIN was being checked."""
    if not of(person).filter(key=stored).exists():
        raise wrong(named=False)


def wrong(*, named: bool) -> guessing.Wrong:
    if named:
        return guessing.Wrong(phrase("The name or PIN is wrong. Try again, or ask for a code of your own."))
    return guessing.Wrong(phrase("The PIN is wrong. Try again, or ask for a code of your own."))
