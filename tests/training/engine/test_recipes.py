import errno
import hashlib
import math
import shutil
from dataclasses import replace

import pytest
from safetensors.torch import load_file, save_file
from torch.nn.utils import clip_grad_norm_

from tests.training.engine import toy
from training.engine import artifact
from training.engine.dictionary import METHODS
from training.engine.recipes import train
from training.engine.run import Run
from training.engine.trouble import explain
from training.spec.card import Card
from training.spec.events import Log, Loss, Progress
from training.spec.rows import TextRow, WordRow
from workbench.errors import Refusal


def quietly(order):
    return train(Run(order, lambda event: None))


def weights(order):
    return (order.output / "adapter_model.safetensors").read_bytes()


def left_behind(order):
    return [path.name for path in order.output.parent.iterdir() if path != order.snapshot]


@pytest.mark.parametrize("task", ["pos", "ner", "classify"])
def test_the_dictionary_carries_french_labels_into_the_language(trained, task):
    _, _, result = trained[task]
    assert result.after >= 90
    assert result.after >= result.before + 20
    assert result.metric == ("f1" if task == "ner" else "accuracy")
    assert result.scored_on == 40
    assert sum("dialect" in score.name for score in result.scores) == 2


def rare_names(language, split, count):
    """One sentence in twelve has a name, and so one word in fifty."""
    rows = toy.labelled("ner", language, split, count)
    for number, row in enumerate(rows):
        if number % 12:
            at = row.tags.index("B-LOC")
            del row.tokens[at], row.tags[at]
    return rows


def test_rare_names_are_learnt(order_for):
    rows = toy.DICTIONARY + rare_names("fr", "train", 120) + rare_names("sw", "test", 120)
    result = quietly(order_for(rows, "ner"))
    assert result.after >= 90
    assert not any(note.startswith("The model gave") for note in result.notes)


@pytest.mark.parametrize("tested", [0, 24])
def test_a_model_that_gives_one_label_says_so_with_or_without_a_test_set(order_for, monkeypatch, tested):
    monkeypatch.setitem(METHODS, "classify", replace(METHODS["classify"], rate=0))
    rows = toy.labelled("classify", "fr", "train", 24) + toy.labelled("classify", "sw", "test", tested)
    result = quietly(order_for(toy.DICTIONARY + rows, "classify"))
    assert result.notes[0].startswith("The model gave the one label")


def test_pretraining_lowers_bits_per_byte(trained):
    _, _, result = trained[None]
    assert result.after < 0.8 * result.before
    assert (result.scores[0].name, result.scores[0].after) == ("Unknown tokens (%)", 0)


def test_the_baseline_takes_the_same_steps_and_the_run_explains_itself(trained):
    _, events, result = trained["pos"]
    steps = {
        series: [event.step for event in events if isinstance(event, Loss) and event.series == series]
        for series in ("before", "after")
    }
    assert steps["before"] == steps["after"]
    assert steps["after"][-1] == result.settings["steps"]
    fractions = [event.fraction for event in events if isinstance(event, Progress)]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    log = " ".join(event.message for event in events if isinstance(event, Log))
    assert "covers 100%" in log
    assert "overfit" in log


def test_the_card_names_the_snapshot_and_no_path_but_the_base(trained):
    order, _, result = trained["pos"]
    card = Card.read(order.output)
    assert card.snapshot == hashlib.sha256((order.snapshot / "manifest.json").read_bytes()).hexdigest()
    assert (card.result, card.base, card.seed) == (result, order.model, 0)
    for path in order.output.iterdir():
        assert str(order.output.parent).encode() not in path.read_bytes()


def test_held_out_rows_never_reach_the_weights_and_a_run_without_them_says_so(trained, order_for):
    rows = [row for row in toy.task_rows("pos") if getattr(row, "split", "") != "test"]
    rows += toy.labelled("pos", "sw", "dev", 20) + toy.labelled("pos", "fr", "test", 20)
    order = order_for(rows, "pos")
    result = quietly(order)
    assert weights(order) == weights(trained["pos"][0])
    assert (result.before, result.after, result.scored_on) == (None, None, 0)
    assert "--task pos --split test" in result.notes[0]


