"""Which base model to recommend, from figures that are only in part comparable."""

from collections.abc import Sequence
from math import inf

from training.spec.events import Reading

MOST_UNKNOWN = 0.01
"""A model that cannot read more of the text than this is not judged by its tokens or its bits."""
CLOSE = 1.03
"""Bits per byte within this ratio are a tie."""
FEW_LETTERS = 0.5


def remark(reading: Reading) -> str:
    """Why its figures cannot be taken as they stand."""
    if (reading.unknown or 0) > MOST_UNKNOWN:
        return (
            "It cannot read part of the text, which flatters its tokens a word and blurs its bits per byte."
        )
    if reading.script_coverage is not None and reading.script_coverage < FEW_LETTERS:
        return "It has no token for most of the letters, and reads them as bytes or as other letters."
    return ""


def recommend(readings: Sequence[Reading], lines: int) -> tuple[str | None, str]:
    """Bits choose within a family, since each family is asked a different question. Tokens choose between."""
    measured = [reading for reading in readings if reading.tokens_a_word is not None]
    if not measured:
        return None, "No model could be measured: see the remarks."
    if not (readers := list(filter(_reads, measured))):
        best = min(measured, key=lambda r: (round(_unread(r), 1), r.extended_tokens_a_word or inf))
        return best.model, (
            f"No model reads the text as it stands, so a run will add the letters. This one cannot read "
            f"{_unread(best):.0%} of it, and of the models that lack about as little it then needs the "
            "fewest tokens a word."
        )
    families = {r.family: [other for other in readers if other.family == r.family] for r in readers}
    best, *others = sorted(map(_least_surprised, families.values()), key=_tokens)
    said = [f"It reads the text in {best.tokens_a_word:.2f} tokens a word."]
    if best.bits_per_byte is not None and sum(r.bits_per_byte is not None for r in families[best.family]) > 1:
        said.append(
            f"No other {best.family} is clearly less surprised by it: {best.bits_per_byte:.2f} bits per byte "
            f"on {lines:,} held-out sentences."
        )
    if others:
        said.append("Bits do not compare between families, and each other family's best needs more tokens:")
        said.append("; ".join(f"{r.model} ({r.family}) {r.tokens_a_word:.2f}" for r in others) + ".")
    if blind := [reading.model for reading in measured if not _reads(reading)]:
        said.append(
            f"Passed over, with over {MOST_UNKNOWN:.0%} of the text unknown or in bytes: {', '.join(blind)}."
        )
    return best.model, " ".join(said)


def _reads(reading: Reading) -> bool:
    return _unread(reading) <= MOST_UNKNOWN


def _unread(reading: Reading) -> float:
    """A script that it spells only with bytes is as strange to it as unknown letters."""
    known = 1 if reading.script_coverage is None else reading.script_coverage
    return max(reading.unknown or 0, 1 - known if known < FEW_LETTERS else 0)


def _tokens(reading: Reading) -> float:
    return reading.tokens_a_word or inf


def _least_surprised(family: list[Reading]) -> Reading:
    bits = [inf if reading.bits_per_byte is None else reading.bits_per_byte for reading in family]
    return min((r for r, own in zip(family, bits, strict=True) if own <= CLOSE * min(bits)), key=_tokens)
