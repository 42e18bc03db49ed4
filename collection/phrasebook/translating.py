"""A project's people put the interface into their own words."""

import re
from collections.abc import Mapping

from django.db import transaction

from collection.phrasebook import catalogue
from collection.phrasebook.models import Interface
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock
from workbench.writing import tags
from workbench.writing.text import typed

BLANK = re.compile(r"\{(\w+)\}")
MAX_LENGTH = 1000
MAX_LANGUAGES = 50


@transaction.atomic
def begin(tag: str, *, name: str = "", fallback: str = catalogue.ENGLISH, by: Person) -> Interface:
    """The project's wording in a language, made if it has none. A shipped language falls back on itself."""
    by.require(Permission.TRANSLATE)
    lock("interfaces")
    known, tag = catalogue.interfaces(), tags.clean(tag)
    if tag not in known and len(known) >= MAX_LANGUAGES:
        raise Refusal(f"A project's interface can have up to {MAX_LANGUAGES} languages.")
    interface = known.get(tag) or Interface(tag=tag, name=tags.name(tag))
    interface.name = typed(name) or interface.name
    interface.fallback = tag if tag in catalogue.SHIPPED else fallback
    interface.save()
    audit.record(by, "began translating", interface)
    return interface


def check(english: str, wording: str) -> str:
    """The wording as it will be stored. It must keep the blanks that the app fills in."""
    wanted = set(BLANK.findall(english))
    if len(wording := typed(wording)) > MAX_LENGTH:
        raise Refusal(f"A phrase has up to {MAX_LENGTH:,} characters.")
    if wording and set(BLANK.findall(wording)) != wanted:
        blanks = " and ".join(f"{{{name}}}" for name in sorted(wanted))
        raise Refusal(f"Keep {blanks} as written, and add no other." if wanted else "Leave out the { }.")
    return wording


@transaction.atomic
def word(interface: Interface, changes: Mapping[str, str], *, by: Person) -> None:
    """Change these phrases alone, so that two people can translate at once. An empty one is taken out."""
    by.require(Permission.TRANSLATE)
    row = Interface.objects.select_for_update().get(pk=interface.pk)
    merged = row.phrases | {english: check(english, wording) for english, wording in changes.items()}
    row.phrases = {english: wording for english, wording in merged.items() if wording}
    row.save(update_fields=["phrases"])
    audit.record(by, "translated", row, phrases=len(changes))
