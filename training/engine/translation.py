"""The `translator` recipe: one adapter that translates both ways, from the glosser's output."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from lexicon.glossing.rendering import word_by_word
from training.engine.batches import Example, training_batches
from training.engine.hardware import Hardware
from training.engine.loop import SAVING_SECONDS, Learner, Plan, fit
from training.engine.run import Run
from training.engine.seq2seq import Growing, Seq2Seq
from training.engine.translator import DRAWS, LONGEST_INPUT, Translator
from training.metrics import reports
from training.metrics.chrf import chrf
from training.spec import needs
from training.spec.events import Result
from training.spec.needs import Parallel
from training.spec.rows import PairRow
from training.spec.translating import WAYS, Cue
from training.synthesis import cues
from training.synthesis.bitext import Bitext, Lesson
from training.synthesis.mixture import epochs
from workbench.errors import Refusal

RATE = 2.5e-3
BATCH_TOKENS = 640
MOST_EPOCHS, EPOCHS_WITHOUT_DROPOUT = 6, 2
STEPS_AT_FULL_RATE = 200
PAIRS_A_SECOND = 10
"""On a CPU, more than can be trained on: no more are prepared."""
GLOSSING_TIME_SHARE = 0.05
SCORING_TIME_SHARE = 0.15
LEAST_INWARD_SHARE = 0.05
TRIAL_PAIRS = 32
SCORING_GROUP = 8
DRAW_COST = 0.5
"""Of one token of one sample, in the loop's tokens to score. Samples share much of their work."""


def train(run: Run, base: Path, hardware: Hardware) -> tuple[Translator, Result]:
    data, seed = needs.parallel(run.order.snapshot), run.order.seed
    pairs, trial = _choose(run, data, hardware)
    bitext = Bitext.prepare(data.evidence, pairs, GLOSSING_TIME_SHARE * run.left(), run.progress)
    run.log(
        f"{len(pairs):,} translated sentences to learn from, with {len(data.evidence.lexemes):,} senses and "
        f"{len(data.evidence.phrases):,} glossed sentences, glossed in {bitext.folds} folds."
    )
    if run.left() < SAVING_SECONDS:
        raise run.too_short()

    texts = [text for lessons in bitext.lessons for lesson in lessons for text in lesson]
    growing = Growing(base, [*texts, data.letters], bitext.labels)
    run.log(f"The base model gains {len(growing.pieces):,} tokens, for letters and glosses that it lacks.")
    examples = [_examples(growing, lessons) for lessons in bitext.lessons]
    used = {piece for side in examples for example in side for piece in example.ids + example.targets}
    model = growing.fresh(used, hardware, seed)

    affordable = _pace(model, examples[0]) * run.left()
    written = sum(len(example.targets) for example in examples[0]) / len(examples[0])
    to_score = DRAW_COST * DRAWS * written * (len(data.test) + len(trial))
    to_score = min(to_score, SCORING_TIME_SHARE * affordable)
    passes = _passes(examples, affordable - to_score)
    run.log("There is time for about {:.1f} passes out of the language and {:.1f} into it.".format(*passes))
    total = sum(_size(side) * count for side, count in zip(examples, passes, strict=True))
    plan = Plan.sized(
        run, model, _rate(total), BATCH_TOKENS, round(total * MOST_EPOCHS / passes[0]), "tokens"
    )
    model.network.train(passes[0] > EPOCHS_WITHOUT_DROPOUT)
    batches = training_batches(_mixed(examples, passes, Random(seed)), plan.batch, seed, pooled=64)
    steps = fit(run, [Learner("after", model, batches)], plan, round(to_score))
    model.settle()

    translator = Translator(model, bitext.sides)
    _try_sides(run, translator, bitext, data, trial)
    result = _score(run, translator, bitext, data)
    result.settings = plan.settings(steps) | {"folds": bitext.folds, "draws": DRAWS}
    return translator, result


