"""Running inputs of many lengths as one row with no padding. Only attention sees them apart."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import torch
from transformers import AttentionInterface

# Those whose attention is plain, with no window and no bias by distance.
PACKED_TYPES = frozenset(
    {"bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta", "gpt2", "gpt_neox", "llama"}
    | {"qwen2", "qwen3"}
)
WIDEST_PLAIN = 512
"""Past this many tokens, attention's weights are too large to keep."""
_NAME = "kusanya_packed"


class Layout:
    """Where each token of the packed row stands in a grid that has a row for each input."""

    def __init__(self, lengths: Sequence[int], causal: bool, device: str) -> None:
        self.rows, self.width, self.causal = len(lengths), max(lengths), causal
        filled = torch.arange(self.width) < torch.tensor(lengths)[:, None]
        self.even = min(lengths) == self.width
        self.places = filled.flatten().nonzero()[:, 0].to(device)
        # Padding comes last, so a causal model never sees it.
        self.mask = None if causal or self.even else filled[:, None, None].to(device)

    @cached_property
    def barred(self) -> torch.Tensor:
        """What to add to attention's scores, on a CPU in bf16."""
        bars = torch.zeros(self.width, self.width, dtype=torch.bfloat16)
        if self.causal:
            return bars.fill_(-torch.inf).triu_(1)
        return bars[0] if self.mask is None else torch.where(self.mask, bars[0], -torch.inf)

    def spread(self, packed: torch.Tensor) -> torch.Tensor:
        tokens = packed[0].transpose(0, 1)
        if not self.even:
            grid = tokens.new_zeros(self.rows * self.width, *tokens.shape[1:])
            tokens = grid.index_copy_(0, self.places, tokens)
        return tokens.unflatten(0, (self.rows, self.width)).transpose(1, 2)

    def gather(self, grid: torch.Tensor) -> torch.Tensor:
        tokens = grid.transpose(1, 2).flatten(0, 1)
        return (tokens if self.even else tokens.index_select(0, self.places))[None]


_layout: ContextVar[Layout] = ContextVar("layout")


def _attend(
    module: Any, *inputs: torch.Tensor, scaling: float | None = None, dropout: float = 0.0, **_: Any
) -> tuple[torch.Tensor, None]:
    layout = _layout.get()
    query, key, value = (layout.spread(each.to(inputs[2].dtype)) for each in inputs[:3])
    if (groups := query.shape[1] // key.shape[1]) > 1:
        key, value = key.repeat_interleave(groups, 1), value.repeat_interleave(groups, 1)
    if query.is_cpu and query.dtype == torch.bfloat16 and layout.width <= WIDEST_PLAIN:
        # There, torch's fused kernel takes two to six times as long.
        scores = query * (scaling or query.shape[-1] ** -0.5) @ key.mT
        grid = torch.nn.functional.dropout(scores.add_(layout.barred).softmax(-1), dropout) @ value
    else:
        grid = torch.nn.functional.scaled_dot_product_attention(
            query, key, value, layout.mask, dropout, is_causal=layout.causal, scale=scaling
        )
    return layout.gather(grid), None


AttentionInterface.register(_NAME, _attend)


@contextmanager
def packed(network: Any, layout: Layout) -> Iterator[None]:
    usual, token = network.config._attn_implementation, _layout.set(layout)
    network.config._attn_implementation = _NAME
    try:
        yield
    finally:
        network.config._attn_implementation = usual
        _layout.reset(token)
