"""The clock, checkpoints, repeats, early stopping, and trouble on the way."""

import errno
import json
import math
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

from tests.training.engine import toy
from tests.training.engine.running import CPU, carry_out, left_behind
from training.engine import adapters, artifact, checkpoint, forward, surprise
from training.engine.base import Base
from training.engine.optimiser import Optimiser
from training.engine.recipes import train
from training.engine.run import SAVING_SECONDS, Run
from training.engine.trouble import explain
from training.metrics.bits import bits_per_byte
from training.spec.events import Loss, Saved
from training.spec.rows import TextRow
from workbench.errors import Refusal

NO_MEMORY = "CUDA out of memory. Tried to allocate 2.00 GiB."


class Killed(Exception):
    pass


def kill(order, series, step):
    def emit(event):
        if isinstance(event, Loss) and (event.series, event.step) == (series, step):
            raise Killed

    with pytest.raises(Killed):
        train(Run(order, emit))


def checkpointed(order):
    return order.model_copy(update={"checkpoint": order.output.parent / "checkpoints" / "run"})


def slow_steps(monkeypatch, seconds):
    """Stop the clock, except that each step takes this long."""
    now, step = [0.0], Optimiser.step

    def slow(*arguments):
        now[0] += seconds
        return step(*arguments)

    def monotonic():
        now[0] += 1e-6
        return now[0]

    monkeypatch.setattr("time.monotonic", monotonic)
    monkeypatch.setattr(Optimiser, "step", slow)
    return now


def copy_of(base, tmp_path, damaged):
    folder = shutil.copytree(base, tmp_path / "base")
    tensors = load_file(folder / "model.safetensors")
    tensors[damaged][0] = math.nan
    save_file(tensors, folder / "model.safetensors")
    return folder


def test_a_run_killed_in_each_stage_ends_with_the_weights_of_an_unbroken_one(order_for):
    rows = toy.task_rows("pos") + toy.text_rows("train") + toy.labelled("pos", "sw", "dev", 5)
    settings = {"adapter": "stacked", "methods": ["text", "distillation"], "checkpoint_seconds": 0}
    settings |= {"steps": 21, "batch": 48, "rank": 2}
    whole, order = carry_out(order_for(rows, "pos", **settings)), order_for(rows, "pos", **settings)
    order = checkpointed(order)
    for series, step in [("baseline", 10), ("language", 5), ("task", 20)]:
        kill(order, series, step)
    assert left_behind(order) == ["checkpoints"]
    done = carry_out(order)
    assert done.file == whole.file
    assert (done.result.before, done.result.after) == (whole.result.before, whole.result.after)
    assert done.losses("baseline") == done.losses("language") == {}
    assert list(done.losses("task")) == [20, 21]


def test_a_resumed_run_has_only_the_time_that_was_left(order_for, monkeypatch):
    now = slow_steps(monkeypatch, 1)
    order = checkpointed(order_for(toy.text_rows(), seconds=30, steps=1000, checkpoint_seconds=8))
    kill(order, "training", 20)
    now[0] += 1000
    done = carry_out(order)
    assert "checkpoint made after 16 seconds" in done.log
    assert 25 <= done.result.settings["steps"] <= 30 - SAVING_SECONDS
    assert next(event.seconds for event in done.events if isinstance(event, Saved)) == 24


def test_a_checkpoint_that_is_damaged_or_of_another_run_is_refused_and_kept(order_for, trained):
    order = checkpointed(order_for(toy.text_rows(), checkpoint_seconds=0))
    kill(order, "training", 5)
    other = order_for(toy.text_rows()[1:])
    for change in ({"seed": 1}, {"snapshot": other.snapshot}, {"parent": trained["encoder"].order.output}):
        with pytest.raises(Refusal, match="other data, settings or base model"):
            carry_out(order.model_copy(update=change))
    order.checkpoint.write_bytes(order.checkpoint.read_bytes()[:-100])
    with pytest.raises(Refusal, match="is damaged"):
        carry_out(order)
    assert order.checkpoint.exists()