def _choose(run: Run, data: Parallel, hardware: Hardware) -> tuple[list[PairRow], list[PairRow]]:
    """The pairs to learn from, and those on which the model is tried against the draft."""
    pairs, trial = _shuffled(data.train), _shuffled(data.dev)[:TRIAL_PAIRS]
    if len(trial) < needs.MIN_SENTENCES:
        cut = min(TRIAL_PAIRS, len(pairs) // 10)
        pairs, trial = pairs[cut:], trial + pairs[:cut]
    most = max(needs.MIN_SENTENCES, round(PAIRS_A_SECOND * hardware.batch_scale**2 * run.order.seconds))
    if len(pairs) > most:
        run.log(f"The time is too short for all {len(pairs):,} translated sentences, so some are drawn.")
    return pairs[:most], trial


def _shuffled(pairs: list[PairRow]) -> list[PairRow]:
    return sorted(pairs, key=lambda pair: Random(pair.text).random())


def _examples(growing: Growing, lessons: list[Lesson]) -> list[Example]:
    inputs, outputs = (growing.tokenizer(list(texts)).input_ids for texts in zip(*lessons, strict=True))
    examples = [
        Example(ids, list(range(len(targets))), targets, len(ids) + len(targets))
        for ids, targets in zip(inputs, outputs, strict=True)
        if max(len(ids), len(targets)) <= LONGEST_INPUT
    ]
    if not examples:
        raise Refusal(
            "The translated texts are all too long for the model: import them sentence by sentence."
        )
    return examples


def _size(examples: Sequence[Example]) -> int:
    return sum(example.size for example in examples)


def _pace(model: Seq2Seq, examples: list[Example]) -> float:
    """Tokens a second. The first try also warms up the device."""
    batch = next(
        training_batches(epochs(examples, Random(0)), BATCH_TOKENS * model.hardware.batch_scale // 2, 0)
    )
    for _ in range(2):
        began = time.monotonic()
        (loss := model.loss(batch)).backward()
        loss.item()
    model.network.zero_grad()
    return _size(batch) / (time.monotonic() - began)


def _passes(examples: list[list[Example]], tokens: float) -> tuple[float, float]:
    """Writing a language that it has never seen takes the model far longer, so reading it comes first."""
    outward, inward = map(_size, examples)
    tokens = max(tokens, BATCH_TOKENS)
    first = min(MOST_EPOCHS, (1 - LEAST_INWARD_SHARE) * tokens / outward)
    return first, min(2 * MOST_EPOCHS, (tokens - first * outward) / inward)


def _rate(tokens: float) -> float:
    """A short run needs a high rate to get anywhere. Kept up for long, it wears away what the model knew."""
    return RATE * min(1, max(0.2, math.sqrt(STEPS_AT_FULL_RATE * BATCH_TOKENS / tokens)))


def _mixed(examples: list[list[Example]], passes: Sequence[float], random: Random) -> Iterator[Example]:
    streams = [epochs(side, random) for side in examples]
    weights = [len(side) * count for side, count in zip(examples, passes, strict=True)]
    while True:
        yield next(random.choices(streams, weights)[0])


def _asked(bitext: Bitext, data: Parallel, pairs: Sequence[PairRow], into_own: bool) -> list[list[Cue]]:
    return cues.read(bitext.glosser, reports.sides(pairs, into_own)[0], into_own, data.evidence.letters)


def _try_sides(
    run: Run, translator: Translator, bitext: Bitext, data: Parallel, trial: list[PairRow]
) -> None:
    """Let the draft stand in a direction where the model does not improve on it."""
    run.progress("Comparing the model with the draft", 0.9)
    for side in translator.sides:
        stop, written = 0.8 * run.left(), list[str]()
        asked = _asked(bitext, data, trial, side.into_own)
        for start in range(0, len(asked), SCORING_GROUP):
            written += translator.write(asked[start : start + SCORING_GROUP], side, draws=1)
            if run.left() < stop:
                break
        wanted = reports.sides(trial, side.into_own)[1][: len(written)]
        drafts = [side.drafter.draft(text) for text in asked[: len(written)]]
        by_model, by_draft = chrf(written, wanted), chrf(drafts, wanted)
        side.by_model = by_model > by_draft
        run.log(
            f"{WAYS[side.into_own]}, on {len(written)} sentences set aside, the model has chrF++ "
            f"{by_model:.1f} and the statistical draft {by_draft:.1f}: "
            f"the {'model' if side.by_model else 'draft'} translates."
        )


def _score(run: Run, translator: Translator, bitext: Bitext, data: Parallel) -> Result:
    """Score the held-out pairs, in a fixed random order, for as long as the time lasts."""
    pairs, longest = _shuffled(data.test), 0.0
    before: list[list[str]] = [[], []]
    after: list[list[str]] = [[], []]
    for start in range(0, len(pairs), SCORING_GROUP):
        run.progress("Scoring", 0.9 + 0.09 * start / len(pairs))
        if start and run.left() < longest + 2 * SAVING_SECONDS:
            break
        began, group = time.monotonic(), pairs[start : start + SCORING_GROUP]
        for into_own in (False, True):
            sources = reports.sides(group, into_own)[0]
            before[into_own] += [word_by_word(bitext.glosser, text, into_own) for text in sources]
            after[into_own] += translator.translate(_asked(bitext, data, group, into_own), into_own)
        longest = max(longest, time.monotonic() - began)
    scored = pairs[: len(after[0])]
    by_model = [side.by_model for side in translator.sides]
    return reports.of_translations(scored, before, after, by_model, len(pairs))
