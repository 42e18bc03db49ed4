"""Each objective teaches a tiny model, and what it learnt comes back from its files."""

from statistics import fmean

import pytest
import torch

from tests.training.engine import toy
from tests.training.engine.running import CPU, carry_out
from training.engine import adapters, forward, objectives, surprise
from training.engine.base import Base
from training.engine.batches import Tokens
from training.engine.model import Model
from training.metrics.bits import bits_per_byte
from training.spec.bases import OWN_OBJECTIVE
from training.spec.rows import ForeignRow, TextRow
from workbench.errors import Refusal

PARALLEL = toy.text_rows("train", 10) + toy.ENGLISH + toy.pair_rows("train", 200)
PAIRS = list({(row.text, row.translation): 0 for row in toy.pair_rows("test", 20)})


def bits(model, rows):
    texts = [row.text for row in rows if type(row) is TextRow and row.split == "test"]
    return bits_per_byte(surprise.surprises(model, surprise.hold_out(model, texts)))


def in_nko(rows):
    letters = {code: 0x7CA + code - ord("a") for code in range(ord("a"), ord("z") + 1)}
    return [row.model_copy(update={"text": row.text.lower().translate(letters)}) for row in rows]


@pytest.mark.parametrize(("family", "objective"), OWN_OBJECTIVE.items())
def test_each_family_learns_by_its_own_objective_and_reloads_with_the_same_score(trained, family, objective):
    done = trained[family]
    result = done.result
    assert result.settings["objectives"] == [objective]
    assert result.after < 0.75 * result.before
    assert bits(done.reloaded(), toy.text_rows()) == pytest.approx(result.after, rel=1e-5)
    assert (result.scored_on, result.is_worse) == (30, False)
    assert [score.name for score in result.scores] == ["Unknown tokens (%)", "Bits per byte of English"]


def loss_of_a_noun(model, ours, theirs):
    """Of the first word, which nothing but the translation gives away."""
    ours, theirs = model.encode([ours, theirs])
    tokenizer = model.tokenizer
    if model.base.family == "encoder":
        example = objectives.masked(model, [*ours, tokenizer.sep_token_id, *theirs], [0])
    elif model.base.family == "decoder":
        ids = model.framed([*theirs, *model.encode(["\n"])[0]])
        example = Tokens(ids, ours[:1], [len(ids) - 1])
    else:
        example = Tokens(model.framed(theirs), ours[:1])
    return -forward.token_logits(model, [example]).log_softmax(-1)[0, ours[0]].item()


@pytest.mark.parametrize("family", OWN_OBJECTIVE)
def test_translation_language_modelling_learns_to_read_the_other_side(order_for, bases, family):
    settings = {"texts": ["parallel"], "objectives": ["translation"], "steps": 90, "batch": 192, "rank": 16}
    model = carry_out(order_for(PARALLEL, model=bases[family], **settings)).reloaded()
    wrong = {ours: next(b for _, b in PAIRS if b.split()[0] != theirs.split()[0]) for ours, theirs in PAIRS}
    helped = fmean(loss_of_a_noun(model, *pair) for pair in PAIRS)
    misled = fmean(loss_of_a_noun(model, *pair) for pair in wrong.items())
    assert helped + 0.5 < misled


def share_matched(model):
    ours, theirs = (
        forward.meanings(model, [model.framed(ids) for ids in model.encode(side)])
        for side in zip(*PAIRS, strict=True)
    )
    return ((ours @ theirs.T).argmax(1) == torch.arange(len(PAIRS))).float().mean().item()


@pytest.mark.parametrize("family", ["encoder", "encoder-decoder"])
def test_the_contrastive_objective_brings_a_sentence_to_its_translation(order_for, bases, family):
    settings = {"texts": ["parallel"], "objectives": ["contrastive"], "steps": 20}
    model = carry_out(order_for(PARALLEL, model=bases[family], **settings)).reloaded()
    assert share_matched(Model(model.base)) < 0.5 < 0.8 < share_matched(model)
    # A decoder that the objective never reached still has the adapter's rank, as PEFT's format requires.
    assert {len(lora.down) for lora in model.loras.values()} == {8}


def test_new_embeddings_learn_a_new_script_under_a_frozen_body(order_for):
    rows = in_nko(toy.text_rows("train") + toy.text_rows("test", 30)) + toy.ENGLISH
    done = carry_out(order_for(rows, adapter="embeddings", new_tokens=40))
    model, unknown = done.reloaded(), done.result.scores[0]
    assert model.rank == 0
    assert unknown.before > 70 > 0 == unknown.after
    assert done.result.after < 0.6 * done.result.before
    assert bits(model, rows) == pytest.approx(done.result.after, rel=1e-5)
    assert any("unknown to the base model" in note for note in done.result.notes)


def test_a_run_goes_on_from_a_parent_and_keeps_its_adapter_frozen(trained, order_for):
    parent = trained["encoder"]
    done = carry_out(order_for(toy.text_rows(), parent=parent.order.output, steps=10, rate=0.0005, rank=4))
    assert done.losses()[5] < 0.5 * parent.losses()[5]
    for name, weight in parent.weights.items():
        if "lora_A" in name:
            assert len(done.weights[name]) == 12
            assert torch.equal(done.weights[name][:8], weight)


def test_by_default_all_kinds_of_text_are_mixed_and_a_related_script_is_read(order_for):
    related = [ForeignRow(language="nqo", text=row.text) for row in in_nko(toy.text_rows("dev", 20))]
    french = [ForeignRow(language="fr", text=row.translation) for row in toy.pair_rows("other", 20)]
    rows = toy.text_rows() + toy.pair_rows("train", 20) + toy.DICTIONARY + related + french
    done = carry_out(order_for(rows, texts=None, related=["nqo"], steps=20))
    assert done.result.settings["texts"] == ["own", "related", "replay", "parallel", "synthetic"]
    assert done.result.after < done.result.before
    model = done.reloaded()
    assert model.tokenizer.unk_token_id not in model.encode([related[0].text])[0]


def test_held_out_text_never_reaches_the_weights_and_a_run_without_it_says_so(trained, order_for):
    done = carry_out(order_for(toy.text_rows("train") + toy.ENGLISH))
    assert done.file == trained["encoder"].file
    assert done.result.after is None
    assert "could not be measured" in done.result.notes[0]


def test_a_run_that_made_things_worse_says_so(order_for):
    french = [TextRow(language="sw", text=row.translation, split="test") for row in toy.pair_rows("test", 20)]
    rows = toy.text_rows("train") + french + toy.ENGLISH
    result = carry_out(order_for(rows, steps=20, rate=0.015)).result
    assert result.is_worse
    assert "made the score worse" in result.notes[0]
    assert result.notes[-1].startswith("English now costs")


def test_another_familys_objective_is_refused(order_for):
    with pytest.raises(Refusal, match="objective on text is masked, not causal"):
        carry_out(order_for(toy.text_rows(), objectives=["causal"]))


def test_a_parent_of_another_base_is_refused(trained, bases):
    with pytest.raises(Refusal, match="does not fit its base model"):
        adapters.read(trained["decoder"].order.output, Base.load(bases["encoder"], CPU), [])
