"""The `instruct` recipe: a decoder learns to answer requests in and about the language."""

from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from training.engine import exams, growing, surprise
from training.engine.base import Base
from training.engine.dialogue import Dialogue
from training.engine.exams import Reading, Writing, WritingPace
from training.engine.loop import Check, Stage, fit
from training.engine.model import Model
from training.engine.plan import Pace, Plan, choose_rank
from training.engine.run import Run
from training.engine.template import Template
from training.metrics import answers
from training.metrics.bits import bits_per_byte
from training.spec import needs
from training.spec.events import Result
from training.synthesis.exchanges import Exchange
from training.synthesis.instructions import Held, Instructions
from workbench.errors import Refusal

READING_SHARE, ENGLISH_SHARE, WRITING_SHARE = 0.05, 0.01, 0.05
"""Of the time, for scoring the base model. The tuned one then takes as long."""
REPLAY_SHARE = 0.05
SHORTEST_REPLAY = 16
LANGUAGE_SHARE = 0.3
"""About this much of the examples' tokens is in the language. The rest is wording and the gloss language."""
CHECKING_SHARE, CHECKING_TOKENS = 0.03, 20_000
SAMPLE = 200


def train(run: Run, base: Base) -> tuple[Model, Result]:
    if not base.has_head:
        raise Refusal("This model was published without the head that writes text: choose another.")
    data = needs.instructing(run.order.snapshot)
    made = Instructions(data, run.options, run.order.seed, chats=bool(base.tokenizer.chat_template))
    run.report([made.choice], made.notes)
    pace, stock = Pace.of(run, base), Dialogue(Model(base))
    tokens, writing_pace = pace.tokens(run), WritingPace.of(run, stock, pace)
    seconds = tokens / pace.training
    if made.unanswered:
        run.progress("Writing English answers to replay")
        made.replay(_own_answers(run, stock, made.unanswered, writing_pace, REPLAY_SHARE * seconds))
    run.log(made.summary)

    own = round(LANGUAGE_SHARE * tokens)
    model = growing.starting_model(
        run, base, made.texts, own, keep=made.glosses, letters=made.letters, embeddings=False
    )
    tuned = Dialogue(model, Template(model.tokenizer, stock.template.text).brief())
    useful = made.worth * _mean_size(run, tuned, made)
    model.stack(choose_rank(run, min(useful, tokens)), run.order.seed)
    model.learn(adapter=True, embeddings=True)

    run.progress("Scoring the base model")
    ours, english = (
        Reading(run, name, stock, tuned, exams.scorable([stock, tuned], held, seconds * pace.scoring * share))
        for name, held, share in (
            ("language", made.test, READING_SHARE),
            ("english", made.english_test, ENGLISH_SHARE),
        )
    )
    written = Writing(run, stock, tuned, made.test, writing_pace, WRITING_SHARE * seconds)

    leave = ours.seconds + english.seconds + written.seconds
    plan = Plan.sized(run, base, affordable=pace.left(run, "training", leave), useful=useful)
    lessons = filter(None, map(tuned.lesson, _exchanges(made)))
    check = _check(tuned, made.dev, min(CHECKING_TOKENS, CHECKING_SHARE * plan.batch * plan.likely_steps))
    if not check:
        run.log("There are no development examples, so it cannot stop early: import some (--split dev).")
    fit(run, Stage("training", model, lessons, plan, leave, check))

    run.progress("Scoring")
    result = answers.of_reading(_sides(ours.held), ours.before, ours.after(), ours.unknown, len(made.test))
    if ours.held:
        answers.add_writing(result, _sides(written.held), written.before, written.after(), written.only_short)
    if english.held:
        answers.add_english(result, english.before, english.after())
    tuned.settle()
    return model, result


def _own_answers(
    run: Run, stock: Dialogue, prompts: list[str], pace: WritingPace, seconds: float
) -> list[Exchange]:
    """What the base model says itself is what it should go on saying."""
    asked = [Exchange(prompt, "") for prompt in prompts]
    count, most = pace.batch(seconds, [stock.example(exchange).size for exchange in asked], len(asked))
    return exams.kept_answers(run, "replay", stock, asked[:count], max(SHORTEST_REPLAY, most))


def _exchanges(made: Instructions) -> Iterator[Exchange]:
    return (exchange for _, exchange in made.stream())


def _mean_size(run: Run, tuned: Dialogue, made: Instructions) -> float:
    """In tokens, of a sample of the examples. It also tells how many the model cannot read."""
    sample = list(islice(_exchanges(made), SAMPLE))
    sizes = [lesson.size for lesson in map(tuned.lesson, sample) if lesson]
    reads = f"the {tuned.model.base.room:,} tokens that this model reads"
    if not sizes:
        raise Refusal(f"The examples' prompts are longer than {reads}: choose a model that reads more.")
    if len(sizes) < SAMPLE:
        run.log(
            f"About {1 - len(sizes) / SAMPLE:.1%} of the prompts are left out, being longer than {reads}."
        )
    return fmean(sizes)


def _check(tuned: Dialogue, dev: Held, tokens: float) -> Check | None:
    model = tuned.model
    if not (held := exams.hold_out(tuned, [e for _, e in exams.scorable([tuned], dev, tokens)])):
        return None
    return Check(lambda: bits_per_byte(surprise.surprises(model, held)), surprise.cost(model, held))


def _sides(held: Held) -> list[answers.Right]:
    return [answers.Right(kind, exchange.answer) for kind, exchange in held]
