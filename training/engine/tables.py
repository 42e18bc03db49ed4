"""Token embeddings of which some rows are trained, and the two layers that read them."""

from collections.abc import Sequence

import torch
from torch import nn

from training.engine.shortlist import Candidates


class Table(nn.Module):
    """A frozen table with trained rows in place of some and after it. No step copies the whole of it."""

    ids: torch.Tensor
    slots: torch.Tensor

    def __init__(self, frozen: torch.Tensor) -> None:
        super().__init__()
        self.frozen = frozen
        self.spread = frozen[:: 1 + len(frozen) // 1000].std().item()
        self.register_buffer("ids", frozen.new_zeros(0, dtype=torch.long))
        self.register_buffer("slots", frozen.new_full((len(frozen),), -1, dtype=torch.long))
        self.rows = nn.Parameter(frozen.new_zeros(0, frozen.shape[1]))

    def lengthen(self, size: int) -> None:
        self.slots = nn.functional.pad(self.slots, (0, max(0, size - len(self.slots))), value=-1)

    @torch.no_grad()
    def put(self, ids: Sequence[int], rows: torch.Tensor | None = None) -> None:
        """Make these rows trained ones, and give them the values `rows` if there are any."""
        given = torch.tensor(ids, dtype=torch.long, device=self.ids.device)
        trained = torch.cat([self.ids, given]).unique()
        self.rows, self.ids = nn.Parameter(self.take(trained)), trained
        self.slots[trained] = torch.arange(len(trained), device=trained.device)
        if rows is not None:
            self.rows[self.slots[given]] = rows.to(self.rows)

    @torch.no_grad()
    def blend(self, first: int, blends: Sequence[dict[int, float]]) -> None:
        """Start each row from `first` on as a blend of old ones, at their length."""
        rows = self.rows.new_zeros(len(blends), self.rows.shape[1])
        for row, blend in zip(rows, blends, strict=True):
            old = self.take(self.ids.new_tensor(list(blend)))
            shares = old.new_tensor(list(blend.values())) / sum(blend.values())
            row += nn.functional.normalize(shares @ old, dim=0) * (shares @ old.norm(dim=1))
        self.put(range(first, first + len(blends)), rows)

    def take(self, ids: torch.Tensor) -> torch.Tensor:
        frozen = nn.functional.embedding(ids.clamp(max=len(self.frozen) - 1), self.frozen)
        if not len(self.ids):
            return frozen
        slots = self.slots[ids]
        return torch.where(
            slots[..., None] < 0, frozen, nn.functional.embedding(slots.clamp(min=0), self.rows)
        )


class Lookup(nn.Module):
    """Stands in for the input embeddings."""

    def __init__(self, table: Table, scale: float) -> None:
        super().__init__()
        self.table, self.scale, self.weight = table, scale, table.frozen

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.table.take(ids) * self.scale


class Head(nn.Module):
    """Stands in for the output embeddings. While it has `candidates`, it scores those tokens alone."""

    def __init__(self, table: Table, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.table, self.weight = table, table.frozen
        self.candidates: Candidates | None = None
        self.bias = None if bias is None else nn.Parameter(bias.detach().clone())

    def lengthen(self) -> None:
        if (bias := self.bias) is not None:
            more = bias.mean().expand(len(self.table.slots) - len(bias))
            self.bias = nn.Parameter(torch.cat([bias, more]).detach())

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        table = self.table
        if self.candidates:
            ids = self.candidates.ids
            return nn.functional.linear(
                hidden, table.take(ids), None if self.bias is None else self.bias[ids]
            )
        logits = nn.functional.linear(hidden, table.frozen)
        if len(table.ids):
            logits = nn.functional.pad(logits, (0, len(table.slots) - len(table.frozen)))
            logits[..., table.ids] = nn.functional.linear(hidden, table.rows)
        return logits if self.bias is None else logits + self.bias
