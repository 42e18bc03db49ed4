"""A sequence-to-sequence model with a LoRA adapter and a vocabulary of its own."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Self

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoModelForSeq2SeqLM
from transformers.activations import NewGELUActivation

from training.engine import vocabulary
from training.engine.batches import Example
from training.engine.hardware import Hardware
from training.engine.model import RANK, load_tokenizer, load_weights
from training.engine.vocabulary import InputRows, OutputRows

ROWS_FILE = "new_tokens.safetensors"
IGNORED = -100
OWN_SHARE = 0.3
"""The least that a new word's spelling counts for in its first embedding, which keeps like words apart."""


@dataclass
class Seq2Seq:
    network: Any
    tokenizer: Any
    hardware: Hardware
    rows: dict[str, torch.Tensor]
    """The new pieces' rows, once they are settled."""

    @classmethod
    def saved(cls, base: Path, folder: Path, hardware: Hardware) -> Self:
        network = PeftModel.from_pretrained(_load(base), folder, torch_device="cpu")
        model = cls(network.to(hardware.device).eval(), load_tokenizer(folder, None), hardware, {})
        model.settle(load_file(folder / ROWS_FILE))
        return model

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(texts)).input_ids if texts else []

    def padded(self, sequences: Sequence[list[int]], filler: int) -> torch.Tensor:
        width = max(map(len, sequences))
        return torch.tensor(
            [ids + [filler] * (width - len(ids)) for ids in sequences], device=self.hardware.device
        )

    def loss(self, batch: Sequence[Example]) -> torch.Tensor:
        network, pad = self.network.get_base_model(), self.tokenizer.pad_token_id
        inputs = self.padded([example.ids for example in batch], pad)
        start = network.config.decoder_start_token_id
        written = self.padded([[start, *example.targets] for example in batch], pad)
        with self.hardware.autocast():
            logits = network(
                input_ids=inputs,
                attention_mask=inputs != pad,
                decoder_input_ids=written[:, :-1],
                use_cache=False,
            ).logits
        wanted = written[:, 1:]
        wanted = network.get_output_embeddings().places[wanted].masked_fill(wanted == pad, IGNORED)
        return nn.functional.cross_entropy(logits.float().flatten(0, 1), wanted.flatten())

    def groups(self) -> list[dict[str, Any]]:
        return [{"params": [w for w in self.network.parameters() if w.requires_grad], "share": 1.0}]

    @torch.no_grad()
    def settle(self, rows: dict[str, torch.Tensor] | None = None) -> None:
        """End training: join the new rows to the old, and the adapter to the layers."""
        network = self.network.get_base_model()
        ends = {"input": network.get_input_embeddings(), "output": network.get_output_embeddings()}
        self.rows = rows or {name: end.new.cpu() for name, end in ends.items()}
        old = len(self.tokenizer) - len(self.rows["input"])
        inputs, outputs = (
            torch.cat([end.weight[:old], self.rows[name].to(end.weight.device)]) for name, end in ends.items()
        )
        network.set_input_embeddings(nn.Embedding.from_pretrained(inputs))
        head = nn.Linear(outputs.shape[1], len(outputs), bias=False, device="meta")
        head.weight = nn.Parameter(outputs)
        network.set_output_embeddings(head)
        self.network.merge_adapter()
        self.network.eval()

    def save(self, folder: Path) -> None:
        save_file(self.rows, folder / ROWS_FILE)


class Growing:
    """A base model's tokenizer with new pieces. It encodes the data, which then decides what is trained."""

    def __init__(self, base: Path, texts: Collection[str], words: Mapping[str, Mapping[str, float]]) -> None:
        """`words` are to have a piece each, which starts near the words that they are mapped to."""
        self.base, self.words = base, words
        self.old = load_tokenizer(base, None)
        self.tokenizer, self.pieces = vocabulary.extended(self.old, texts, words)

    def fresh(self, used: set[int], hardware: Hardware, seed: int) -> Seq2Seq:
        """A new adapter, whose head scores only the pieces in `used` for as long as it trains."""
        torch.manual_seed(seed)
        lora = LoraConfig(task_type="SEQ_2_SEQ_LM", r=RANK, lora_alpha=2 * RANK, target_modules="all-linear")
        adapted = get_peft_model(_load(self.base), lora)
        network: Any = adapted.get_base_model()
        inputs, outputs = (
            end.weight.detach()[: len(self.old)]
            for end in (network.get_input_embeddings(), network.get_output_embeddings())
        )
        plain = set(range(len(self.old))) - set(self.old.all_special_ids)
        spare = sorted(plain - used or plain)
        Random(seed).shuffle(spare)
        blends = [self._blend(piece, spare[n % len(spare)]) for n, piece in enumerate(self.pieces)]
        network.set_input_embeddings(InputRows(inputs, blends))
        network.set_output_embeddings(OutputRows(outputs, blends, used))
        return Seq2Seq(adapted.to(hardware.device).eval(), self.tokenizer, hardware, {})

    def _blend(self, piece: str, spare: int) -> dict[int, float]:
        """A letter is part its bare form and part a spare piece, which the model knows how to copy."""
        if (like := self.words.get(word := piece[1:])) is None:
            bare = self.old.get_vocab().get(unicodedata.normalize("NFD", piece)[0], spare)
            return {bare: 1.0, spare: 1.0}
        blend = dict[int, float]()
        for text, share in [*like.items(), (word.lower(), max(OWN_SHARE, 1 - sum(like.values())))]:
            for old in (ids := self.old(text, add_special_tokens=False).input_ids):
                blend[old] = blend.get(old, 0) + share / len(ids)
        return blend


def _load(base: Path) -> Any:
    network, _ = load_weights(AutoModelForSeq2SeqLM, base)
    for module in list(network.modules()):
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = nn.GELU("tanh")  # The same function, in one pass over memory instead of seven.
    return network
