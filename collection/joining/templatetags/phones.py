"""The part of a person's page about their phones."""

from typing import Any

from django import template

from collection.joining import invitations, keys, pins
from workbench.errors import Refusal
from workbench.projects.models import Person

register = template.Library()


@register.inclusion_tag("joining/person.html", takes_context=True)
def phones_of(context: template.Context, person: Person) -> dict[str, Any]:
    try:
        invitations.require_say(person, scribed=True, by=context["request"].person)
        allowed = True
    except Refusal:
        allowed = False
    return {
        "person": person,
        "allowed": allowed,
        "joined": pins.of(person).exists(),
        "phones": keys.live().filter(person=person, session="").select_related("scribe").order_by("-seen_at"),
    }
