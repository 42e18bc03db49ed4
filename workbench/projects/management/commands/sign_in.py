from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from workbench.errors import Refusal
from workbench.projects import accounts
from workbench.projects.models import User


class Command(BaseCommand):
    help = "Print a new one-time sign-in link."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", metavar="USERNAME", help="default: the owner's")

    def handle(self, *args: Any, username: str | None, **options: Any) -> None:
        if not (address := settings.HOME.address):
            raise Refusal("Kusanya is not running: “kusanya start” runs it, and prints a link.")
        address = settings.PUBLIC_URL or address
        if username is None:
            self.stdout.write(address + accounts.sign_in_path(accounts.operator()))
        elif user := User.objects.filter(username=username).first():
            self.stdout.write(address + accounts.invitation_path(user))
        else:
            raise Refusal(f"There is no account “{username}”: a person's page shows their username.")
