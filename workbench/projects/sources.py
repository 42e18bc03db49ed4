"""The sources that people's own work is recorded under."""

from workbench.projects.models import Channel, Person, Source


def of(person: Person, channel: Channel, *, machine: bool = False) -> Source:
    source = person.sources.filter(channel=channel, machine=machine).order_by("pk").first()
    if source is None:
        source = Source.objects.create(channel=channel, machine=machine)
        source.people.add(person)
    return source


def editorial() -> Source:
    """The project's own editing, which rests on no one's consent. Each change says who made it."""
    return Source.objects.filter(channel=Channel.EDITOR).first() or Source.objects.create(
        channel=Channel.EDITOR
    )
