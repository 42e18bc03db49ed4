"""The sources that people's own work is recorded under."""

from collections.abc import Iterable

from django.db import transaction

from workbench.projects.models import Channel, Person, Source


def key(people: Iterable[int], channel: str, machine: bool) -> str:
    """The same people working by the same channel always have the same source."""
    return " ".join([channel, *(["machine"] if machine else []), *map(str, sorted(people))])


def of(person: Person, channel: Channel, *, machine: bool = False) -> Source:
    return _shared({person.pk}, channel, machine)


def editorial() -> Source:
    """The project's own editing, which rests on no one's consent. Each change says who made it."""
    return _shared(set(), Channel.EDITOR, False)


def joint(source: Source, others: Iterable[int]) -> Source:
    """For work that repeats what others gave, such as a transcript: it needs the consent of them all."""
    people = Person.objects.filter(sources__in=[source.pk, *others]).values_list("pk", flat=True)
    return _shared(set(people), source.channel, source.machine)


def _shared(people: set[int], channel: str, machine: bool) -> Source:
    name = key(people, channel, machine)
    if known := Source.objects.filter(key=name).first():
        return known
    with transaction.atomic():
        source, new = Source.objects.get_or_create(key=name, channel=channel, machine=machine)
        if new:
            source.people.set(people)
    return source
