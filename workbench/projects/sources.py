"""The sources that people's own work is recorded under."""

from collections.abc import Collection, Iterable

from django.db import transaction

from workbench.projects.models import Channel, Person, Source

WHATSAPP_LIMIT = (
    "As last reported, WhatsApp's terms let its data fine-tune a model for your exclusive use, "
    "but bar training any other model on it, and sharing it."
)


def key(people: Iterable[int], channel: str, machine: bool) -> str:
    """The same people working by the same channel always have the same source."""
    return " ".join([channel, *(["machine"] if machine else []), *map(str, sorted(people))])


def of(person: Person, channel: Channel, *, machine: bool = False) -> Source:
    return _shared({person.pk}, channel, machine)


def editorial() -> Source:
    """The project's own editing, which rests on no one's consent. Each change says who made it."""
    return _shared(set(), Channel.EDITOR, False)


def joint(source: Source, others: Iterable[int]) -> Source:
    """For work that repeats what others gave, such as a transcript: it needs the consent of them all.

    If any of it came by WhatsApp, that channel's terms bind the whole.
    """
    rows = list(Source.objects.filter(pk__in=[source.pk, *others]).values_list("people", "channel"))
    by_whatsapp = any(channel == Channel.WHATSAPP for _, channel in rows)
    people = {person for person, _ in rows if person}
    return _shared(people, Channel.WHATSAPP if by_whatsapp else source.channel, source.machine)


def caution(sources: Collection[int]) -> str:
    """What to tell someone who takes out a file or a model made from these, if anything."""
    held = Source.objects.filter(pk__in=sources, channel=Channel.WHATSAPP).exists()
    return f"This holds work that came by WhatsApp. {WHATSAPP_LIMIT}" if held else ""


def _shared(people: set[int], channel: str, machine: bool) -> Source:
    name = key(people, channel, machine)
    if known := Source.objects.filter(key=name).first():
        return known
    with transaction.atomic():
        source, new = Source.objects.get_or_create(key=name, channel=channel, machine=machine)
        if new:
            source.people.set(people)
    return source
