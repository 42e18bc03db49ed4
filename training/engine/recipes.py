"""What every recipe shares: find the base model, train, and save."""

import time
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from training.engine import artifact
from training.engine.base import Base
from training.engine.hardware import detect
from training.engine.run import SAVING_SECONDS, Run
from training.engine.staging import staged
from training.spec import bases
from training.spec.download import cached, download
from training.spec.events import Result

MODULES = {
    "dictionary": "dictionary",
    "pretrain": "pretrain",
    "translator": "translation",
    "instruct": "instruct",
}
"""Each has `train(run, base)`, which gives the model and its `Result`."""


def train(run: Run) -> Result:
    order = run.order
    with staged(order.output) if run.team.leads else nullcontext() as folder:
        place, revision = _find_base(run)
        run.begin(place)
        if run.team.agree(run.left() < SAVING_SECONDS and not run.repeats and not run.state.facts.stages):
            raise run.too_short()
        hardware = detect()
        hardware = replace(
            hardware, bf16=run.choose("precision", hardware.precision, hardware.reason) == "bf16"
        )
        run.settings |= {"device": hardware.device, "processes": run.team.size}
        recipe = import_module(f"training.engine.{MODULES[order.recipe]}")
        model, result = recipe.train(run, Base.load(place, hardware))

        run.progress("Saving", 0.99)
        result.settings, result.decisions = run.settings | result.settings, run.decisions
        if folder:
            artifact.save(folder, model, order, revision, result)
    run.progress("Done", 1.0)
    return result


def _find_base(run: Run) -> tuple[Path, str | None]:
    name = run.order.model
    revision = run.order.revision or bases.resolve(name, run.order.recipe)
    folder = cached(name, revision)
    if folder is None:
        run.log(f"Downloading {name}. This happens once, and does not count against the time budget.")
        began = time.monotonic()
        folder = download(name, revision)
        run.started += time.monotonic() - began
    return folder, None if bases.is_folder(name) else folder.name
