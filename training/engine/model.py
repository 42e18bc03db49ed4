"""A base model with what a run adds to it: adapters, trained embeddings and a head for labels."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import nn

from training.engine.base import Base
from training.engine.classifier import Classifier
from training.engine.lora import Lora
from training.engine.tables import Head, Lookup, Table
from training.engine.vocabulary import Grown


class Model(nn.Module):
    """Until it is trained, it gives what its base gives. Models of one base share its weights."""

    def __init__(self, base: Base, labels: Sequence[str] = ()) -> None:
        super().__init__()
        self.base, self.hardware, self.labels = base, base.hardware, list(labels)
        self.tokenizer = base.tokenizer
        self.has_loose_rows = False
        """Embeddings that came with an earlier adapter stay as they are, unless others join them."""
        network = copy.deepcopy(base.network, {id(weight): weight for weight in base.network.parameters()})
        self.loras = {name: Lora(linear, base.in_bf16) for name, linear in base.linears.items()}
        for name, lora in self.loras.items():
            network.set_submodule(name, lora)

        inputs, outputs = network.get_input_embeddings(), network.get_output_embeddings()
        self.inputs = Table(inputs.weight.detach())
        tied = outputs.weight.data_ptr() == inputs.weight.data_ptr()
        self.outputs = self.inputs if tied else Table(outputs.weight.detach())
        self.head = Head(self.outputs, outputs.bias)
        lookup = Lookup(self.inputs, float(getattr(inputs, "embed_scale", 1)))
        for name, module in list(network.named_modules(remove_duplicate=False)):
            if module is outputs:
                network.set_submodule(name, self.head)
            elif isinstance(module, nn.Embedding) and module.weight is inputs.weight:
                network.set_submodule(name, lookup)
        self.network: Any = network

        self.classifier = Classifier(base.width, max(1, len(labels)), base.hardware.device)
        self.eval()
        self.learn()

    @property
    def tables(self) -> list[Table]:
        return [self.inputs] if self.outputs is self.inputs else [self.inputs, self.outputs]

    @property
    def rank(self) -> int:
        """Of all its adapters together."""
        return len(next(iter(self.loras.values())).factors()[0])

    @property
    def is_new(self) -> bool:
        """Whether its adapters have yet to learn anything."""
        return not any(lora.factors()[1].any() for lora in self.loras.values())

    def grow(self, grown: Grown) -> None:
        """Take up a tokenizer that continues the present one."""
        self.read_with(grown.tokenizer)
        self.has_loose_rows = True
        for table in self.tables:
            table.blend(grown.old, grown.blends)

    def read_with(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        for table in self.tables:
            table.lengthen(len(tokenizer))
        self.head.lengthen()

    def loosen(self, ids: Iterable[int]) -> None:
        """Let these tokens' embeddings be trained, as new tokens' are."""
        ids, self.has_loose_rows = sorted(ids), True
        for table in self.tables:
            table.put(ids)

    def stack(self, rank: int, seed: int) -> None:
        generator = torch.Generator().manual_seed(seed)
        for lora in self.loras.values():
            lora.stack(rank, generator)

    @torch.no_grad()
    def take_task(self, other: "Model") -> None:
        """Stack the other's top adapter on this one's, and take its head."""
        self.stack(0, 0)
        for lora, theirs in zip(self.loras.values(), other.loras.values(), strict=True):
            lora.put(theirs.down, theirs.up)
        self.classifier.load_state_dict(other.classifier.state_dict())

    def learn(self, *, adapter: bool = False, embeddings: bool = False, labels: bool = False) -> None:
        """Choose what training changes."""
        self.requires_grad_(False)
        for lora in self.loras.values():
            lora.down.requires_grad_(adapter and len(lora.down) > 0)
            lora.up.requires_grad_(adapter and len(lora.down) > 0)
        for weight in (*(table.rows for table in self.tables), self.head.bias):
            if weight is not None:
                weight.requires_grad_(embeddings and self.has_loose_rows and len(self.inputs.ids) > 0)
        self.classifier.requires_grad_(labels)

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """With no opening or closing tokens. Text that spells a special token stays text."""
        if not texts:
            return []
        return list(
            self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True).input_ids
        )

    def framed(self, ids: Sequence[int]) -> list[int]:
        """An input as this family of models expects it."""
        tokenizer = self.tokenizer
        if self.base.family == "encoder":
            return [tokenizer.cls_token_id, *ids, tokenizer.sep_token_id]
        if self.base.family == "decoder":
            opening = tokenizer.bos_token_id
            return [tokenizer.eos_token_id if opening is None else opening, *ids]
        return [*ids, tokenizer.eos_token_id]
