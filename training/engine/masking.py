"""Cut text into chunks, and hide tokens in them for a masked language model to predict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from training.engine.batches import Example, even_parts
from training.engine.model import Model
from training.metrics.bits import Surprise, token_bytes

CHUNK_TOKENS = 126
SCORING_SHARE = 0.15
TRAINING_SHARE = 0.25


@dataclass(frozen=True)
class HeldOut:
    """A text under its fixed mask."""

    examples: list[Example]
    masked_bytes: int
    tokens: int
    unknown: int


def training_examples(model: Model, texts: Iterator[str], random: Random) -> Iterator[Example]:
    """Unknown tokens are never targets: learning to predict them would lower the loss and teach nothing."""
    unknown = model.tokenizer.unk_token_id
    for text in texts:
        for ids in _chunks(model, model.tokenizer(text, add_special_tokens=False).input_ids):
            yield _masked(model, ids, [at for at in _draw(ids, TRAINING_SHARE, random) if ids[at] != unknown])


def hold_out(model: Model, text: str) -> HeldOut:
    """The mask depends on the text and the tokenizer alone, so it is the same in every run."""
    encoded = model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
    sizes = token_bytes(text, [end for _, end in encoded.offset_mapping])
    random, examples, covered = Random(text), [], 0
    for ids, chunk_sizes in zip(_chunks(model, encoded.input_ids), _chunks(model, sizes), strict=True):
        places = _draw(ids, SCORING_SHARE, random)
        examples.append(_masked(model, ids, places))
        covered += sum(chunk_sizes[at] for at in places)
    return HeldOut(examples, covered, len(sizes), encoded.input_ids.count(model.tokenizer.unk_token_id))


def surprises(model: Model, texts: Sequence[HeldOut]) -> list[Surprise]:
    owned = [(number, example) for number, text in enumerate(texts) for example in text.examples]
    nats = [0.0] * len(texts)
    for at, log_probabilities in model.predict([example for _, example in owned]):
        number, example = owned[at]
        nats[number] -= log_probabilities[range(len(example.targets)), example.targets].sum().item()
    return [Surprise(loss, text.masked_bytes) for loss, text in zip(nats, texts, strict=True)]


def _chunks(model: Model, items: list[int]) -> list[list[int]]:
    return even_parts(items, min(CHUNK_TOKENS, model.room))


def _draw(ids: list[int], share: float, random: Random) -> list[int]:
    return sorted(random.sample(range(len(ids)), max(1, round(share * len(ids)))))


def _masked(model: Model, ids: list[int], places: list[int]) -> Example:
    hidden = list(ids)
    for at in places:
        hidden[at] = model.tokenizer.mask_token_id
    return Example(model.framed(hidden), [1 + at for at in places], [ids[at] for at in places], len(ids))
