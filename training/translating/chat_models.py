"""Adding, changing and removing the project's language models, and keeping their keys."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

from cryptography.fernet import InvalidToken
from django.db import transaction

from collection.pay import money
from training.prompting import addresses
from training.spec import bases
from training.translating.models import Batch, ChatModel
from workbench.errors import Refusal
from workbench.jobs.models import Job
from workbench.projects import audit, sealing
from workbench.projects.gate import Gate, granted
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import Forbidden, Permission
from workbench.projects.scoping import lock
from workbench.writing.text import typed

EMBEDDED = "embedded"
"""The name that asks for no language model: the trained translator, or else word by word."""
KEY = re.compile(r"[!-~]{1,2000}")
LEAST_PROMPT, LEAST_REPLY, MOST_CONTEXT = 256, 16, 10_000_000
MOST_TOKENS = 10**15


@dataclass
class Terms:
    name: str
    model: str
    address: str = ""
    inside: bool = False
    context: int = 4096
    reply: int | None = None
    is_default: bool = False
    currency: str = "USD"
    prompt_price: int = 0
    reply_price: int = 0
    cap: int | None = None
    token_cap: int | None = None


def named(name: str) -> ChatModel | None:
    """With no name, the default, if there is one."""
    if not name or name == EMBEDDED:
        return None if name else ChatModel.objects.filter(is_default=True).first()
    if (found := ChatModel.objects.filter(name=typed(name)).first()) is None:
        names = ", ".join([*ChatModel.objects.values_list("name", flat=True), EMBEDDED])
        raise Refusal(f"The project has no model “{typed(name)[:60]}”: choose one of {names}.")
    return found


def usable(person: Person) -> list[ChatModel]:
    """Outside models are only for those who may use them."""
    every = list(ChatModel.objects.all())
    may_send = not all(row.inside for row in every) and Gate(person, Purpose.OUTSIDE_MODEL).is_open
    return [row for row in every if row.inside or may_send]


def choice(row: ChatModel) -> tuple[str, str]:
    return row.name, row.name + ("" if row.inside else " (outside the project)")


def offered(person: Person) -> list[tuple[str, str]]:
    return [choice(row) for row in usable(person)]


def save(row: ChatModel, terms: Terms, *, key: str | None = None, by: Person) -> ChatModel:
    """With `key` None, the row keeps its key for as long as it keeps its address."""
    by.require(Permission.GOVERN)
    _check(terms)
    if terms.address:
        terms.address = addresses.clean(terms.address)
    else:
        terms.inside = True
        if (row.address, row.model) != ("", terms.model):
            terms.model = _local(terms.model, by)
    if key and not (terms.address and KEY.fullmatch(key)):
        raise Refusal("A key is for a server, and has no spaces: copy it again, or leave it out.")
    with transaction.atomic():
        lock("chat models")
        if row.pk:
            row = ChatModel.objects.select_for_update().get(pk=row.pk)
        others = ChatModel.objects.exclude(pk=row.pk)
        if others.filter(name=terms.name).exists():
            raise Refusal(f"The project already has a model called “{terms.name}”: choose another name.")
        if row.spent and row.currency != terms.currency:
            raise Refusal(f"Its spending is counted in {row.currency}: add it again for another currency.")
        if terms.inside and terms.address and (row.inside, row.address) != (True, terms.address):
            _require_say(by)
        if key is not None or terms.address != row.address:
            row.key = sealing.cipher(_use(terms.address)).encrypt(key.encode()) if key else b""
        if terms.is_default:
            others.update(is_default=False)
        for name, value in asdict(terms).items():
            setattr(row, name, value)
        row.save()
        limits = {"cap": row.cap, "token_cap": row.token_cap}
        audit.record(by, "set up", row, runs="inside" if row.inside else "outside", **limits)
    return row


@transaction.atomic
def remove(row: ChatModel, *, by: Person) -> None:
    """Its key and cached answers go, and files that it was translating stop."""
    by.require(Permission.GOVERN)
    audit.record(by, "removed", row)
    working = Job.objects.filter(pk__in=Batch.objects.filter(chat_model=row).values("job"))
    working.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]).update(status=Job.Status.CANCELLED)
    row.delete()


def key_of(row: ChatModel) -> str:
    try:
        return sealing.cipher(_use(row.address)).decrypt(bytes(row.key)).decode() if row.key else ""
    except InvalidToken:
        raise Refusal(
            f"The server's SECRET_KEY has changed: an owner must enter the key of “{row}” again."
        ) from None


def _require_say(by: Person) -> None:
    """Otherwise one owner could get round the others by calling any server the project's own."""
    if by.project.approvals_needed > 1 and not granted(by, Purpose.OUTSIDE_MODEL):
        raise Forbidden(
            f"Calling a server the project's own needs {by.project.approvals_needed} owners to approve "
            f"“{Purpose.OUTSIDE_MODEL.label}” for you on the Grants page. They can revoke it afterwards."
        )


def _use(address: str) -> str:
    return f"model key {address}"


def _check(terms: Terms) -> None:
    terms.name, terms.model, terms.currency = (
        typed(terms.name),
        typed(terms.model),
        money.currency(terms.currency),
    )
    if not 0 < len(terms.name) <= 60 or terms.name == EMBEDDED:
        raise Refusal(f"Give it a name of 1 to 60 characters, other than “{EMBEDDED}”.")
    if not 0 < len(terms.model) <= 300:
        raise Refusal("Name the model as its server or its publisher does, in up to 300 characters.")
    reply = LEAST_REPLY if terms.reply is None else terms.reply
    if not (reply >= LEAST_REPLY and reply + LEAST_PROMPT <= terms.context <= MOST_CONTEXT):
        raise Refusal(
            f"A reply needs {LEAST_REPLY} tokens or more, and the context {LEAST_PROMPT} more than "
            f"the reply, up to {MOST_CONTEXT:,}."
        )
    if not 0 <= (terms.token_cap or 0) <= MOST_TOKENS:
        raise Refusal(f"The cap on tokens is from 0 to {MOST_TOKENS:,}.")
    if terms.cap is not None and not (terms.prompt_price or terms.reply_price):
        raise Refusal("A cap on spending needs the prices: give them, or cap the tokens instead.")


def _local(model: str, by: Person) -> str:
    if bases.is_folder(model):
        if not by.runs_server:
            raise Forbidden("Only whoever runs the server can use a folder on it: name a published model.")
        model = str(Path(model).resolve())
    return model
