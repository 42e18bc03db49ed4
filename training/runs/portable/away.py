"""Training from an unpacked bundle, with no server, and leaving the file that goes back to it."""

import json
import math
import os
import shutil
import sys
import time
import zipfile
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from training.runs.child import PATIENCE_SECONDS, Child
from training.runs.portable.journal import in_words
from training.runs.portable.ticket import ADAPTER, MODEL, REPORT, TICKET, Report, Ticket, placed, shape_of
from training.spec.card import Card
from training.spec.events import Loss, Progress, Result, Saved
from training.spec.orders import Train
from workbench.errors import Refusal, explain
from workbench.runtime import hardware, locks

TELLING_SECONDS = 15


def train(folder: Path, minutes: float | None, model: Path | None) -> int:
    """The exit status. Under `accelerate launch` every process runs this, and the first one reports."""
    try:
        ticket = Ticket.model_validate_json((folder / TICKET).read_bytes())
        report = _report(ticket, folder, minutes)
        order = _order(ticket, folder, report.minutes, model)
        if os.environ.get("RANK", "0") != "0":
            return _follow(order)
        with locks.claimed(folder / "training.lock") as ours:
            if not ours:
                raise Refusal(f"This bundle is already training in {folder}: wait for it, or stop it first.")
            if not Card.path(order.output).exists():
                _lead(order, report, folder)
            _tell(*in_words(Card.read(order.output).result))
            print(packed := _pack(report, folder))
        command = f"kusanya runs {report.origin.project} --bring-back {packed.name}"
        _tell(f"Bring that file back on the run's page, or with “{command}”.")
    except KeyboardInterrupt:
        _tell("Stopped. Run it again to go on from the last checkpoint.")
        return 130
    except (Refusal, OSError) as error:
        _tell(explain(error) or f"{error}.")
        return 1
    return 0


def _report(ticket: Ticket, folder: Path, minutes: float | None) -> Report:
    """As the last attempt left it."""
    if minutes is not None and not 0 < minutes < math.inf:
        raise Refusal("--minutes must be a number above 0.")
    kept = folder / REPORT
    report = Report.model_validate_json(kept.read_bytes()) if kept.exists() else ticket.report
    report.minutes = minutes or report.minutes
    return report


def _order(ticket: Ticket, folder: Path, minutes: float, model: Path | None) -> Train:
    if missing := [name for name in ticket.libraries if not find_spec(name)]:
        raise Refusal(
            f"A library is missing ({missing[0]}): run pip install -r {folder / 'requirements.txt'}"
        )
    order = placed(ticket.order, folder)
    order.seconds = minutes * 60
    if model is None and (folder / MODEL).is_dir():
        model = folder / MODEL
    if model is None and order.revision is None:
        model = Path(order.model)
    if model:
        try:
            found = shape_of(json.loads((model / "config.json").read_bytes()))
        except (OSError, ValueError, AttributeError) as error:
            raise Refusal(
                f"There is no model in {model}: give the base model's folder with --model."
            ) from error
        if any(found.get(name, value) != value for name, value in ticket.shape.items()):
            raise Refusal(f"{model} does not hold this run's base model: give a copy of {order.model}.")
        order.model, order.revision = str(model.resolve()), None
    return order


def _lead(order: Train, report: Report, folder: Path) -> None:
    started, earlier = time.monotonic(), report.seconds
    gpus = 0 if "RANK" in os.environ else len(hardware.devices())
    stage, loss, told = "", "", started
    with closing(Child(order, folder, gpus)) as engine:
        while not isinstance(event := engine.event(order.seconds + PATIENCE_SECONDS), Result):
            if news := report.journal.add(event):
                _tell(news)
            match event:
                case Loss():
                    loss = f", {event.series} loss {event.loss:.3f} at step {event.step:,}"
                case Progress() if event.stage != stage or time.monotonic() - told > TELLING_SECONDS:
                    _tell(f"{event.fraction:4.0%} {event.stage}{loss}")
                    stage, loss, told = event.stage, "", time.monotonic()
                case Saved():
                    report.seconds = event.seconds
                    _keep(report, folder)
    report.seconds = earlier + time.monotonic() - started
    _keep(report, folder)


def _follow(order: Train) -> int:
    if not Card.path(order.output).exists():
        with TemporaryDirectory() as scratch, closing(Child(order, Path(scratch))) as engine:
            if engine.process.wait():
                time.sleep(2)  # The launcher ends them all when one fails, and the first may be saying why.
                engine.event(PATIENCE_SECONDS)
                return 1
    return 0


def _keep(report: Report, folder: Path) -> None:
    (partial := folder / f"{REPORT}.partial").write_text(report.model_dump_json(), encoding="utf-8")
    partial.replace(folder / REPORT)


def _pack(report: Report, folder: Path) -> Path:
    with zipfile.ZipFile(partial := folder / "result.partial", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(REPORT, report.model_dump_json())
        for path in sorted((folder / ADAPTER).rglob("*")):
            archive.write(path, path.relative_to(folder))
    return Path(shutil.move(partial, Path(report.origin.result_file).resolve()))


def _tell(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)
