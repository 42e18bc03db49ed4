"""Keeping what was learnt from the records, for as long as it may be used."""

from collections.abc import Collection

from django.db import transaction

from lexicon.learned import stamps
from lexicon.learned.models import Build
from workbench.projects.gate import Gate
from workbench.projects.scoping import lock


def sound(gate: Gate, audience: str) -> Build | None:
    """The stored build, without its content, unless consent, a test set or an alphabet has changed since."""
    gate.require()
    build = Build.objects.defer("content").filter(audience=audience).first()
    if (
        build is None
        or not gate.sources.issuperset(build.sources)
        or not gate.sources.isdisjoint(build.withheld)
        or build.conditions != stamps.conditions(build.newest)
    ):
        return None
    return build


class Making:
    """A build on its way. Read the records through its `gate`, which has not looked before the stamp."""

    def __init__(self, gate: Gate, audience: str) -> None:
        self.audience, self.newest = audience, stamps.newest_change()
        self.conditions = stamps.conditions(self.newest)
        self.gate = Gate(gate.reader, gate.purpose)

    @transaction.atomic
    def keep(self, content: bytes, sources: Collection[int]) -> None:
        lock("learned")
        Gate(self.gate.reader, self.gate.purpose).require(sources)  # Someone may have been erased meanwhile.
        Build.objects.filter(audience=self.audience).delete()
        Build.objects.create(
            audience=self.audience,
            content=content,
            newest=self.newest,
            conditions=self.conditions,
            sources=sorted(sources),
            withheld=self.gate.withheld,
        )
