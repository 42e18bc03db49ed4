"""People's names, compared so that two people never become one."""

from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects.models import Person
from workbench.writing.folding import folding
from workbench.writing.text import typed

MAX_NAME = 100


def clean(name: str) -> str:
    name = " ".join(typed(name).split())
    if len(name) > MAX_NAME or not any(sign.isalnum() for sign in name):
        raise Refusal(phrase("Write your name, in up to {limit} letters."), limit=MAX_NAME)
    return name


def fold(name: str) -> str:
    """Without case, marks, punctuation or spaces, which differ from one keyboard to the next."""
    return folding((), ())(typed(name)).replace(" ", "")


def bearers(name: str) -> list[int]:
    """The ids of the people who have this name."""
    wanted = fold(name)
    everyone = Person.objects.filter(erased_at=None).values_list("pk", "name")
    return [pk for pk, theirs in everyone if fold(theirs) == wanted]
