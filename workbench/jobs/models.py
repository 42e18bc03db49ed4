from datetime import timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from workbench.projects.models import Person, Scoped

SILENCE = timedelta(seconds=30)
"""How long a job or a worker may go without a heartbeat before it counts as dead."""


class Queue(models.TextChoices):
    QUICK = "quick"
    REMOTE = "remote"
    PREDICT = "predict"
    CPU = "cpu"
    GPU = "gpu"


class Job(Scoped):
    class Status(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running"
        ELSEWHERE = "elsewhere", "Waiting for its bundle's result"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=20)
    queue = models.CharField(
        max_length=10, choices=Queue, blank=True, help_text="Empty when a command runs it."
    )
    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    params = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    attempt = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    fraction = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    heartbeat_at = models.DateTimeField(db_default=Now(), help_text="While it waits: when it was last sent.")

    class Meta:
        indexes = [
            models.Index(
                fields=["heartbeat_at"],
                condition=models.Q(status__in=["queued", "running"]),
                name="live_jobs",
            )
        ]

    @property
    def live(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)

    @property
    def unattended(self) -> bool:
        return self.status == self.Status.QUEUED and bool(self.queue) and not Worker.serves(self.queue)


class Worker(models.Model):
    name = models.CharField(primary_key=True, max_length=300)
    queues = ArrayField(models.CharField(max_length=10))
    seen_at = models.DateTimeField()

    @classmethod
    def serves(cls, queue: str) -> bool:
        return cls.objects.filter(queues__contains=[queue], seen_at__gt=Now() - SILENCE).exists()
