"""What a Celery worker does: run jobs, say that it is alive, and recover the jobs of workers that are not."""

import logging
import threading
import time
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.db import Error, connection
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from workbench.celery import app
from workbench.jobs import queueing, running
from workbench.jobs.models import SILENCE, Worker

logger = logging.getLogger(__name__)

UPKEEP_SECONDS = 5


@app.task(name=queueing.TASK)
def run(job_id: int) -> None:
    try:
        running.run(job_id)
    finally:
        connection.close()


def keep_up(name: str, queues: list[str]) -> None:
    while True:
        try:
            Worker.objects.update_or_create(name=name, defaults={"queues": queues, "seen_at": Now()})
            Worker.objects.filter(seen_at__lt=Now() - SILENCE).delete()
            queueing.recover()
        except Error as error:
            logger.warning("The worker cannot reach the database: %s", error)
        finally:
            connection.close()
        time.sleep(UPKEEP_SECONDS)


def repeat(name: str, seconds: float) -> None:
    while True:
        try:
            import_string(name)()
        except Exception:
            logger.exception("%s failed, and will be tried again.", name)
        finally:
            connection.close()
        time.sleep(seconds)


@worker_ready.connect
def begin_upkeep(sender: Any, **_: Any) -> None:
    queues = list(sender.app.amqp.queues.consume_from)
    threading.Thread(target=keep_up, args=(sender.hostname, queues), daemon=True).start()
    for chore in settings.UPKEEP.items() if "quick" in queues else ():
        threading.Thread(target=repeat, args=chore, daemon=True).start()
