"""The time that Kusanya takes to reach the held-out loss of Trainer with PEFT, on Wolof text."""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from peft import PeftModel

from benchmarks.harness import ROOT, Figures, data_folder
from benchmarks.trainers import pieces, stock
from training.engine.hardware import detect
from training.spec.download import download

TOKENS, HELD_OUT_TEXTS, HELD_OUT_TARGETS = 20_000, 400, 1500
GPU_TARGET, GPU_SCALE = 2, 20
STEP, RUNGS = 1.5, 5
"""Kusanya's runs grow or shrink by this factor until two of them lie either side of Trainer's loss."""


@dataclass(frozen=True)
class Case:
    model: str
    target: float
    peer: dict[str, float]
    """Trainer's best settings on a CPU, as `--tune` finds them."""


CASES = {
    "xlm-r": Case("FacebookAI/xlm-roberta-base", 4, {"batch": 2, "rate": 1e-3}),
    "mbert": Case("google-bert/bert-base-multilingual-cased", 3, {"batch": 4, "rate": 1e-3}),
    "smollm": Case("HuggingFaceTB/SmolLM2-135M-Instruct", 1.5, {"batch": 2, "rate": 2e-3}),
}


class Outcome(NamedTuple):
    loss: float
    seconds: float
    memory: int


class Comparison(NamedTuple):
    settings: dict[str, float]
    peer: Outcome
    ours: Outcome

    @property
    def ratio(self) -> float:
        return self.peer.seconds / self.ours.seconds if self.ours.loss <= self.peer.loss else 0


class Race:
    """Both sides leave a PEFT adapter, which the stock model scores over its whole vocabulary."""

    def __init__(self, name: str, lines: list[str], tokens: int) -> None:
        self.name, self.tokens = str(download(name, None)), tokens
        self.model, tokenizer = stock(self.name)
        self.is_masked = tokenizer.mask_token is not None
        self.ours: dict[int, Outcome] = {}
        self.texts, self.held = lines[HELD_OUT_TEXTS:], list[tuple[list[int], list[int], list[int]]]()
        random, count, mask = Random(0), 0, tokenizer.mask_token_id
        for ids in pieces(tokenizer, lines[:HELD_OUT_TEXTS]):
            if mask is None:
                places, targets = list(range(len(ids) - 1)), ids[1:]
            else:
                plain = [at for at, piece in enumerate(ids) if piece not in tokenizer.all_special_ids]
                places = [at for at in plain if random.random() < 0.15]
                targets = [ids[at] for at in places]
                ids = [mask if at in places else piece for at, piece in enumerate(ids)]
            if targets and count < HELD_OUT_TARGETS * (1 if mask else 2):
                self.held.append((ids, places, targets))
                count += len(targets)

    def run(self, side: str, **settings: float) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            asked = {"side": side, "name": self.name, "texts": self.texts, "folder": folder}
            subprocess.run(
                [sys.executable, "-m", "benchmarks.trainers"],
                input=json.dumps(asked | {"tokens": self.tokens} | settings).encode(),
                stdout=sys.stderr,
                cwd=ROOT,
                check=True,
            )
            adapted = PeftModel.from_pretrained(self.model, folder).eval()
            outcome = Outcome(self._loss(), *json.loads(Path(folder, "cost.json").read_text()))
            self.model = adapted.unload()
        print(side, settings, outcome, file=sys.stderr, flush=True)
        return outcome

    @torch.no_grad()
    def _loss(self) -> float:
        total = 0.0
        for ids, places, targets in self.held:

            def keep(module: Any, inputs: Any, output: Any, places: list[int] = places) -> None:
                output.last_hidden_state = output.last_hidden_state[:, places]

            with self.model.base_model.register_forward_hook(keep):
                logits = self.model(input_ids=torch.tensor([ids])).logits[0]
            total += torch.nn.functional.cross_entropy(logits, torch.tensor(targets), reduction="sum").item()
        return total / sum(len(targets) for *_, targets in self.held)

    def compared(self, settings: dict[str, float]) -> Comparison:
        peer = self.run("trainer", **settings)
        found = Comparison(settings, peer, self._reaching(peer.loss))
        print(f"{settings}: {found.ratio:.2f}×", file=sys.stderr)
        return found

    def tuned(self, start: dict[str, float]) -> Comparison:
        """Halve and double each setting in turn, for as long as Trainer gains on Kusanya."""
        best = self.compared(start)
        for name in start:
            first = best
            for factor in (0.5, 2):
                while value := type(start[name])(best.settings[name] * factor):
                    if (other := self.compared(best.settings | {name: value})).ratio >= best.ratio:
                        break
                    best = other
                if best is not first:
                    break
        return best

    def _reaching(self, loss: float) -> Outcome:
        """Between Kusanya's runs on either side of `loss`, by the logarithm of time."""
        rung = 0
        while self._rung(rung).loss > loss and rung < RUNGS:
            rung += 1
        while self._rung(rung - 1).loss <= loss and rung > -RUNGS:
            rung -= 1
        short, long = self._rung(rung - 1), self._rung(rung)
        if not long.loss <= loss < short.loss:
            return long
        way = (short.loss - loss) / (short.loss - long.loss)
        return Outcome(loss, short.seconds * (long.seconds / short.seconds) ** way, long.memory)

    def _rung(self, rung: int) -> Outcome:
        if rung not in self.ours:
            self.ours[rung] = self.run("kusanya", tokens=round(self.tokens * STEP ** (rung - 1)))
        return self.ours[rung]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", choices=CASES, action="append", help="run this model; may be repeated")
    parser.add_argument("--tune", action="store_true", help="search for Trainer's best settings first")
    data, asked, figures = data_folder(__doc__, parser), parser.parse_args(), Figures("train")
    lines = [line for line in (data / "wolof/wikipedia.txt").read_text("utf-8").splitlines() if line.strip()]
    Random(0).shuffle(lines)
    on_gpu = detect().device != "cpu"
    for name in asked.only or CASES:
        case = CASES[name]
        race = Race(case.model, lines, TOKENS * GPU_SCALE**on_gpu)
        found = race.tuned(case.peer) if asked.tune or on_gpu else race.compared(case.peer)
        (settings, peer, ours), ratio, target = found, found.ratio, GPU_TARGET if on_gpu else case.target
        figures.show(f"{name}: Trainer, to a loss of {peer.loss:.3f}", f"{peer.seconds:.1f} s")
        figures.show(f"{name}: its settings", " ".join(f"{key} {value:g}" for key, value in settings.items()))
        figures.show(f"{name}: Kusanya", f"{ours.seconds:.1f} s, {ratio:.2f}×", f"{target}×", ratio >= target)
        memory = f"{ours.memory / 1e9:.2f} and {peer.memory / 1e9:.2f} GB"
        figures.show(f"{name}: memory, ours and Trainer's", memory, "no more", ours.memory <= peer.memory)
        if race.is_masked:
            lent = race.compared(settings | {"our_way": True})
            figures.show(f"{name}: if Trainer masks 30%, with no dropout", f"{lent.ratio:.2f}×")
    figures.end()


if __name__ == "__main__":
    main()
