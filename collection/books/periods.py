"""A run of whole days, by the server's time zone."""

from dataclasses import dataclass
from datetime import date, datetime, time

from django.db.models import Q
from django.utils import timezone


@dataclass(frozen=True)
class Period:
    first: date | None = None
    last: date | None = None

    def __str__(self) -> str:
        start = f"From {self.first.day} {self.first:%b %Y}" if self.first else "From the start"
        return f"{start} to {self.last.day} {self.last:%b %Y}" if self.last else f"{start} until now"

    def before(self, column: str) -> Q:
        return Q(**{f"{column}__lt": _moment(self.first, time.min)}) if self.first else Q(pk__in=[])

    def until_end(self, column: str) -> Q:
        return Q(**{f"{column}__lte": _moment(self.last, time.max)}) if self.last else Q()

    def during(self, column: str) -> Q:
        since = Q(**{f"{column}__gte": _moment(self.first, time.min)}) if self.first else Q()
        return since & self.until_end(column)


ALWAYS = Period()


def _moment(day: date, at: time) -> datetime:
    return timezone.make_aware(datetime.combine(day, at))
