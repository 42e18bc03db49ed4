"""The locks on tasks, in the order that they are taken. Each lasts until its transaction ends.

After these come the dictionary's and, last, the ledger's.
"""

from workbench.projects.models import Person
from workbench.projects.scoping import lock


def person(person: Person) -> None:
    """A person's assignments change one transaction at a time."""
    lock(f"tasks of {person.pk}")


def assigning() -> None:
    lock("assigning")


def deciding() -> None:
    """Also for anything else that changes work that has already come."""
    lock("deciding")


def budget() -> None:
    """Before reading what a campaign has left, if you will promise from it."""
    lock("budget")
