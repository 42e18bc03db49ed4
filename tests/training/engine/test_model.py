"""The engine's own forward pass, loss and files, against Transformers' and PEFT's."""

import json
import math
import shutil
from itertools import islice
from random import Random
from types import SimpleNamespace

import peft
import pytest
import torch
from torch.nn.functional import cross_entropy
from transformers import AttentionInterface, AutoConfig, AutoModel, AutoTokenizer

from training.engine import adapters, forward, shortlist, surprise, vocabulary
from training.engine.base import CLASSES, Base
from training.engine.batches import Labels, Matches, Tokens, interleaved, take, training_batches
from training.engine.hardware import Hardware
from training.engine.losses import BatchLoss, shortlist_for
from training.engine.model import Model
from training.engine.objectives import Objectives
from training.engine.packing import Layout, packed
from training.engine.readme import PEFT_CLASSES
from training.metrics.bits import bits_per_byte
from training.spec.bases import FAMILY, TYPES

CPU = Hardware("cpu", bf16=False, reason="")
TEXTS = ["mbwa anakula ߒߞߏ samaki mzuri .", "paka ߞߏ", "simba mkali anaona Misri ߏ mtoto anafuata paka ."]


def random_base(kind, bases, folder, loader=None, **changes):
    shutil.copytree(bases[FAMILY[kind]], folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    sizes |= {"num_key_value_heads": 1, "head_dim": 8, "hidden_dim": 32, "d_ff": 32, "d_kv": 8}
    tokens = {"vocab_size": len(AutoTokenizer.from_pretrained(folder)), "pad_token_id": 0}
    tokens |= {"decoder_start_token_id": 0, "bos_token_id": 0, "eos_token_id": 0}
    config = AutoConfig.for_model(kind, max_position_embeddings=64, **sizes, **tokens, **changes)
    torch.manual_seed(0)
    network = (loader or CLASSES[FAMILY[kind]]).from_config(config)
    with torch.no_grad():
        for weight in network.parameters():
            weight += 0.1 * torch.randn_like(weight)
    network.save_pretrained(folder)
    return folder


def changed(folder, labels=()):
    """A model with new letters, trained old tokens and two stacked adapters, all far from their start."""
    model = Model(Base.load(folder, CPU), labels)
    model.grow(vocabulary.grow(model.tokenizer, TEXTS, pieces=4))
    model.loosen(model.encode(["mbwa paka"])[0])
    for seed in range(2):
        model.stack(2, seed)
        model.learn(adapter=True, embeddings=True, labels=True)
        with torch.no_grad():
            for weight in model.trained().values():
                weight += 0.1 * torch.randn_like(weight)
    return model


def examples_of(model):
    return list(islice(Objectives(model, 40, 0.4, Random(0)).of_text(TEXTS), 3))


def stock_logits(network, example):
    ids = torch.tensor([example.ids])
    if example.positions is None:
        return network(input_ids=ids, labels=torch.tensor([example.targets])).logits[0]
    return network(input_ids=ids).logits[0, example.positions]


@pytest.mark.parametrize(
    ("kind", "changes"), [*((kind, {}) for kind in FAMILY), ("llama", {"tie_word_embeddings": True})]
)
def test_the_fast_loss_and_its_gradients_are_the_stock_models_and_survive_saving(
    kind, changes, bases, tmp_path
):
    folder = random_base(kind, bases, tmp_path / "base", **changes)
    model = changed(folder)
    batch = examples_of(model)
    (loss := BatchLoss(model, batch, None, 0).of(batch)).backward()

    adapters.write(tmp_path, model, str(folder), None)
    stock = getattr(peft, PEFT_CLASSES[FAMILY[kind]]).from_pretrained(tmp_path, is_trainable=True).eval()
    logits = torch.cat([stock_logits(stock, example) for example in batch])
    (wanted := cross_entropy(logits, torch.tensor([t for e in batch for t in e.targets]))).backward()
    torch.testing.assert_close(forward.token_logits(model, batch), logits, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(loss, wanted)
    for name, lora in model.loras.items():
        layer = stock.get_base_model().get_submodule(name)
        torch.testing.assert_close(
            lora.down.grad, layer.lora_A["default"].weight.grad[2:], atol=1e-4, rtol=1e-3
        )
        torch.testing.assert_close(
            lora.up.grad, layer.lora_B["default"].weight.grad[:, 2:], atol=1e-4, rtol=1e-3
        )
    rows = [weight.grad for name, weight in stock.named_parameters() if "trainable_tokens_delta" in name]
    torch.testing.assert_close([table.rows.grad for table in model.tables], rows, atol=1e-4, rtol=1e-3)

    again = adapters.read(tmp_path, model.base, [])
    assert again.encode(TEXTS) == model.encode(TEXTS)
    torch.testing.assert_close(forward.token_logits(again, batch), forward.token_logits(model, batch))


@pytest.mark.parametrize("kind", TYPES["encoder"])
def test_a_tagger_gives_what_peft_gives_from_its_files(kind, bases, tmp_path):
    folder = random_base(kind, bases, tmp_path / "base")
    model = changed(folder, ["a", "b", "c"])
    inputs = [model.framed(ids) for ids in [*model.encode(TEXTS), [7] * model.base.room]]
    batch = [Labels(ids, [(1, 2), (0, len(ids))], []) for ids in inputs]
    adapters.write(tmp_path, model, str(folder), None)
    stock = peft.AutoPeftModelForTokenClassification.from_pretrained(tmp_path, num_labels=3)
    tables = [stock(input_ids=torch.tensor([ids])).logits[0] for ids in inputs]
    wanted = torch.stack([row for table in tables for row in (table[1], table.mean(0))])
    for ours in (model, adapters.read(tmp_path, model.base, model.labels)):
        torch.testing.assert_close(forward.label_logits(ours, batch), wanted, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("family", TYPES)
def test_a_fresh_adapter_leaves_the_base_as_it_was_and_shares_its_weights(family, bases):
    base = Base.load(bases[family], CPU)
    model = Model(base)
    model.loosen(range(5, 20))
    model.stack(4, 0)
    batch = examples_of(model)
    wanted = torch.cat([stock_logits(base.network, example) for example in batch])
    torch.testing.assert_close(forward.token_logits(model, batch), wanted, atol=1e-4, rtol=1e-4)
    assert all(model.loras[name].weight is linear.weight for name, linear in base.linears.items())


@pytest.mark.parametrize("family", TYPES)
def test_bf16_gives_nearly_the_same_loss(family, bases):
    losses = []
    for bf16 in (False, True):
        torch.manual_seed(0)
        model = changed(bases[family])
        model.hardware = Hardware("cpu", bf16, "")
        batch = examples_of(model)
        (loss := BatchLoss(model, batch, None, 0).of(batch)).backward()
        losses.append(loss.item())
    assert losses[0] != losses[1] == pytest.approx(losses[0], rel=0.02)


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("lengths", [[5, 2, 7], [4, 4]])
def test_attention_in_bf16_keeps_the_inputs_apart_as_it_does_in_fp32(causal, lengths):
    inputs = torch.randn(3, 1, 2, sum(lengths), 8, generator=torch.Generator().manual_seed(0))
    network = SimpleNamespace(config=SimpleNamespace(_attn_implementation=None))
    with packed(network, Layout(lengths, causal, "cpu")):
        attend = AttentionInterface()[network.config._attn_implementation]
        exact, quick = (attend(None, *each)[0].float() for each in (inputs, inputs.bfloat16()))
    torch.testing.assert_close(quick, exact, atol=0.03, rtol=0)


def test_a_batchs_loss_is_the_same_however_it_is_cut(base):
    model = changed(base, ["a", "b"])
    inputs = [model.framed(ids) for ids in model.encode(TEXTS)]
    batch = [*examples_of(model), Matches(inputs, inputs[::-1]), Labels(inputs[0], [(1, 2)], [[0.3, 0.7]])]
    loss = BatchLoss(model, batch, None, 0)
    torch.testing.assert_close(sum(loss.of([example]) for example in batch), loss.of(batch))


def test_the_sampled_softmax_is_close_to_the_full_one_on_average(bases, monkeypatch):
    monkeypatch.setattr(shortlist, "SIZE", 100)
    model = changed(bases["decoder"])
    batch = examples_of(model)
    likely = shortlist_for(model, batch)
    draws = [BatchLoss(model, batch, likely, seed) for seed in range(40)]
    assert max(len(draw.candidates.ids) for draw in draws) < len(model.tokenizer) / 2
    sampled = sum(draw.of(batch).item() for draw in draws) / len(draws)
    assert sampled == pytest.approx(BatchLoss(model, batch, None, 0).of(batch).item(), abs=0.03)


def test_a_base_knows_whether_it_has_its_head(bases, tmp_path):
    assert Base.load(bases["encoder"], CPU).has_head
    assert not Base.load(random_base("bert", bases, tmp_path / "base", AutoModel), CPU).has_head


def test_no_code_of_a_models_repository_runs(base, tmp_path):
    folder = shutil.copytree(base, tmp_path / "base")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for name, classes in {
        "config.json": {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"},
        "tokenizer_config.json": {"AutoTokenizer": ["own.Tokenizer", "own.Tokenizer"]},
    }.items():
        (folder / name).write_text(
            json.dumps(json.loads((folder / name).read_text()) | {"auto_map": classes})
        )
    assert Base.load(folder, CPU).family == "encoder"
    assert not (tmp_path / "ran").exists()


def even_guesser(folder):
    model = Model(Base.load(folder, CPU))
    model.outputs.frozen.zero_()
    return model


@pytest.mark.parametrize(("word", "pieces"), [(" Égypte", 1), (" akam", 4)])
def test_an_even_guesser_pays_the_vocabularys_bits_for_each_piece_of_a_word(base, word, pieces):
    model = even_guesser(base)
    bits = bits_per_byte(surprise.surprises(model, surprise.hold_out(model, [word * 200])))
    assert bits == pytest.approx(pieces * math.log2(len(model.tokenizer)) / len(word.encode()))


def test_tokenizers_are_asked_for_the_same_words_and_unknown_letters_are_not_free(base):
    stock, text = even_guesser(base), "ߒߞ " * 200
    (unknown,), (known,) = surprise.hold_out(stock, [text]), surprise.hold_out(changed(base), [text])
    assert unknown.bytes == known.bytes
    assert (unknown.unknown, known.unknown, known.spelling) == (200, 0, 0)
    assert unknown.spelling == pytest.approx(2 * math.log(3) * unknown.bytes / 5, rel=0.02)


def test_no_input_joins_two_documents(bases):
    model = Model(Base.load(bases["decoder"], CPU))
    stream = Objectives(model, 20, 0, Random(0)).of_text([" mbwa" * 50, " paka" * 7])
    texts = {model.tokenizer.decode(e.targets, skip_special_tokens=True) for e in islice(stream, 20)}
    assert {frozenset(text.split()) for text in texts} == {frozenset(["mbwa"]), frozenset(["paka"])}


def test_streams_get_their_shares_of_the_tokens():
    short, long = (iter(lambda n=n: Tokens([n] * n, [0], [0]), None) for n in (3, 30))
    taken = take(interleaved([(short, 0.8), (long, 0.2)]), 3000)
    assert sum(example.size for example in taken if example.size == 3) == pytest.approx(2400, abs=30)


def test_sorted_batches_hold_little_padding():
    random = Random(0)
    lengths = iter(lambda: random.randint(3, 40), None)
    batches = list(islice(training_batches((Tokens([0] * n, [0], [0]) for n in lengths), 128, 0, 32), 100))
    padded = sum(len(batch) * max(example.size for example in batch) for batch in batches)
    assert sum(example.size for batch in batches for example in batch) > 0.95 * padded