def test_the_clock_sets_the_steps_and_a_repeat_takes_the_same_on_a_slower_machine(order_for, monkeypatch):
    rows, settings = toy.task_rows("pos"), {"steps": None, "batch": 32, "rate": None, "seconds": 62}
    now = slow_steps(monkeypatch, 1)
    first = carry_out(order_for(rows, "pos", **settings))
    assert 55 < now[0] <= 62 - SAVING_SECONDS + 0.1
    assert "Task stopped after" in first.log
    assert "its time is used up" in first.log

    slow_steps(monkeypatch, 10)
    decisions = json.loads(first.result.model_dump_json())["decisions"]
    again = carry_out(order_for(rows, "pos", decisions=decisions, **settings))
    assert again.file == first.file
    assert again.result == first.result


def test_another_seed_gives_other_weights(order_for):
    first, second = (carry_out(order_for(toy.text_rows(), steps=1, seed=seed)) for seed in (1, 2))
    assert first.file != second.file


@pytest.mark.parametrize("seconds", [1, 6])
def test_too_short_a_budget_is_refused_and_leaves_nothing(order_for, monkeypatch, seconds):
    slow_steps(monkeypatch, 1)
    order = order_for(toy.text_rows(), seconds=seconds)
    with pytest.raises(Refusal, match=f"{seconds} seconds is too small"):
        carry_out(order)
    assert left_behind(order) == []


def test_a_run_stops_once_the_development_split_gets_worse_and_keeps_its_best_weights(order_for):
    french = [row.translation for row in toy.pair_rows("dev", 3)]
    rows = toy.text_rows() + [TextRow(language="sw", text=text, split="dev") for text in french]
    done = carry_out(order_for(rows, steps=200, batch=64, patience=1))
    checks = done.losses("training (development)")
    assert done.result.settings["steps"] < 100
    assert "had stopped improving" in done.log
    assert f"keeps the weights of step {min(checks, key=checks.get)}," in done.log
    model = done.reloaded()
    kept = bits_per_byte(surprise.surprises(model, surprise.hold_out(model, french)))
    assert kept == pytest.approx(min(checks.values()), abs=1e-3)


def test_a_patience_of_nothing_never_checks(order_for):
    done = carry_out(order_for(toy.text_rows() + toy.text_rows("dev", 1), steps=21, batch=32, patience=0))
    assert not done.losses("training (development)")


def with_memory_for(monkeypatch, tokens):
    logits = forward.token_logits

    def limited(model, batch):
        if sum(example.size for example in batch) > tokens:
            raise torch.OutOfMemoryError(NO_MEMORY)
        return logits(model, batch)

    monkeypatch.setattr(forward, "token_logits", limited)


def test_running_out_of_memory_halves_the_batch_and_learns_the_same(order_for, monkeypatch):
    whole = carry_out(order_for(toy.text_rows(), steps=10))
    with_memory_for(monkeypatch, 40)
    done = carry_out(order_for(toy.text_rows(), steps=10))
    assert done.log.count("Memory ran out") == 2
    assert done.losses() == pytest.approx(whole.losses(), abs=0.01)
    assert done.result.after == pytest.approx(whole.result.after, rel=0.01)


def test_no_memory_even_for_one_example_is_named(order_for, monkeypatch):
    with_memory_for(monkeypatch, 0)
    with pytest.raises(RuntimeError) as caught:
        carry_out(order_for(toy.task_rows("pos") + toy.text_rows(), "pos", adapter="stacked", steps=1))
    assert explain(caught.value).startswith("The machine ran out of memory")


