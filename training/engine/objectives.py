"""Text, turned into examples for each objective of pretraining."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from random import Random

from training.engine.batches import Matches, Tokens, affordable, even_parts
from training.engine.model import Model
from workbench.errors import Refusal

POOL_CHARACTERS = 1_000_000
"""How much text is cut up and shuffled at a time, so that a batch draws on many documents."""
MEAN_SPAN = 3
MATCHING_TOKENS, MOST_MATCHES = 640, 96
SENTINELS = 100


@dataclass(frozen=True)
class Objectives:
    model: Model
    length: int
    """Of an input, in tokens, without its frame."""
    share: float
    """Of the tokens, to hide."""
    random: Random

    def of_text(self, documents: Sequence[str]) -> Iterator[Tokens]:
        """Masked, causal or denoising, as the model was first trained. No input joins two documents."""
        for pool in self._pools(documents):
            closing = [self.model.tokenizer.eos_token_id] * (self.model.base.family == "decoder")
            encoded = (ids + closing for ids in self.model.encode(pool) if ids)
            chunks = [chunk for ids in encoded for chunk in even_parts(ids, self.length)]
            if not any(map(self._known, chunks)):
                raise Refusal("The base model's tokenizer finds nothing in this text: choose another model.")
            self.random.shuffle(chunks)
            yield from map(self._example, chunks)

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Tokens]:
        """Translation language modelling: each side helps to predict the other, in either order."""
        model = self.model
        for pair in self._encoded(pairs):
            first, second = pair[:: self.random.choice((1, -1))]
            if model.base.family == "encoder":
                example = self._example([*first, model.tokenizer.sep_token_id, *second])
            elif model.base.family == "decoder":
                example = causal(
                    model, [*first, *model.encode(["\n"])[0], *second, model.tokenizer.eos_token_id]
                )
            else:
                example = Tokens(model.framed(first), model.framed(second))
            yield example

    def of_matches(self, pairs: Sequence[tuple[str, str]], batch: int = 0) -> Iterator[Matches]:
        """The contrastive objective. A sentence with two translations stands once in a group."""
        stream, tokens = self._encoded(pairs), max(MATCHING_TOKENS, batch)
        while True:
            drawn = islice(stream, min(len(pairs), MOST_MATCHES))
            chosen = affordable(drawn, lambda pair: len(pair[0]) + len(pair[1]) + 4, tokens, least=2)
            by_ours = {tuple(ours): (ours, theirs) for ours, theirs in chosen}
            group = {tuple(theirs): (ours, theirs) for ours, theirs in by_ours.values()}.values()
            yield Matches(*([self.model.framed(ids) for ids in side] for side in zip(*group, strict=True)))

    def _example(self, ids: list[int]) -> Tokens:
        if self.model.base.family == "decoder":
            return causal(self.model, ids)
        known = self._known(ids)
        wanted = min(len(known), max(1, round(self.share * len(known))))
        if self.model.base.family == "encoder":
            return masked(self.model, ids, sorted(self.random.sample(known, wanted)))
        starts = self.random.sample(known, -(-wanted // MEAN_SPAN))
        spans = {at for start in starts for at in range(start, start + min(MEAN_SPAN, wanted))}
        return denoising(self.model, ids, sorted(spans.intersection(known)))

    def _known(self, ids: list[int]) -> list[int]:
        """Unknown tokens are never targets: learning them would lower the loss and teach nothing."""
        skipped = self.model.tokenizer.unk_token_id, self.model.tokenizer.sep_token_id
        return [at for at, piece in enumerate(ids) if piece not in skipped]

    def _pools(self, documents: Sequence[str]) -> Iterator[list[str]]:
        while True:
            pool, filled = [], 0
            for document in self.random.sample(documents, len(documents)):
                pool.append(document)
                if (filled := filled + len(document)) >= POOL_CHARACTERS:
                    yield pool
                    pool, filled = [], 0
            if any(map(str.strip, pool)) or len(pool) == len(documents):
                yield pool

    def _encoded(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[list[int]]]:
        longest = self.model.base.room // 2 - 2
        while True:
            for pair in self.random.sample(pairs, len(pairs)):
                yield [ids[:longest] for ids in self.model.encode(pair)]


def causal(model: Model, ids: list[int]) -> Tokens:
    return Tokens(model.framed(ids[:-1]), ids, list(range(len(ids))))


def masked(model: Model, ids: list[int], places: list[int]) -> Tokens:
    hidden, mask = list(ids), model.tokenizer.mask_token_id
    for at in places:
        hidden[at] = mask
    return Tokens(model.framed(hidden), [ids[at] for at in places], [1 + at for at in places])


def denoising(model: Model, ids: list[int], places: Iterable[int]) -> Tokens:
    """Each hidden run gives way to a sentinel, and the decoder writes it after that sentinel."""
    sentinels, hidden = iter(_sentinels(model)), set(places)
    inputs, targets = [], []
    for is_hidden, run in groupby(range(len(ids)), hidden.__contains__):
        pieces = [ids[at] for at in run]
        if is_hidden and (sentinel := next(sentinels, None)) is not None:
            inputs.append(sentinel)
            targets += [sentinel, *pieces]
        else:
            inputs += pieces
    return Tokens(model.framed(inputs), model.framed(targets) if targets else [])


def _sentinels(model: Model) -> list[int]:
    """mT5 spells them with a leading space."""
    backend = model.tokenizer.backend_tokenizer
    for space in ("", "▁"):
        found = [backend.token_to_id(f"{space}<extra_id_{n}>") for n in range(SENTINELS)]
        if sentinels := [piece for piece in found if piece is not None]:
            return sentinels
    raise Refusal("The base model has no sentinel tokens, so it cannot learn by denoising: choose another.")
