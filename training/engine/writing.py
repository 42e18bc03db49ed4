"""Text that a decoder or an encoder-decoder writes, by always taking the likeliest token."""

from collections.abc import Collection

import torch
from transformers import GenerationConfig

from training.engine.model import Model


@torch.no_grad()
def write(model: Model, ids: list[int], most_tokens: int, ends: Collection[int] = ()) -> list[int]:
    """What follows the whole input `ids`, without the token that ends it."""
    ends, network = [model.tokenizer.eos_token_id, *ends], model.network
    inputs = torch.tensor([ids], device=model.hardware.device)
    # The model's own settings may ask for sampling or penalties.
    network.generation_config = GenerationConfig(
        max_new_tokens=most_tokens,
        eos_token_id=ends,
        pad_token_id=ends[0],
        decoder_start_token_id=getattr(network.config, "decoder_start_token_id", None),
        suppress_tokens=list(range(len(model.tokenizer), len(model.outputs.slots))) or None,
    )
    written = network.generate(inputs, attention_mask=torch.ones_like(inputs))[0].tolist()
    written = written[len(ids) if model.base.family == "decoder" else 1 :]
    return [piece for piece in written if piece not in ends]
