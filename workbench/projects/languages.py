"""A project's writing systems, gloss languages and dialects."""

from django.db import transaction

from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Change, Dialect, Person, WritingSystem
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock
from workbench.writing import tags
from workbench.writing.text import normalise


def writing_system(tag: str, *, by: Person, own: bool | None = None, for_text: bool = False) -> WritingSystem:
    """The project's writing system with this tag, added if new: as its own if it is of the same language.

    Another language that is only wanted `for_text` becomes no gloss language, until it is used as one.
    """
    tag = tags.clean(tag)
    if own is None:
        own = tags.same_language(tag, by.project.language)
    system, new = WritingSystem.with_text_only.get_or_create(
        tag=tag, defaults={"name": tags.name(tag), "own": own, "text_only": for_text and not own}
    )
    if promoted := system.text_only and not for_text:
        system.own, system.text_only = own, False
        system.save(update_fields=["own", "text_only"])
    if new or promoted:
        audit.record(by, "added", system)
    return system


@transaction.atomic
def describe(tag: str, *, name: str, own: bool, by: Person) -> WritingSystem:
    """Add a writing system, or change the name of one. Its tag and side never change."""
    by.require(Permission.CURATE)
    system = writing_system(tag, own=own, by=by)
    system.name = normalise(name) or system.name
    system.save(update_fields=["name"])
    audit.record(by, "changed", system)
    return system


@transaction.atomic
def save_dialect(dialect: Dialect, *, name: str, by: Person) -> Dialect:
    by.require(Permission.CURATE)
    lock("dialects")
    dialect.name = normalise(name)
    if Dialect.objects.filter(name__iexact=dialect.name).exclude(pk=dialect.pk).exists():
        raise Refusal(f"The project already has the dialect “{dialect.name}”.")
    if dialect.pk:  # What was learnt of it goes by its name.
        Change.objects.create(by=by, action="renamed a dialect")
    dialect.save()
    audit.record(by, "named", dialect)
    return dialect


def dialect(name: str) -> Dialect:
    if found := Dialect.objects.filter(name__iexact=normalise(name)).first():
        return found
    raise Refusal(f"The project has no dialect “{name}”: add it on the Dialects page first.")
