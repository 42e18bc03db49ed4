"""Creating a project and changing its settings."""

import re
from collections.abc import Sequence

from django.db import transaction

from workbench.errors import Refusal
from workbench.projects import audit, grants, languages
from workbench.projects.models import Dialect, Person, Project, User
from workbench.projects.models.people import owners
from workbench.projects.roles import Forbidden, Permission, Role
from workbench.projects.scoping import lock, within
from workbench.writing import tags
from workbench.writing.text import normalise

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")
MAX_NAME = 100


@transaction.atomic
def create(
    slug: str,
    *,
    language: str,
    gloss_languages: Sequence[str],
    name: str = "",
    dialects: Sequence[str] = (),
    by: User,
) -> Person:
    """Make a project, and return its owner."""
    if not by.is_superuser:
        raise Forbidden("Only whoever runs this server can create a project.")
    if not SLUG.fullmatch(slug):
        raise Refusal(
            "A project's short name is up to 50 small letters a to z, digits, hyphens and underscores."
        )
    if any(not 0 < len(normalise(given)) <= MAX_NAME for given in (name or slug, *dialects)):
        raise Refusal(f"The name of a project or dialect has 1 to {MAX_NAME} characters.")
    language = tags.clean(language)
    glosses = [tags.clean(tag) for tag in gloss_languages]
    if not glosses or language in glosses:
        raise Refusal(f"A project needs a gloss language, which must differ from its own, {language}.")
    name = normalise(name) or (slug if tags.name(language) == language else tags.name(language))
    project, new = Project.objects.get_or_create(slug=slug, defaults={"name": name, "language": language})
    if not new:
        raise Refusal(f"There is already a project “{slug}”: choose another short name.")
    with within(project.pk):
        owner = Person.objects.create(user=by, name="Owner", roles=[Role.OWNER])
        audit.record(owner, "created", project)
        languages.writing_system(language, own=True, by=owner)
        for tag in glosses:
            languages.writing_system(tag, own=False, by=owner)
        for dialect in dialects:
            languages.save_dialect(Dialect(), name=dialect, by=owner)
    return owner


@transaction.atomic
def configure(*, name: str, approvals_needed: int, by: Person) -> None:
    by.require(Permission.GOVERN)
    lock("people")
    project = by.project
    if approvals_needed < project.approvals_needed:
        grants.spend_owners_agreement(by)
    if not 1 <= approvals_needed <= (count := owners().count()):
        raise Refusal(f"The number of approvals must be from 1 to the number of owners, which is {count}.")
    project.name, project.approvals_needed = normalise(name), approvals_needed
    project.save()
    audit.record(by, "configured", project, approvals_needed=approvals_needed)
