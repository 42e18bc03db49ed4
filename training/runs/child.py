"""The engine as a child process: an order goes in as a file, and events come out as lines."""

import logging
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from pydantic import BaseModel

from training.spec.events import EVENT, Event, Failure
from workbench.errors import Refusal

logger = logging.getLogger(__name__)


class Child:
    """The engine exits when its standard input closes, so it never outlives a worker that is killed."""

    def __init__(self, order: BaseModel, folder: Path) -> None:
        (spec := folder / "order.json").write_text(order.model_dump_json(), encoding="utf-8")
        self.errors = TemporaryFile(dir=folder)  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "training.engine", spec],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            start_new_session=True,
        )
        assert self.process.stdin
        self.input = self.process.stdin
        self.lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self.lines.put(line)
        self.lines.put(None)

    def ask(self, question: BaseModel) -> None:
        with suppress(BrokenPipeError):  # The next event says why it ended.
            self.input.write(question.model_dump_json().encode() + b"\n")
            self.input.flush()

    def event(self, patience: float, meanwhile: Callable[[], None] = lambda: None) -> Event:
        """Wait for the next event, calling `meanwhile` twice a second. A failure or an end is a refusal."""
        deadline = time.monotonic() + patience
        while True:
            with suppress(queue.Empty):
                line = self.lines.get(timeout=0.5)
                break
            meanwhile()
            if time.monotonic() > deadline:
                self.process.kill()
                raise Refusal(
                    f"The engine was silent for {patience / 60:.0f} minutes and was stopped: try again."
                )
        event = EVENT.validate_json(line) if line else Failure(message=self._why_it_ended())
        if isinstance(event, Failure):
            self.errors.seek(0)
            if b"Traceback" in (errors := self.errors.read()):
                logger.error("The engine failed:\n%s", errors[-5000:].decode(errors="replace"))
            raise Refusal(event.message)
        return event

    def _why_it_ended(self) -> str:
        if self.process.wait() == -signal.SIGKILL:
            return "The engine was killed, most likely for lack of memory: try a smaller model."
        return f"The engine ended with the status {self.process.returncode}: “kusanya doctor” may say why."

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.errors.close()
        with suppress(BrokenPipeError):
            self.input.close()
