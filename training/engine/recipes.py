"""What every recipe shares: find the base model, train, and save."""

import time
from pathlib import Path

from training.engine import artifact, dictionary, pretrain, translation
from training.engine.download import cached, download
from training.engine.hardware import detect
from training.engine.loop import SAVING_SECONDS
from training.engine.model import RANK, Model
from training.engine.run import Run
from training.engine.staging import staged
from training.spec import bases
from training.spec.events import Result

ENCODER_RECIPES = {"dictionary": dictionary.train, "pretrain": pretrain.train}


def train(run: Run) -> Result:
    order = run.order
    task = order.task if order.recipe == "dictionary" else None
    with staged(order.output) as folder:
        base, revision = _find_base(run)
        if run.left() < SAVING_SECONDS:
            raise run.too_short()
        hardware = detect()
        run.log(f"Training on {hardware.device} in {hardware.precision}: {hardware.reason}.")

        model: artifact.Trained
        if order.recipe == "translator":
            model, result = translation.train(run, base, hardware)
        else:
            model, result = ENCODER_RECIPES[order.recipe](
                run, lambda labels: Model.fresh(base, task, labels, hardware, order.seed)
            )

        run.progress("Saving", 0.99)
        result.settings |= {"device": hardware.device, "precision": hardware.precision, "lora_rank": RANK}
        artifact.save(folder, model, artifact.describe(order, revision, model, result))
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
