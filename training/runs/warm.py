"""The one child that holds a model, until another model is asked for or it has been idle."""

import threading
from collections.abc import Callable
from typing import ClassVar, TypeVar

from pydantic import BaseModel

from training.runs.child import Child
from training.runs.models import Run
from training.spec.orders import Serve
from workbench.jobs.running import Claim
from workbench.projects import files

IDLE_SECONDS = 300
PATIENCE_SECONDS = 600

T = TypeVar("T", bound=BaseModel)


class Warm:
    lock = threading.RLock()
    loaded = ""
    child: ClassVar[Child | None] = None
    timer: ClassVar[threading.Timer | None] = None

    @classmethod
    def ask(
        cls, key: str, order: Callable[[], BaseModel], question: BaseModel, expected: type[T], claim: Claim
    ) -> T:
        """The `expected` event that answers one question. `order` is made only if `key` is not loaded."""
        with cls.lock:
            if cls.timer:
                cls.timer.cancel()
            if cls.child is None or cls.loaded != key or cls.child.process.poll() is not None:
                cls.cool()
                claim.progress("Loading the model", claim.fraction)
                cls.child, cls.loaded = Child(order(), claim.folder), key
            try:
                cls.child.ask(question)
                # Not stopped half-way even if cancelled: the next question would get this one's answer.
                while not isinstance(event := cls.child.event(PATIENCE_SECONDS), expected):
                    pass
                return event
            finally:
                cls.timer = threading.Timer(IDLE_SECONDS, cls.cool)
                cls.timer.daemon = True
                cls.timer.start()

    @classmethod
    def ask_run(cls, run: Run, question: BaseModel, expected: type[T], claim: Claim) -> T:
        """Ask the adapter that a run trained."""

        def order() -> Serve:
            files.unpack(run.artifact.open("rb"), adapter := claim.folder / f"adapter-{run.pk}")
            return Serve(adapter=adapter)

        return cls.ask(run.artifact.name, order, question, expected, claim)

    @classmethod
    def cool(cls) -> None:
        with cls.lock:
            if cls.child:
                cls.child.close()
            cls.child = None
