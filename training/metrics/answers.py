"""The `Result` of instruction tuning: how likely the right answers are, and how like them the model's are."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from training.metrics import reports
from training.metrics.bits import Surprise, bits_per_byte
from training.metrics.chrf import chrf
from training.spec.events import Result, Score
from training.spec.rows import TextRow

POOR_CHRF = 25


class Right(NamedTuple):
    """A held-out example's kind, and its answer."""

    kind: str
    answer: str


def of_reading(
    right: Sequence[Right],
    before: Sequence[Surprise],
    after: Sequence[Surprise],
    unknown: tuple[float, float],
    held_out: int,
) -> Result:
    """`right` are those that were scored, of the `held_out` that could have been."""
    if not right:
        cause = "the test examples are too long for it" if held_out else "no examples were held out"
        note = (
            f"The model is trained, but how well it answers could not be measured, as {cause}: import some "
            "(--as parallel --split test, or --as labelled --task generate --split test)."
        )
        return Result(metric="bits_per_byte", before=None, after=None, scored_on=0, notes=[note])
    rows = [TextRow(language="", text=each.answer) for each in right]
    result = reports.of_text(rows, before, after, unknown, held_out)
    if len(kinds := _kinds(right)) > 1:
        for name, places in kinds.items():
            old, new = (bits_per_byte([side[at] for at in places]) for side in (before, after))
            result.scores.append(Score(name=f"Bits per byte, {name}", before=old, after=new))
    return result


def add_writing(
    result: Result, right: Sequence[Right], before: Sequence[str], after: Sequence[str], only_short: bool
) -> None:
    """Bits per byte fall as soon as a model knows what the language looks like, long before it is right."""
    if not right:
        result.notes.append(
            "The model's own answers were not scored, for lack of time or of test examples with short "
            "answers. Fewer bits per byte do not show that they are right: try it before you rely on it."
        )
        return
    for name, places in _kinds(right).items():
        references = [right[at].answer for at in places]
        old, new = (chrf([side[at] for at in places], references) for side in (before, after))
        result.scores.append(Score(name=f"chrF++ of its own answers, {name}", before=old, after=new))
        if new < max(old, POOR_CHRF):
            how = "less like the right ones than the base model's" if new < old else "still mostly wrong"
            result.notes.append(
                f"For {right[places[0]].kind}, its own answers are {how}, so do not rely on them: allow "
                "more time, add examples, or choose a larger model."
            )
    if only_short:
        result.notes.append("To leave time for training, chrF++ rests on examples with short answers.")


def add_english(result: Result, before: Sequence[Surprise], after: Sequence[Surprise]) -> None:
    old, new = bits_per_byte(before), bits_per_byte(after)
    result.scores.append(Score(name="Bits per byte of English answers", before=old, after=new))
    if new > (1 + reports.MUCH_LOST) * old:
        result.notes.append(
            f"English answers now cost the model {new / old - 1:.0%} more bits. If it must stay good at "
            "English, import English examples to replay (--as labelled --task generate --language en)."
        )


def _kinds(right: Sequence[Right]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, each in enumerate(right):
        places[each.kind].append(at)
    return {f"{kind} ({len(found):,} scored)": found for kind, found in sorted(places.items())}
