"""The loss of a batch, in parts that add up to the same however the batch is cut."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch.nn.functional import cross_entropy

from training.engine import forward, shortlist
from training.engine.batches import Example, Labels, Matches, Tokens
from training.engine.model import Model
from training.engine.shortlist import Shortlist

SHARPNESS = 20.0
"""Of the contrastive objective: one over its temperature."""
PROBED_TARGETS = 128


class BatchLoss:
    """The mean loss of each kind of example, weighted by that kind's share of the batch's tokens."""

    def __init__(self, model: Model, batch: Sequence[Example], likely: Shortlist | None, seed: int) -> None:
        self.model = model
        counts, sizes = Counter[type](), Counter[type]()
        for example in batch:
            counts[type(example)] += example.count
            sizes[type(example)] += example.size
        self.weights = {kind: sizes[kind] / sizes.total() / count for kind, count in counts.items()}
        targets = [target for e in batch if isinstance(e, Tokens) for target in e.targets]
        self.candidates = likely.draw(targets, seed, model.hardware.device) if likely and targets else None

    def of(self, part: Sequence[Example]) -> torch.Tensor:
        """The share of the batch's loss that falls to these of its examples."""
        losses = [self._matches(e) * self.weights[Matches] for e in part if isinstance(e, Matches)]
        if tokens := [e for e in part if isinstance(e, Tokens)]:
            losses.append(self._tokens(tokens) * self.weights[Tokens])
        if labels := [e for e in part if isinstance(e, Labels)]:
            losses.append(self._labels(labels) * self.weights[Labels])
        return torch.stack(losses).sum()

    def _tokens(self, part: Sequence[Tokens]) -> torch.Tensor:
        head = self.model.head
        head.candidates = candidates = self.candidates
        try:
            with self.model.hardware.autocast():
                logits = forward.token_logits(self.model, part)
        finally:
            head.candidates = None
        targets = torch.tensor([target for e in part for target in e.targets], device=logits.device)
        if candidates:
            logits, targets = logits + candidates.correction, torch.searchsorted(candidates.ids, targets)
        return cross_entropy(logits, targets, reduction="sum")

    def _labels(self, part: Sequence[Labels]) -> torch.Tensor:
        with self.model.hardware.autocast():
            logits = forward.label_logits(self.model, part)
        return cross_entropy(
            logits, logits.new_tensor([row for e in part for row in e.odds]), reduction="sum"
        )

    def _matches(self, example: Matches) -> torch.Tensor:
        with self.model.hardware.autocast():
            ours, theirs = forward.meanings(self.model, example.ours + example.theirs).chunk(2)
        logits, own = SHARPNESS * ours @ theirs.T, torch.arange(example.count, device=ours.device)
        return (
            cross_entropy(logits, own, reduction="sum") + cross_entropy(logits.T, own, reduction="sum")
        ) / 2


def shortlist_for(model: Model, sample: Sequence[Example]) -> Shortlist | None:
    """None where the sample predicts no tokens, or the vocabulary is small enough to score whole."""
    size, examples = len(model.outputs.slots), [e for e in sample if isinstance(e, Tokens)]
    if not examples or size <= 2 * shortlist.SIZE:
        return None
    counts = torch.bincount(torch.tensor([target for e in examples for target in e.targets]), minlength=size)
    probed = examples[: max(1, len(examples) * PROBED_TARGETS // int(counts.sum()))]
    expected = torch.zeros(size)
    with model.hardware.autocast():
        for _, rows in forward.predict(model, forward.token_logits, probed):
            expected += rows.exp_().sum(0).cpu()
    return Shortlist(counts, expected)
