"""Many people on the stand-in platform, who have joined without being taken through it."""

from django.db import transaction

from collection.whatsapp import lines
from collection.whatsapp.models import Chat
from workbench.projects import consents, people
from workbench.projects.models import Identity, Person


def connect(graph, owner):
    credentials = {"number_id": graph.number_id, "token": graph.token, "app_secret": graph.app_secret}
    lines.connect(**credentials, monthly_cap=100_000, by=owner)


@transaction.atomic
def joined(graph, owner, count):
    users = [graph.person() for _ in range(count)]
    for user in users:
        person = people.save(Person(), name=f"Speaker {user.key}", roles=["contributor"], by=owner)
        consents.give(["train"], by=person)
        Identity.objects.create(person=person, kind=Identity.Kind.WHATSAPP, key=user.key)
        Chat.objects.create(key=user.key, person=person, language="en")
    return users
