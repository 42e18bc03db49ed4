"""The `translator` recipe: one adapter that translates both ways, from the glosser's output."""

import time
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

import torch
from msgspec import structs

from lexicon.glossing.rendering import word_by_word
from training.engine import forward, vocabulary
from training.engine.base import Base
from training.engine.batches import Tokens, interleaved
from training.engine.hardware import Hardware
from training.engine.loop import Check, Stage, fit
from training.engine.model import Model
from training.engine.plan import Pace, Plan, choose_rank
from training.engine.run import SAVING_SECONDS, Run
from training.engine.translator import DRAWS, LONG_TEXT, LONGEST_INPUT, Translator
from training.metrics import reports
from training.metrics.chrf import chrf
from training.spec import needs
from training.spec.events import Result
from training.spec.needs import Parallel
from training.spec.options import Method
from training.spec.rows import PairRow
from training.spec.translating import WAYS, Cue
from training.synthesis import cues
from training.synthesis.bitext import Bitext, Lesson, Side
from training.synthesis.streams import epochs, shuffled
from workbench.errors import Refusal
from workbench.writing.text import letters

RATE = 8e-4
MOST_EPOCHS, EPOCHS_WITHOUT_DROPOUT = 6, 3
PAIRS_A_SECOND = 10
"""On a CPU, more than can be trained on: no more are prepared."""
GLOSSING_TIME_SHARE = 0.05
SCORING_TIME_SHARE = 0.15
LEAST_INWARD_SHARE = 0.05
BACK_SHARE, BACK_A_PAIR = 0.5, 4
"""Back-translation's share of the lessons in writing the language, and its most texts for each real pair."""
TRIAL_PAIRS = 32
SCORING_GROUP = 8
DRAW_COST = 0.5
"""Of one token of one sample, in tokens through the layers. Samples share much of their work."""
LEAST_TOKEN_SECONDS = 0.02
"""However quick the device, each written token waits for Python."""


def train(run: Run, base: Base) -> tuple[Translator, Result]:
    data, seed, pace = needs.parallel(run.order.snapshot), run.order.seed, Pace.of(run, base)
    alphabet, (pairs, trial) = data.letters, _choose(run, data, base.hardware)
    data = _without(data, trial)
    bitext = _prepare(run, data, pairs)
    texts = [text for lessons in bitext.lessons for lesson in lessons for text in lesson]
    grown = vocabulary.grow(base.tokenizer, texts, pieces=0, letters=alphabet, words=bitext.labels)
    run.log(f"The base model gains {len(grown.blends):,} tokens, for letters and glosses that it lacks.")
    model = Model(base)
    model.grow(grown)
    outward, inward = (_examples(model, lessons) for lessons in bitext.lessons)
    if not outward or not inward:
        raise Refusal(
            "The translated texts are all too long for the model: import them sentence by sentence."
        )

    to_write = fmean(e.count for e in outward) * (len(data.test) + len(trial))
    a_token = max(DRAW_COST * DRAWS / pace.scoring, LEAST_TOKEN_SECONDS)
    leave = run.decide("scoring", lambda: min(to_write * a_token, SCORING_TIME_SHARE * run.order.seconds))
    affordable = pace.left(run, "training", leave)
    # Writing a language that it has never seen takes the model far longer, so reading it comes first.
    reading = min(MOST_EPOCHS * _size(outward), (1 - LEAST_INWARD_SHARE) * affordable)
    writing = min(2 * MOST_EPOCHS * _size(inward), affordable - reading)
    passes = reading / _size(outward), writing / _size(inward)
    run.log("There is time for about {:.1f} passes out of the language and {:.1f} into it.".format(*passes))
    back = _examples(model, _back_translated(run, data, bitext, passes[1]))
    made_up = BACK_SHARE * writing * bool(back)
    shares = [(outward, reading), (inward, writing - made_up), (back, made_up)]
    examples = interleaved([(epochs(some, Random(seed)), share) for some, share in shares])

    model.stack(choose_rank(run, reading + writing), seed)
    model.learn(adapter=True, embeddings=True)
    useful = (reading + writing) * MOST_EPOCHS / passes[0]
    plan = Plan.sized(run, base, affordable=affordable, useful=useful, rate=RATE)
    asked = [_asked(bitext, data, trial, into_own) for into_own in (False, True)]
    held = list(map(Lesson, map(bitext.sides[0].input, asked[0]), (pair.translation for pair in trial)))
    check = _check(model, _examples(model, held))
    fit(run, Stage("training", model, examples, plan, leave, check, passes[0] > EPOCHS_WITHOUT_DROPOUT))

    translator = Translator(model, bitext.sides)
    for side in translator.sides:
        _try_side(run, translator, side, asked[side.into_own], trial)
    result = _score(run, translator, bitext, data)
    result.settings = {"folds": bitext.folds, "draws": DRAWS}
    return translator, result


