import math
import shutil
from collections import Counter
from itertools import islice
from random import Random

import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer

from training.engine import artifact, masking
from training.engine.batches import Example, training_batches
from training.engine.hardware import Hardware
from training.engine.model import HEADS, Model
from training.metrics.bits import bits_per_byte
from training.spec.bases import MASKED_ENCODERS
from training.spec.events import Result
from workbench.errors import Refusal

CPU = Hardware("cpu", bf16=False, reason="")
BATCH = [Example([2, 7, 8, 9, 3], [1, 3], [], 3), Example([2, 10, 3], [1], [], 1)]


def random_base(kind, base, folder, loader=AutoModelForMaskedLM):
    shutil.copytree(base, folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    tokens = {"vocab_size": len(AutoTokenizer.from_pretrained(base)), "pad_token_id": 0}
    config = AutoConfig.for_model(kind, max_position_embeddings=64, hidden_dim=32, **sizes, **tokens)
    loader.from_config(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("task", ["pos", "classify", None])
@pytest.mark.parametrize("kind", sorted(MASKED_ENCODERS))
def test_each_architecture_matches_its_stock_forward_pass_and_reloads(kind, task, base, order_for, tmp_path):
    folder = random_base(kind, base, tmp_path / "base")
    model = Model.fresh(folder, task, ["a", "b", "c"] if task else [], CPU, seed=0)
    with torch.no_grad():
        for weight in model.network.parameters():
            if weight.requires_grad:
                weight.normal_(std=0.1)
    batch = [*BATCH, Example(model.framed([7] * model.room), [model.room], [], 1)]
    stock = [model.network(input_ids=torch.tensor([example.ids])).logits[0] for example in batch]
    wanted = [
        row.mean(0)[None] if task == "classify" else row[e.positions]
        for row, e in zip(stock, batch, strict=True)
    ]
    torch.testing.assert_close(model.logits(batch), torch.cat(wanted))

    order = order_for([], task, model=str(folder))
    result = Result(metric="accuracy", before=None, after=None, scored_on=0)
    artifact.save(order.output, model, artifact.describe(order, None, model, result))
    torch.manual_seed(1)
    torch.testing.assert_close(artifact.load(order.output, CPU).logits(batch), model.logits(batch))


def test_a_fresh_adapter_leaves_the_base_as_it_was(base):
    stock = HEADS[None][0].from_pretrained(base)(torch.tensor([BATCH[0].ids])).logits[0, [1, 3]]
    torch.testing.assert_close(Model.fresh(base, None, [], CPU, seed=0).logits(BATCH[:1]), stock)


@pytest.mark.parametrize("kind", sorted(MASKED_ENCODERS))
def test_a_head_can_start_at_the_labels_frequencies(kind, base, tmp_path):
    model = Model.fresh(random_base(kind, base, tmp_path / "base"), "classify", ["a", "b"], CPU, seed=0)
    model.expect(Counter({"a": 4, "b": 94}))
    assert model.logits(BATCH).softmax(-1)[:, 1].tolist() == pytest.approx([0.95] * 2)


def test_bf16_gives_nearly_the_same_logits(base):
    exact = Model.fresh(base, None, [], CPU, seed=0).logits(BATCH)
    rough = Model.fresh(base, None, [], Hardware("cpu", bf16=True, reason=""), seed=0).logits(BATCH)
    assert 0 < (exact - rough).abs().max() < 0.1


def test_a_base_without_its_language_head_cannot_be_pretrained(base, tmp_path):
    with pytest.raises(Refusal, match="without its masked-language head"):
        Model.fresh(random_base("bert", base, tmp_path / "base", AutoModel), None, [], CPU, seed=0)


def test_a_twin_shares_only_the_frozen_weights(base):
    model = Model.fresh(base, "pos", ["a", "b"], CPU, seed=0)
    for mine, its in zip(model.network.parameters(), model.twin().network.parameters(), strict=True):
        assert torch.equal(mine, its)
        assert (mine is its) != mine.requires_grad


def test_a_long_text_is_masked_throughout_and_the_same_way_each_time(base):
    model, text = Model.fresh(base, None, [], CPU, seed=0), "mbwa ߒߞߏ " * 150
    held_out = masking.hold_out(model, text)
    assert held_out == masking.hold_out(model, text)
    assert sum(len(example.ids) - 2 for example in held_out.examples) == held_out.tokens == 300
    assert held_out.unknown == 150
    for example in held_out.examples:
        assert {example.ids[at] for at in example.positions} == {model.tokenizer.mask_token_id}


def test_a_model_that_guesses_evenly_costs_the_vocabularys_bits_over_a_tokens_bytes(base):
    model = Model.fresh(base, None, [], CPU, seed=0)
    torch.nn.init.zeros_(model.network.get_output_embeddings().weight)
    surprises = masking.surprises(model, [masking.hold_out(model, " Égypte" * 100)])
    assert bits_per_byte(surprises) == pytest.approx(math.log2(len(model.tokenizer)) / 8)


def test_batches_hold_little_padding():
    random = Random(0)
    lengths = iter(lambda: random.randint(3, 40), None)
    batches = list(islice(training_batches((Example([0] * n, [0], [0], n) for n in lengths), 128, 0), 100))
    padded = sum(len(batch) * max(example.size for example in batch) for batch in batches)
    assert sum(example.size for batch in batches for example in batch) > 0.95 * padded