@pytest.mark.parametrize("task", [None, "pos"])
def test_a_loss_that_is_not_finite_from_the_start_blames_the_base(order_for, base, tmp_path, task):
    broken = copy_of(base, tmp_path, "bert.embeddings.LayerNorm.bias")
    order = order_for(toy.task_rows("pos") + toy.text_rows(), task, model=broken)
    with pytest.raises(Refusal, match=r"finite number.* weights are damaged"):
        carry_out(order)
    assert left_behind(order) == []


def test_a_loss_that_stops_being_finite_blames_the_rate(order_for, monkeypatch):
    step = Optimiser.step
    monkeypatch.setattr(Optimiser, "step", lambda optimiser, rate: step(optimiser, 1e30 * rate))
    order = order_for(toy.text_rows())
    with pytest.raises(Refusal, match=r"finite number at step 2.* set a rate lower than 0\.003"):
        carry_out(order)
    assert left_behind(order) == []


@pytest.mark.parametrize("task", [None, "pos"])
def test_a_frozen_body_with_frozen_embeddings_is_refused(order_for, task):
    rows = toy.text_rows() + (toy.task_rows(task) if task else [])
    with pytest.raises(Refusal, match="nothing is left to train"):
        carry_out(order_for(rows, task, adapter="embeddings", embeddings=False, steps=1))


@pytest.mark.parametrize("writer", [adapters, checkpoint])
def test_a_full_disk_is_named_and_leaves_nothing(order_for, monkeypatch, writer):
    def fill_the_disk(tensors, path, metadata):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writer, "save_file", fill_the_disk)
    order = order_for(toy.text_rows(), steps=1)
    if writer is checkpoint:
        order.checkpoint = order.output.parent / "checkpoint"
    with pytest.raises(OSError) as caught:
        carry_out(order)
    assert explain(caught.value).startswith("The disk is full")
    assert left_behind(order) == []


def test_an_earlier_adapter_is_never_overwritten(trained):
    with pytest.raises(Refusal, match="already holds"):
        carry_out(trained["encoder"].order)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("content", [None, "{"])
def test_an_incomplete_or_damaged_base_is_refused(order_for, base, tmp_path, name, content):
    folder = shutil.copytree(base, tmp_path / "base", ignore=shutil.ignore_patterns(name))
    if content:
        (folder / name).write_text(content)
    with pytest.raises(Refusal, match="tokenizer" if "tokenizer" in name else "weights"):
        carry_out(order_for(toy.text_rows(), model=folder))


@pytest.mark.parametrize("name", [adapters.WEIGHTS, "adapter_config.json", "tokenizer.json", "kusanya.json"])
def test_a_damaged_adapter_is_refused(trained, tmp_path, name):
    folder = shutil.copytree(trained["encoder"].order.output, tmp_path / "adapter")
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(Refusal, match=r"damaged or incomplete|holds no adapter"):
        artifact.load(folder, CPU)


class Marker:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_no_code_of_a_models_repository_runs_in_training_or_reloading(order_for, bases, tmp_path):
    folder, ran = shutil.copytree(bases["decoder"], tmp_path / "base"), tmp_path / "ran"
    (folder / "custom_generate").mkdir()
    for name in ("own.py", "custom_generate/generate.py"):
        (folder / name).write_text(f"open({str(ran)!r}, 'w')")
    for name, more in {
        "config.json": {
            "auto_map": {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"},
            "attn_implementation": "eager",  # Transformers would as readily fetch a kernel named here.
        },
        "tokenizer_config.json": {"auto_map": {"AutoTokenizer": ["own.Tokenizer", "own.Tokenizer"]}},
    }.items():
        (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | more))
    done = carry_out(order_for(toy.text_rows(), model=folder, steps=1))
    assert done.reloaded().network.config._attn_implementation == "sdpa"
    assert not list(done.order.output.rglob("*.py"))

    (folder / "model.safetensors").unlink()
    torch.save({"lm_head.weight": Marker(ran)}, folder / "pytorch_model.bin")
    with pytest.raises(Refusal, match="weights could not be read"):
        Base.load(folder, CPU)
    assert not ran.exists()
