"""Connecting a project to its number, and keeping the number's secrets."""

import re

from cryptography.fernet import Fernet, InvalidToken
from django.db import transaction
from django.utils.crypto import get_random_string
from django_scopes import scopes_disabled

from collection.whatsapp import graph
from collection.whatsapp.models import Line, Message
from workbench.errors import Refusal
from workbench.projects import audit, sealing
from workbench.projects.models import Person
from workbench.projects.roles import Permission

MOST_A_MONTH = 10_000_000
NUMBER_ID = re.compile(r"[0-9]{1,30}")
SECRET = re.compile(r"[!-~]{1,2000}")


def _cipher() -> Fernet:
    """Its key is not in the database, so a copy of the database alone cannot send or forge messages."""
    return sealing.cipher("whatsapp line")


def _sealed(secret: str, name: str) -> str:
    if not SECRET.fullmatch(secret):
        raise Refusal(f"That is no {name}: copy it from Meta again, whole and with no spaces.")
    return _cipher().encrypt(secret.encode()).decode()


def secrets(line: Line) -> tuple[str, str]:
    """The access token and the app secret."""
    cipher = _cipher()
    try:
        return cipher.decrypt(line.token).decode(), cipher.decrypt(line.app_secret).decode()
    except InvalidToken:
        raise Refusal(
            "The server's SECRET_KEY has changed: an owner must enter the access token and app secret again."
        ) from None


def trouble(line: Line) -> str:
    """Why nothing is being sent, if so."""
    try:
        secrets(line)
    except Refusal as refusal:
        return str(refusal)
    return line.trouble


def _check_cap(monthly_cap: int) -> None:
    if not 0 <= monthly_cap <= MOST_A_MONTH:
        raise Refusal(f"The monthly cap is from 0 to {MOST_A_MONTH:,} messages.")


def connect(*, number_id: str, token: str, app_secret: str, monthly_cap: int, by: Person) -> Line:
    """Test the credentials, then keep them in place of any others. The verify token stays as Meta has it."""
    by.require(Permission.GOVERN)
    _check_cap(monthly_cap)
    if not NUMBER_ID.fullmatch(number_id):
        raise Refusal("The phone number ID is digits alone: copy it from API Setup. It is not the number.")
    values = {
        "number_id": number_id,
        "token": _sealed(token, "access token"),
        "app_secret": _sealed(app_secret, "app secret"),
        "monthly_cap": monthly_cap,
        "trouble": "",
    }
    values["number"] = re.sub(r"[^0-9]", "", graph.check(number_id, token))
    with scopes_disabled():
        taken = Line.objects.filter(number_id=number_id).exclude(project=by.project_id).exists()
    if taken:
        raise Refusal("Another project here has this number: disconnect it there, or use another.")
    with transaction.atomic():
        line, _ = Line.objects.update_or_create(
            defaults=values, create_defaults=values | {"verify_token": get_random_string(40)}
        )
        audit.record(by, "connected", line, monthly_cap=monthly_cap)
    return line


def renew(line: Line, *, token: str, app_secret: str = "", by: Person) -> Line:
    """Replace the token, and the app secret if one is given."""
    by.require(Permission.GOVERN)
    app_secret = app_secret or secrets(line)[1]
    return connect(
        number_id=line.number_id, token=token, app_secret=app_secret, monthly_cap=line.monthly_cap, by=by
    )


@transaction.atomic
def set_cap(line: Line, monthly_cap: int, *, by: Person) -> None:
    by.require(Permission.COORDINATE)
    _check_cap(monthly_cap)
    line.monthly_cap = monthly_cap
    line.save(update_fields=["monthly_cap"])
    audit.record(by, "capped", line, monthly_cap=monthly_cap)


@transaction.atomic
def disconnect(line: Line, *, by: Person) -> None:
    """Forget the secrets, and what was still to send. People, their work and their pay stay."""
    by.require(Permission.GOVERN)
    audit.record(by, "disconnected", line)
    Message.objects.filter(status=Message.Status.QUEUED).update(status=Message.Status.DROPPED)
    line.delete()
