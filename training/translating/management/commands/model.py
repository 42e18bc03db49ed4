import sys
from argparse import ArgumentParser
from dataclasses import fields
from getpass import getpass
from typing import Any

from collection.pay import money
from training.translating import chat_models
from training.translating.chat_models import Terms
from training.translating.models import ChatModel
from workbench.errors import Refusal
from workbench.jobs import running
from workbench.projects.commands import ProjectCommand
from workbench.projects.models import Person

AMOUNTS = ("prompt_price", "reply_price", "cap")
NONE = "none"


class Command(ProjectCommand):
    help = "List, add, change, test or remove the language models that a project translates with."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("action", choices=["list", "add", "change", "test", "remove"])
        super().add_arguments(parser)
        add("name", metavar="NAME", nargs="?", help="what the project calls it")
        add("--address", metavar="URL", help="of an OpenAI-compatible server; without one, Kusanya runs it")
        add("--model", metavar="M", help="its name on the server, or a transformers model's name or folder")
        add("--key", action="store_true", help="ask for the server's key, or read it from standard input")
        add("--runs", choices=["inside", "outside"], help="inside: on the project's own machines")
        add("--context", type=int, metavar="N", help=f"in tokens (default: {Terms.context})")
        add("--reply", metavar="N", help="the most tokens of a reply, or none to go by the request")
        add("--currency", metavar="CODE", help=f"default: {Terms.currency}")
        add("--prompt-price", metavar="AMOUNT", help="of a million tokens")
        add("--reply-price", metavar="AMOUNT", help="of a million tokens")
        add("--cap", metavar="AMOUNT", help="the most that it may cost in all, or none")
        add("--token-cap", metavar="N", help="the most tokens that it may use in all, or none")
        add("--default", dest="is_default", action="store_const", const=True, help="the first one is")

    def act(self, owner: Person, options: dict[str, Any]) -> tuple[object, str]:
        action, name = options["action"], options["name"]
        if action == "list":
            rows = list(ChatModel.objects.all())
            return [*map(_described, rows)], "\n".join(map(_in_words, rows)) or "The project has no models."
        if not name:
            raise Refusal(f"Name the model, as in “kusanya model {action} {options['slug']} NAME”.")
        if (row := ChatModel() if action == "add" else chat_models.named(name)) is None:
            raise Refusal("The embedded translator has nothing to set: “kusanya train” makes it.")
        if action == "remove":
            chat_models.remove(row, by=owner)
            return {"removed": name}, f"{name} was removed."
        if action == "test":
            return self.test(row, owner)
        terms, key = _terms(row, options), _key() if options["key"] else None
        had_key, row = bool(row.key), chat_models.save(row, terms, key=key, by=owner)
        if had_key and not row.key and key is None:
            self.tell("Its key was forgotten, since its address changed: give --key to enter one.")
        return _described(row), _in_words(row)

    def test(self, row: ChatModel, owner: Person) -> tuple[object, str]:
        from training.translating import testing  # The list of commands must not wait for its libraries.

        job = testing.ask(row, by=owner, queued=False)
        running.run(job.pk, self.tell)
        job.refresh_from_db()
        if not job.result:
            raise Refusal(job.error or "The test was cancelled.")
        return job.result, job.result["sentence"]


def _terms(row: ChatModel, options: dict[str, Any]) -> Terms:
    if row.pk:
        terms = Terms(**{field.name: getattr(row, field.name) for field in fields(Terms)})
    else:
        terms = Terms(options["name"], "", is_default=not ChatModel.objects.exists())
    for name in ("address", "model", "context", "currency", "is_default"):
        if options[name] is not None:
            setattr(terms, name, options[name])
    # What was said of one address says nothing of another.
    terms.inside = options["runs"] == "inside" or (
        not options["runs"] and terms.inside and terms.address == row.address
    )
    for name in (*AMOUNTS, "reply", "token_cap"):
        if (given := options[name]) == NONE and not name.endswith("price"):
            setattr(terms, name, None)
        elif given is not None and name in AMOUNTS:
            setattr(terms, name, money.parse(given, money.currency(terms.currency)))
        elif given is not None:
            if not (given.isdecimal() and len(given) < 19):
                raise Refusal(f"--{name.replace('_', '-')} takes a whole number, or {NONE}.")
            setattr(terms, name, int(given))
    return terms


def _key() -> str:
    """Never an argument, which other users and the shell's history can read."""
    return (getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()).strip()


def _described(row: ChatModel) -> dict[str, Any]:
    shown = {
        name: getattr(row, name) for name in (*(field.name for field in fields(Terms)), "spent", "tokens")
    }
    return shown | {"has_key": bool(row.key)}


def _in_words(row: ChatModel) -> str:
    return f"{row}{' (default)' * row.is_default}: {row.model}, {row.whereabouts}. Used: {row.used}."
