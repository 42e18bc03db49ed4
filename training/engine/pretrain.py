"""The `pretrain` recipe: continued pretraining on a mixture of texts."""

import time
from collections.abc import Callable, Iterator, Sequence
from random import Random
from unicodedata import category

import torch

from training.engine import growing, surprise
from training.engine.base import Base
from training.engine.batches import Example, interleaved
from training.engine.loop import Check, Stage, fit
from training.engine.model import Model
from training.engine.objectives import Objectives
from training.engine.plan import Pace, Plan, choose_rank
from training.engine.run import Run
from training.metrics import reports
from training.metrics.bits import Surprise, bits_per_byte
from training.spec import needs
from training.spec.bases import OWN_OBJECTIVE
from training.spec.events import Result
from training.spec.options import Objective
from training.synthesis.blend import Blend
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
    rows = sorted(data.test, key=lambda row: Random(row.text).random())
    affordable = SCORING_TIME_SHARE * pace.tokens(run) * pace.scoring / pace.training
    ours = Comparison(run, "language", stock, [row.text for row in rows], (1 - ENGLISH_SHARE) * affordable)
    english = Comparison(run, "english", stock, blend.replay_test, ENGLISH_SHARE * affordable)

    examples = _examples(Objectives(model, length, hidden, Random(seed)), blend, objectives)
    leave = ours.seconds_for(model) + english.seconds_for(model)
    check = check_on(
        model, [row.text for row in data.dev], min(CHECKING_TOKENS, plan.batch * plan.likely_steps / 40)
    )
    fit(run, Stage("training", model, examples, plan, leave, check))

    run.progress("Scoring")
    result = reports.without_text()
    if ours.texts:
        scored = rows[: len(ours.texts)]
        result = reports.of_text(scored, ours.before, ours.after(model), ours.unknown(model), len(rows))
    reports.add_english(result, english.before, english.after(model))
    return model, result


def prepare(run: Run, model: Model, tokens: float) -> None:
    """Give the model what it learns a language with."""
    adapter = run.choose("adapter", "lora", "it learns more in a given time than embeddings alone")
    if adapter != "embeddings":
        model.stack(choose_rank(run, tokens), run.order.seed)
    model.learn(adapter=adapter != "embeddings", embeddings=True)


def input_length(run: Run, base: Base, plan: Plan) -> int:
    length = min(base.room, max(62, plan.batch // 8 - 2))
    return run.choose("input_length", length, "longer inputs would leave too few documents in a batch")


def masked_share(run: Run, base: Base) -> float:
    if base.family == "decoder":
        return 0
    if base.family == "encoder":
        return run.choose(
            "masked_share", MASKED_SHARE, "hiding more than the usual 15% learns more from a pass"
        )
    return run.choose("masked_share", 0.15, "this family of models was first trained so")


def check_on(model: Model, texts: Sequence[str], tokens: float) -> Check | None:
    held = surprise.hold_out(model, texts[: 1 + round(tokens)])
    held = held[: _fitting(model, held, tokens)]
    if not held:
        return None
    return Check(lambda: bits_per_byte(surprise.surprises(model, held)), surprise.cost(model, held))


class Comparison:
    """The base model's surprise at as many of the texts as `tokens` allow, and later a trained model's."""

    def __init__(self, run: Run, name: str, stock: Model, texts: Sequence[str], tokens: float) -> None:
        held = surprise.hold_out(stock, texts[: 1 + round(tokens)])
        self.texts = texts[: _fitting(stock, held, tokens)]
        self.held = held = surprise.hold_out(stock, self.texts)
        began = time.monotonic()
        nats = run.keep(name, lambda: torch.tensor([each.nats for each in surprise.surprises(stock, held)]))
        self.pace = run.decide(
            f"{name} pace", lambda: surprise.cost(stock, held) / (time.monotonic() - began)
        )
        self.before = [Surprise(loss, text.bytes) for loss, text in zip(nats.tolist(), held, strict=True)]

    def seconds_for(self, model: Model) -> float:
        return (
            1.2 * surprise.cost(model, surprise.hold_out(model, self.texts)) / self.pace if self.pace else 0
        )

    def after(self, model: Model) -> list[Surprise]:
        return surprise.surprises(model, surprise.hold_out(model, self.texts))

    def unknown(self, model: Model) -> tuple[float, float]:
        """The share of tokens that are unknown, before and after."""
        before, after = (
            sum(text.unknown for text in held) / max(1, sum(text.tokens for text in held))
            for held in (self.held, surprise.hold_out(model, self.texts))
        )
        return before, after


def _fitting(model: Model, held: Sequence[surprise.HeldOut], tokens: float) -> int:
    """How many of the texts can be scored with so much work: at least one."""
    for count, text in enumerate(held, 1):
        if (tokens := tokens - surprise.cost(model, [text])) <= 0:
            return count
    return len(held)


def _choose_objectives(run: Run, base: Base, blend: Blend) -> list[Objective]:
    own = OWN_OBJECTIVE[base.family]
    if wrong := set(run.options.objectives or ()) & set(OWN_OBJECTIVE.values()) - {own}:
        raise Refusal(f"This {base.family}'s objective on text is {own}, not {min(wrong)}: set that instead.")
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


def _examples(make: Objectives, blend: Blend, objectives: list[Objective]) -> Iterator[Example]:
    on_pairs: dict[Objective, Callable[[Sequence[tuple[str, str]]], Iterator[Example]]] = {
        "translation": make.of_pairs,
        "contrastive": make.of_matches,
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
