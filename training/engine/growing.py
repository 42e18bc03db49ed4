"""The model that a recipe starts from: the base or an earlier adapter, with a vocabulary for the text."""

from collections import Counter
from collections.abc import Sequence

from training.engine import adapters, vocabulary
from training.engine.base import Base
from training.engine.model import Model
from training.engine.run import Run

MOST_TRAINED_TOKENS = 16_000
SAMPLE_CHARACTERS = 1_000_000


def starting_model(
    run: Run,
    base: Base,
    texts: Sequence[str],
    tokens: int,
    *,
    labels: Sequence[str] = (),
    keep: Sequence[str] = (),
    letters: str = "",
    embeddings: bool = True,
) -> Model:
    """`texts` are the language's, `keep` the gloss language's, and `tokens` about how many will be learnt."""
    if run.order.parent:
        model = adapters.read(run.order.parent, base, list(labels))
        run.log("It starts from the earlier run's adapter, and keeps that run's vocabulary.")
    else:
        model = Model(base, labels)
        pieces = run.choose("new_tokens", *vocabulary.worth(base.tokenizer, texts, tokens, keep))
        grown = vocabulary.grow(base.tokenizer, texts, pieces=pieces, keep=keep, letters=letters)
        if grown.blends:
            model.grow(grown)
            run.log(f"The vocabulary gains {len(grown.blends):,} tokens: {grown.reason}.")
    reason = (
        "a word's own embedding learns it from a few sightings" if embeddings else "the adapter is enough"
    )
    if run.choose("embeddings", embeddings, reason):
        seen = Counter(piece for ids in model.encode(sample(texts)) for piece in ids)
        common = {piece for piece, _ in seen.most_common(MOST_TRAINED_TOKENS)}
        model.loosen(common - set(model.tokenizer.all_special_ids))
    return model


def count_tokens(model: Model, texts: Sequence[str]) -> int:
    """Estimated from a sample, since a large corpus would take longer to encode than to train on."""
    some = sample(texts, SAMPLE_CHARACTERS // 10)
    return round(sum(map(len, model.encode(some))) * sum(map(len, texts)) / max(1, sum(map(len, some))))


def sample(texts: Sequence[str], characters: int = SAMPLE_CHARACTERS) -> Sequence[str]:
    return texts[:: 1 + sum(map(len, texts)) // characters]
