"""A model's outputs for examples. The heads are computed only where something is predicted."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import accumulate, chain
from typing import Any, TypeVar

import torch

from training.engine.batches import Labels, Tokens, by_length
from training.engine.model import Model
from training.engine.packing import PACKED_TYPES, Layout, packed
from training.engine.trouble import in_halves

SCORING_BATCH_TOKENS = 512
E = TypeVar("E", Tokens, Labels)


def packs(model: Model) -> bool:
    return model.network.config.model_type in PACKED_TYPES


def token_logits(model: Model, batch: Sequence[Tokens]) -> torch.Tensor:
    """A row for each target."""
    network = model.network
    if model.base.family == "encoder-decoder":
        inputs, filled = padded(model, [e.ids for e in batch])
        start = network.config.decoder_start_token_id
        written, wanted = padded(model, [[start, *e.targets[:-1]] for e in batch])
        with network.decoder.register_forward_hook(_keeping(wanted.flatten().nonzero()[:, 0])):
            output = network(inputs, attention_mask=filled, decoder_input_ids=written, use_cache=False)
    else:
        starts = _starts(model, [e.ids for e in batch])
        places = [start + at for start, e in zip(starts, batch, strict=True) for at in e.positions or ()]
        with network.base_model.register_forward_hook(_keeping(_tensor(model, places))):
            output = _call(model, network, [e.ids for e in batch])
    logits: torch.Tensor = output.logits[0]
    return logits.float()


def label_logits(model: Model, batch: Sequence[Labels]) -> torch.Tensor:
    return model.classifier(span_states(model, batch)).float()


def span_states(model: Model, batch: Sequence[Labels], layer: int | None = None) -> torch.Tensor:
    """A row for each span: the mean of its tokens' last states, or of those that a `layer` gives."""
    inputs = [e.ids for e in batch]
    hidden = _hidden(model, inputs, layer)
    if model.network.config.model_type == "modernbert" and not layer:
        hidden = model.network.head(hidden)
    spans = [
        (at + a, at + b) for at, e in zip(_starts(model, inputs), batch, strict=True) for a, b in e.spans
    ]
    return _means(hidden.float(), spans)


def meanings(model: Model, inputs: Sequence[list[int]]) -> torch.Tensor:
    """A vector of length 1 for each input: the mean of its tokens' last states."""
    spans = [(at, at + len(ids)) for at, ids in zip(_starts(model, inputs), inputs, strict=True)]
    return torch.nn.functional.normalize(_means(_hidden(model, inputs).float(), spans), dim=1)


@torch.no_grad()
def predict(
    model: Model, logits: Callable[[Model, Sequence[E]], torch.Tensor], examples: Sequence[E]
) -> Iterator[tuple[int, torch.Tensor]]:
    """Each example's index and its log probabilities. In fp32, unless the caller is in autocast."""

    def work(places: list[int]) -> Sequence[torch.Tensor]:
        batch = [examples[at] for at in places]
        return logits(model, batch).log_softmax(-1).split([e.count for e in batch])

    budget = SCORING_BATCH_TOKENS * model.hardware.batch_scale
    yield from in_halves(by_length([e.size for e in examples], budget), work)


class _Reached(Exception):
    """Ends a pass at the layer that was asked for, and carries its output."""


def _stop(module: Any, inputs: Any, output: Any) -> None:
    raise _Reached(output[0] if isinstance(output, tuple) else output)


def _hidden(model: Model, inputs: Sequence[list[int]], layer: int | None = None) -> torch.Tensor:
    network = model.network
    body = network.encoder if model.base.family == "encoder-decoder" else network.base_model
    stopping: Any = nullcontext()
    if layer and layer < model.base.depth:
        layers = next(module for module in body.modules() if isinstance(module, torch.nn.ModuleList))
        stopping = layers[layer - 1].register_forward_hook(_stop)
    try:
        with stopping:
            hidden: torch.Tensor = _call(model, body, inputs).last_hidden_state
    except _Reached as reached:
        (hidden,) = reached.args
    return hidden.flatten(0, 1)


def _call(model: Model, module: Any, inputs: Sequence[list[int]]) -> Any:
    causal = model.base.family == "decoder"
    settings: dict[str, Any] = {"use_cache": False} if causal else {}
    context: Any = nullcontext()
    if packs(model):
        layout = Layout(list(map(len, inputs)), causal, model.hardware.device)
        ids, context = _tensor(model, [list(chain(*inputs))]), packed(model.network, layout)
        settings["position_ids"] = (layout.places % layout.width + model.base.first_position)[None]
    else:
        ids, filled = padded(model, inputs)
        settings["attention_mask"] = filled.long()
    with context:
        return module(input_ids=ids, **settings)


def _starts(model: Model, inputs: Sequence[list[int]]) -> list[int]:
    """Where each input begins among the flattened states."""
    lengths = list(map(len, inputs))
    return [0, *accumulate(lengths if packs(model) else [max(lengths)] * len(lengths))][:-1]


def _keeping(places: torch.Tensor) -> Callable[[Any, Any, Any], None]:
    def keep(module: Any, inputs: Any, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state.flatten(0, 1).index_select(0, places)[None]

    return keep


def _means(rows: torch.Tensor, spans: list[tuple[int, int]]) -> torch.Tensor:
    places = [at for start, end in spans for at in range(start, end)]
    lengths = torch.tensor([end - start for start, end in spans], device=rows.device)
    sums = rows.new_zeros(len(spans), rows.shape[1]).index_add(
        0, torch.repeat_interleave(lengths), rows[places]
    )
    return sums / lengths[:, None]


def padded(model: Model, inputs: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    width, pad = max(map(len, inputs)), model.tokenizer.pad_token_id or 0
    ids = _tensor(model, [ids + [pad] * (width - len(ids)) for ids in inputs])
    return ids, torch.arange(width, device=ids.device) < _tensor(model, [[len(ids)] for ids in inputs])


def _tensor(model: Model, values: list[Any]) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.long, device=model.hardware.device)