def _prepare(run: Run, data: Parallel, pairs: list[PairRow]) -> Bitext:
    def fitting(seconds: float) -> int:
        return run.decide("folds", lambda: int(GLOSSING_TIME_SHARE * run.left() / seconds))

    bitext = Bitext.prepare(data.evidence, pairs, fitting, run.progress)
    run.log(
        f"{len(pairs):,} translated sentences to learn from, with {len(data.evidence.lexemes):,} senses and "
        f"{len(data.evidence.phrases):,} glossed sentences, glossed in {bitext.folds} folds."
    )
    return bitext


def _back_translated(run: Run, data: Parallel, bitext: Bitext, passes: float) -> list[Lesson]:
    texts = [text for text in data.untranslated if len(text.split()) <= LONG_TEXT]
    methods: list[Method] = []
    if not texts:
        reason = "there are no untranslated sentences to back-translate"
    elif passes < 2:
        reason = "there is no time to spare from the real translations"
    else:
        methods, reason = ["back-translation"], "untranslated sentences teach it to write the language"
    if "back-translation" not in run.choose("methods", methods, reason):
        return []
    texts = shuffled(texts, str)[: BACK_A_PAIR * len(bitext.lessons[1])]
    run.log(f"{len(texts):,} untranslated sentences are back-translated.")
    return bitext.back_translated(texts, data.evidence.letters)


def _choose(run: Run, data: Parallel, hardware: Hardware) -> tuple[list[PairRow], list[PairRow]]:
    """The pairs to learn from, and those on which the model is tried against the draft."""
    pairs, trial = _shuffled(data.train), _shuffled(data.dev)[:TRIAL_PAIRS]
    if len(trial) < needs.MIN_SENTENCES:
        cut = min(TRIAL_PAIRS, len(pairs) // 10)
        trial += pairs[:cut]
        tried = {letters(pair.text) for pair in trial}
        pairs = [pair for pair in pairs if letters(pair.text) not in tried] or pairs[cut:]
    fitting = round(PAIRS_A_SECOND * hardware.batch_scale**2 * run.order.seconds)
    most = run.decide("pairs", lambda: max(needs.MIN_SENTENCES, fitting))
    if len(pairs) > most:
        run.log(f"The time is too short for all {len(pairs):,} translated sentences, so some are drawn.")
    return pairs[:most], trial


def _without(data: Parallel, trial: list[PairRow]) -> Parallel:
    """A glosser that had learnt the trial's sentences would give the model an easier trial than real use."""
    tried = {letters(pair.text) for pair in trial}
    phrases = [phrase for phrase in data.evidence.phrases if letters(phrase.text) not in tried]
    return replace(data, evidence=structs.replace(data.evidence, phrases=phrases))


def _shuffled(pairs: list[PairRow]) -> list[PairRow]:
    return shuffled(pairs, lambda pair: pair.text)


def _examples(model: Model, lessons: Sequence[Lesson]) -> list[Tokens]:
    inputs, outputs = (model.encode([lesson[side] for lesson in lessons]) for side in (0, 1))
    return [
        Tokens(model.framed(ids), model.framed(targets))
        for ids, targets in zip(inputs, outputs, strict=True)
        if max(len(ids), len(targets)) < LONGEST_INPUT
    ]


def _check(model: Model, held: list[Tokens]) -> Check | None:
    """By the share of tokens that it gets wrong: its loss turns up long before its translations worsen."""

    def wrong() -> float:
        found = forward.predict(model, forward.token_logits, held)
        misses = (rows.argmax(-1).cpu().ne(torch.tensor(held[at].targets)).sum().item() for at, rows in found)
        return sum(misses) / sum(example.count for example in held)

    return Check(wrong, _size(held)) if held else None


def _size(examples: Sequence[Tokens]) -> int:
    return sum(example.size for example in examples)


def _asked(bitext: Bitext, data: Parallel, pairs: Sequence[PairRow], into_own: bool) -> list[list[Cue]]:
    return cues.read(bitext.glosser, reports.sides(pairs, into_own)[0], into_own, data.evidence.letters)


def _try_side(
    run: Run, translator: Translator, side: Side, asked: list[list[Cue]], trial: list[PairRow]
) -> None:
    """Let the draft stand in a direction where the model does not improve on it."""

    def compare() -> list[float]:
        stop, written = 0.8 * run.left(), list[str]()
        for start in range(0, len(asked), SCORING_GROUP):
            written += translator.translate(asked[start : start + SCORING_GROUP], side.into_own, draws=1)
            if run.left() < stop:
                break
        wanted = reports.sides(trial, side.into_own)[1][: len(written)]
        drafts = [side.drafter.draft(text) for text in asked[: len(written)]]
        return [len(written), chrf(written, wanted), chrf(drafts, wanted)]

    run.progress("Comparing the model with the draft", 0.9)
    count, by_model, by_draft = run.decide(WAYS[side.into_own], compare)
    side.by_model = by_model > by_draft
    run.log(
        f"{WAYS[side.into_own]}, on {count} sentences set aside, the model has chrF++ "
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