def test_held_out_text_never_reaches_the_weights(trained, order_for):
    order = order_for([row for row in toy.text_rows() if row.split == "train"])
    result = quietly(order)
    assert weights(order) == weights(trained[None][0])
    assert result.after is None
    assert "could not be measured" in result.notes[0]


def test_the_languages_own_labels_teach_what_the_dictionary_lacks(order_for):
    rows = toy.DICTIONARY[:1] + toy.task_rows("pos")[len(toy.DICTIONARY) :]
    result = quietly(order_for(rows + toy.labelled("pos", "sw", "train", 200), "pos"))
    assert result.after >= 90 > result.before + 20


def test_a_short_budget_cuts_both_trainings_alike_and_leaves_time_to_save(order_for, monkeypatch):
    now, events = [0.0], []
    monkeypatch.setattr("time.monotonic", lambda: now[0])

    def slow_step(*arguments, **options):
        now[0] += 0.5
        return clip_grad_norm_(*arguments, **options)

    monkeypatch.setattr("torch.nn.utils.clip_grad_norm_", slow_step)
    run = Run(order_for(toy.task_rows("pos"), "pos", seconds=40), events.append, started=0.0)
    result = train(run)
    assert 30 <= result.settings["steps"] < 38
    assert run.left() >= 2
    assert [(e.series, e.step) for e in events if isinstance(e, Loss)][-2:] == [
        ("before", result.settings["steps"]),
        ("after", result.settings["steps"]),
    ]

    order = order_for(toy.task_rows("pos"), "pos", seconds=10)
    with pytest.raises(Refusal, match="10 seconds is too small"):
        train(Run(order, events.append, started=now[0]))
    assert left_behind(order) == []


def test_a_loss_that_is_not_finite_stops_the_run(order_for, base, tmp_path):
    broken = shutil.copytree(base, tmp_path / "broken")
    tensors = load_file(broken / "model.safetensors")
    tensors["bert.embeddings.LayerNorm.bias"][0] = math.nan
    save_file(tensors, broken / "model.safetensors")
    order = order_for(toy.text_rows(), model=str(broken))
    with pytest.raises(Refusal, match="finite"):
        quietly(order)
    assert left_behind(order) == []


@pytest.mark.parametrize(
    ("lost", "cause"), [("model.safetensors", "weights"), ("tokenizer.json", "tokenizer")]
)
def test_an_incomplete_base_is_refused(order_for, base, tmp_path, lost, cause):
    folder = shutil.copytree(base, tmp_path / "base", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(Refusal, match=cause):
        quietly(order_for(toy.text_rows(), model=str(folder)))


def test_a_full_disk_is_named_and_leaves_nothing(order_for, monkeypatch):
    def fill_the_disk(folder, model, card):
        (folder / "half").write_text("written")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(artifact, "save", fill_the_disk)
    order = order_for(toy.text_rows()[:30])
    with pytest.raises(OSError) as caught:
        quietly(order)
    assert explain(caught.value).startswith("The disk is full")
    assert left_behind(order) == []


def test_an_earlier_adapter_is_never_overwritten(trained):
    with pytest.raises(Refusal, match="already holds"):
        quietly(trained["pos"][0])


def test_a_dictionary_with_swapped_columns_is_refused(order_for):
    swapped = [WordRow(language="sw", headword="chien", gloss="mbwa", gloss_language="fr")]
    with pytest.raises(Refusal, match="swapped"):
        quietly(order_for(swapped + toy.labelled("pos", "fr", "train", 20), "pos"))


def test_a_script_that_the_base_lacks_is_refused(order_for):
    with pytest.raises(Refusal, match="covers the script"):
        quietly(order_for([TextRow(language="sw", text="ߒߞߏ ߞߊ߲")] * 20))
