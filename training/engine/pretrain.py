"""The `pretrain` recipe: continued pretraining on a mixture of texts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from unicodedata import category

from training.engine import growing, surprise
from training.engine.base import Base
from training.engine.batches import Example, affordable, interleaved
from training.engine.comparison import Comparison
from training.engine.loop import Check, Stage, fit
from training.engine.model import Model
from training.engine.objectives import Objectives
from training.engine.plan import Pace, Plan, choose_rank
from training.engine.run import Run
from training.metrics import reports
from training.metrics.bits import bits_per_byte
from training.spec import needs
from training.spec.bases import OWN_OBJECTIVE, require_objectives
from training.spec.events import Result
from training.spec.options import Objective
from training.synthesis.blend import Blend
from training.synthesis.streams import shuffled
from workbench.errors import Refusal

MOST_EPOCHS = 5
SCORING_TIME_SHARE = 0.06
"""For the base model. The trained one then takes as long."""
ENGLISH_SHARE = 0.3
CHECKING_TOKENS = 4000
MASKED_SHARE = 0.3


def train(run: Run, base: Base) -> tuple[Model, Result]:
    if not base.has_head:
        raise Refusal(
            "This model was published without the head that predicts tokens, so it cannot be pretrained "
            "further: choose another."
        )
    data, seed = needs.texts(run.order.snapshot), run.order.seed
    blend = Blend(data, run.options, seed)
    run.report(blend.choices, blend.notes)
    pace, stock = Pace.of(run, base), Model(base)
    own = [row.text for row in data.train]
    keep = [text for source in blend.sources if source.kind == "replay" for text in source.documents]
    related = {sign for s in blend.sources if s.kind == "related" for text in s.documents for sign in text}
    letters = blend.letters + "".join(sorted(sign for sign in related if category(sign)[0] in "LM"))
    model = growing.starting_model(run, base, own, pace.tokens(run), keep=keep, letters=letters)
    share = sum(source.share for source in blend.sources if source.kind == "own") or 1
    useful = MOST_EPOCHS * growing.count_tokens(model, own) / share
    prepare(run, model, min(useful, pace.tokens(run)))
    plan = Plan.sized(run, base, affordable=pace.tokens(run), useful=useful)
    length, hidden = input_length(run, base, plan), masked_share(run, base)
    objectives = _choose_objectives(run, base, blend)

    run.progress("Scoring the base model")
    rows = shuffled(data.test, lambda row: row.text)
    work = SCORING_TIME_SHARE * pace.tokens(run) * pace.scoring / pace.training
    ours = _compared(run, "language", stock, model, [row.text for row in rows], (1 - ENGLISH_SHARE) * work)
    english = _compared(run, "english", stock, model, blend.replay_test, ENGLISH_SHARE * work)

    examples = _examples(Objectives(model, length, hidden, Random(seed)), blend, objectives, plan.batch)
    leave = ours.seconds + english.seconds
    check = check_on(
        model, [row.text for row in data.dev], min(CHECKING_TOKENS, plan.batch * plan.likely_steps / 40)
    )
    fit(run, Stage("training", model, examples, plan, leave, check))

    run.progress("Scoring")
    result = reports.without_text()
    if scored := rows[: len(ours.before)]:
        result = reports.of_text(scored, ours.before, ours.after(), ours.unknown, len(rows))
    reports.add_english(result, english.before, english.after())
    return model, result


def prepare(run: Run, model: Model, tokens: float) -> None:
    """Give the model what it learns a language with."""
    adapter = run.choose("adapter", "lora", "it learns more in a given time than embeddings alone")
    if adapter != "embeddings":
        model.stack(choose_rank(run, tokens), run.order.seed)
    model.learn(adapter=adapter != "embeddings", embeddings=True)


def input_length(run: Run, base: Base, plan: Plan) -> int:
    length = min(base.room, max(62, plan.batch // 8 - 2))
    reason = "longer inputs would leave too few documents in a batch"
    return min(base.room, run.choose("input_length", length, reason))


def masked_share(run: Run, base: Base) -> float:
    if base.family == "decoder":
        return 0
    if base.family == "encoder":
        return run.choose(
            "masked_share", MASKED_SHARE, "hiding more than the usual 15% learns more from a pass"
        )
    return run.choose("masked_share", 0.15, "this family of models was first trained so")


def check_on(model: Model, texts: Sequence[str], tokens: float) -> Check | None:
    if not (held := surprise.hold_out(model, _scorable(model, texts, tokens))):
        return None
    return Check(lambda: bits_per_byte(surprise.surprises(model, held)), surprise.cost(model, held))


def _compared(
    run: Run, name: str, stock: Model, model: Model, texts: Sequence[str], tokens: float
) -> Comparison:
    texts = _scorable(stock, texts, tokens)
    return Comparison(run, name, *((each, surprise.hold_out(each, texts)) for each in (stock, model)))


def _scorable(model: Model, texts: Sequence[str], tokens: float) -> list[str]:
    return affordable(texts, lambda text: surprise.cost(model, surprise.hold_out(model, [text])), tokens)


def _choose_objectives(run: Run, base: Base, blend: Blend) -> list[Objective]:
    own = OWN_OBJECTIVE[base.family]
    require_objectives(base.family, run.options.objectives or ())
    if not any(source.pairs for source in blend.sources):
        return run.choose(
            "objectives", [own], f"it is the {base.family}'s own, and no parallel text is mixed in"
        )
    if base.family != "encoder":
        return run.choose(
            "objectives", [own, "translation"], "parallel text ties the language to one it knows"
        )
    reason = "parallel text ties the language's words and sentences to those that the model knows"
    return run.choose("objectives", [own, "translation", "contrastive"], reason)


def _examples(make: Objectives, blend: Blend, objectives: list[Objective], batch: int) -> Iterator[Example]:
    on_pairs: dict[Objective, Callable[[Sequence[tuple[str, str]]], Iterator[Example]]] = {
        "translation": make.of_pairs,
        "contrastive": partial(make.of_matches, batch=batch),
    }
    chosen = [on_pairs[name] for name in objectives if name in on_pairs]
    on_text = len(chosen) < len(objectives)
    streams: list[tuple[Iterator[Example], float]] = []
    for source in blend.sources:
        if source.pairs and chosen:
            streams += [(stream(source.pairs), source.share / len(chosen)) for stream in chosen]
        elif on_text:
            documents = source.documents or [text for pair in source.pairs for text in pair]
            streams.append((make.of_text(documents), source.share))
    return interleaved(streams)
