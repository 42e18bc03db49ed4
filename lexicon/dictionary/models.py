from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from workbench.projects.gate import Gate
from workbench.projects.models import Record, WritingSystem


class Entry(Record):
    """`document` is shaped like a LIFT entry, and each sense names every source that gave it:

    {"lexeme": {TAG: FORM}, "senses": [{"id": …, "sources": [ID], "pos": …, "glosses": {TAG: [GLOSS]}}]}

    The columns below it are derived from it.
    """

    CONTENT = ("document", "writing_system_id", "headword", "part_sources")

    document = models.JSONField()
    writing_system = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    headword = models.TextField(db_index=True)
    part_sources = ArrayField(models.BigIntegerField(), default=list)

    class Meta(Record.Meta):
        verbose_name_plural = "entries"

    @classmethod
    def passing(cls, gate: Gate) -> Q:
        """Whoever gave a sense also gave the headword, so an entry stands while any of its sources does."""
        return super().passing(gate) | (gate.visible & Q(part_sources__overlap=list(gate.sources)))

    def senses(self, gate: Gate) -> list[dict[str, Any]]:
        return [sense for sense in self.document["senses"] if not gate.sources.isdisjoint(sense["sources"])]
