"""Text that a decoder or an encoder-decoder writes, by always taking the likeliest token."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import torch
from transformers import GenerationConfig

from training.engine.trouble import is_out_of_memory


class Written(NamedTuple):
    ids: list[int]
    """Without the token that ends it."""
    ended: bool
    """Whether the model stopped by itself."""


def write(
    network: Any, tokenizer: Any, inputs: Sequence[list[int]], most_tokens: int, ends: Collection[int] = ()
) -> list[Written]:
    """What follows each whole input, up to the end of a text or one of `ends`."""
    stops = sorted({tokenizer.eos_token_id, *ends} - {None})
    # The published settings are for conversation: they sample, and penalise copying from the prompt.
    network.generation_config = GenerationConfig(
        max_new_tokens=most_tokens,
        eos_token_id=stops or None,
        pad_token_id=min(stops, default=0),
        decoder_start_token_id=getattr(network.config, "decoder_start_token_id", None),
        # Some tables of embeddings have spare rows, which spell nothing.
        suppress_tokens=list(range(len(tokenizer), network.config.get_text_config().vocab_size)) or None,
    )
    rows = _generate(network, inputs)
    said = [list(takewhile(lambda piece: piece not in stops, row)) for row in rows]
    return [Written(ids, len(ids) < len(row)) for ids, row in zip(said, rows, strict=True)]


@torch.no_grad()
def _generate(network: Any, inputs: Sequence[list[int]]) -> list[list[int]]:
    """Out of memory, it takes half of the inputs at a time."""
    width, continues = max(map(len, inputs)), not network.config.is_encoder_decoder
    ids = torch.nn.utils.rnn.pad_sequence(
        [torch.tensor(each, device=network.device) for each in inputs],
        batch_first=True,
        padding_value=-1,
        padding_side="left" if continues else "right",
    )
    try:
        output = network.generate(ids.clamp(min=0), attention_mask=(ids >= 0).long())
        return list(output[:, width if continues else 1 :].tolist())
    except (RuntimeError, MemoryError) as error:
        if len(inputs) == 1 or not is_out_of_memory(error):
            raise
    half = len(inputs) // 2
    return _generate(network, inputs[:half]) + _generate(network, inputs[half:])
