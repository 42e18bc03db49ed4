"""The `pretrain` recipe: continued masked-language pretraining on the project's text."""

from collections.abc import Callable
from random import Random

from training.engine import masking
from training.engine.batches import training_batches
from training.engine.loop import Learner, Plan, fit
from training.engine.model import Model
from training.engine.run import Run
from training.metrics import reports
from training.metrics.bits import Surprise
from training.spec import needs
from training.spec.events import Result
from training.spec.rows import TextRow
from training.synthesis.mixture import epochs
from workbench.errors import Refusal

RATE = 1e-3
BATCH_TOKENS = 384
MOST_EPOCHS = 5
SCORING_TIME_SHARE = 0.08
SCORING_GROUP_TOKENS = 2000


def train(run: Run, load: Callable[[list[str]], Model]) -> tuple[Model, Result]:
    data, seed = needs.texts(run.order.snapshot), run.order.seed
    model = load([])
    texts = [row.text for row in data.train]
    tokens = _known_tokens(model, texts)
    if tokens < len(texts):
        raise Refusal(
            f"The tokenizer of {run.order.model} knows almost none of this text's letters: "
            "choose a base model that covers the script."
        )
    run.log(f"{len(texts):,} sentences or paragraphs to learn from, about {tokens:,} tokens.")
    plan = Plan.sized(run, model, RATE, BATCH_TOKENS, MOST_EPOCHS * tokens, "tokens")

    rows, held_out, before = _score_base(run, model, data.test)
    random = Random(seed)
    examples = masking.training_examples(model, epochs(texts, random), random)
    learner = Learner("after", model, training_batches(examples, plan.batch, seed))
    steps = fit(run, [learner], plan, sum(text.tokens for text in held_out))

    if tokens_scored := sum(text.tokens for text in held_out):
        run.progress("Scoring")
        unknown = sum(text.unknown for text in held_out) / tokens_scored
        result = reports.of_text(rows, before, masking.surprises(model, held_out), unknown, len(data.test))
    else:
        result = reports.without_text()
    result.settings = plan.settings(steps) | {"masked_share": masking.TRAINING_SHARE}
    return model, result


def _known_tokens(model: Model, texts: list[str]) -> int:
    """Estimated from a sample, since a large corpus would take longer to encode than to train on."""
    sample = texts[:: 1 + len(texts) // 500]
    encoded = model.tokenizer(sample, add_special_tokens=False).input_ids
    known = sum(len(ids) - ids.count(model.tokenizer.unk_token_id) for ids in encoded)
    return round(known * len(texts) / len(sample))


def _score_base(
    run: Run, model: Model, test: list[TextRow]
) -> tuple[list[TextRow], list[masking.HeldOut], list[Surprise]]:
    """Score the held-out rows, in a fixed random order, for as long as their share of the time lasts."""
    run.progress("Scoring the base model")
    rows = sorted(test, key=lambda row: Random(row.text).random())
    stop = run.left() * (1 - SCORING_TIME_SHARE)
    held_out: list[masking.HeldOut] = []
    scores: list[Surprise] = []
    for row in rows:
        held_out.append(masking.hold_out(model, row.text))
        group = held_out[len(scores) :]
        if sum(text.tokens for text in group) >= SCORING_GROUP_TOKENS or len(held_out) == len(rows):
            scores += masking.surprises(model, group)
            if run.left() < stop:
                break
    return rows[: len(scores)], held_out, scores
