"""The source that a person's own work is recorded under."""

from workbench.projects.models import Channel, Person, Source


def of(person: Person, channel: Channel, *, machine: bool = False) -> Source:
    source = person.sources.filter(channel=channel, machine=machine).order_by("pk").first()
    if source is None:
        source = Source.objects.create(channel=channel, machine=machine)
        source.people.add(person)
    return source
