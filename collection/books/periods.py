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
        last = self.last or timezone.localdate()
        return f"{start} to {last.day} {last:%b %Y}, by {timezone.get_current_timezone_name()} time"

    @property
    def start(self) -> datetime | None:
        return timezone.make_aware(datetime.combine(self.first, time.min)) if self.first else None

    @property
    def end(self) -> datetime | None:
        return timezone.make_aware(datetime.combine(self.last, time.max)) if self.last else None

    def before(self, column: str) -> Q:
        return Q(**{f"{column}__lt": self.start}) if self.first else Q(pk__in=[])

    def until_end(self, column: str) -> Q:
        return Q(**{f"{column}__lte": self.end}) if self.last else Q()

    def during(self, column: str) -> Q:
        return (Q(**{f"{column}__gte": self.start}) if self.first else Q()) & self.until_end(column)


ALWAYS = Period()
