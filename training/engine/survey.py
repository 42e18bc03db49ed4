"""The tokenizer report: how well each of some base models reads the project's text, and which to choose."""

import time
import traceback
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from training.engine import hardware, surprise, vocabulary
from training.engine.base import Base
from training.engine.learning import sample
from training.engine.model import Model
from training.engine.pieces import table_of
from training.engine.spelling import Spelling, is_letter
from training.engine.trouble import explain
from training.metrics.bits import Surprise, bits_per_byte
from training.metrics.choosing import recommend, remark
from training.spec import bases, corpora, download
from training.spec.events import Emit, Log, Progress, Reading, Surveyed
from training.spec.orders import Survey
from training.synthesis import english
from workbench.errors import Refusal

MEASURED_ON = 60_000
"""Characters."""
SCORED_LINES, LINES_AT_ONCE, LONGEST_LINE = 400, 4, 400
FEWEST_DEV_LINES = 50
RUN_TOKENS = 1_000_000
"""The size of the run whose new pieces are reported."""
RARE = 1e-4
"""A letter with a smaller share of the text is taken for a quotation, unless the alphabet lists it."""


class Text:
    """What every model is shown. The test split is left alone, since the report is a way of choosing."""

    def __init__(self, data: corpora.Texts) -> None:
        lines = sorted({row.text for row in data.train})
        Random(0).shuffle(lines)
        held = [row.text for row in data.dev]
        if len(held) < FEWEST_DEV_LINES:
            fifth = -(-len(lines) // 5)
            held, lines = held + lines[:fifth], lines[fifth:]
        self.learnt, self.held, self.alphabet = lines, sample(held, MEASURED_ON), data.alphabet
        self.scored = [line[:LONGEST_LINE] for line in self.held[:SCORED_LINES]]
        self.keep = [*english.paragraphs("replay"), *(pair.translation for pair in data.pairs)]
        counts = Counter("".join(row.text for row in data.train))
        common = {sign for sign, count in counts.items() if count >= RARE * counts.total()}
        own = Spelling(self.held, "".join(common), ()).own & common
        self.letters = set(filter(is_letter, own | set("".join(data.alphabet))))


def survey(order: Survey, emit: Emit) -> Surveyed:
    deadline = time.monotonic() + order.seconds
    text, device = Text(corpora.texts(order.snapshot)), hardware.detect()
    readings = [Reading(model=name) for name in dict.fromkeys(order.models)]
    scores: dict[str, list[Surprise]] = {}
    for done, reading in enumerate(readings):
        name, began = reading.model, time.monotonic()
        emit(Progress(stage=f"Reading with {name}", fraction=done / len(readings)))
        try:
            folder = _fetch(name, emit)
            deadline += (now := time.monotonic()) - began
            until = now + (deadline - now) / (len(readings) - done)
            base = Base.load(folder, device)
            reading.family = base.family
            _measure(reading, base.tokenizer, text)
            reading.remark = remark(reading)
            if not base.has_head:
                raise Refusal("It was published without the head that predicts tokens, so it has no bits.")
            # What an earlier model had no time for cannot be compared.
            lines = min(map(len, scores.values()), default=len(text.scored))
            scores[name] = _score(Model(base), text.scored, lines, until)
            del base
        except Exception as error:
            if not isinstance(error, Refusal):
                traceback.print_exc()
            reading.remark = f"{reading.remark} {explain(error)}".strip()
    lines = min(map(len, scores.values()), default=0)
    for reading in readings:
        if reading.model in scores:
            reading.bits_per_byte = bits_per_byte(scores[reading.model][:lines])
    recommended, reason = recommend(readings, lines)
    return Surveyed(readings=readings, recommended=recommended, reason=reason)


def _fetch(name: str, emit: Emit) -> Path:
    revision = bases.resolve(name)
    if folder := download.cached(name, revision):
        return folder
    emit(Log(message=f"Downloading {name}."))
    return download.download(name, revision)


def _measure(reading: Reading, tokenizer: Any, text: Text) -> None:
    reading.unknown = unknown_share(tokenizer, text.held)
    reading.tokens_a_word = vocabulary.tokens_a_word(tokenizer.backend_tokenizer, text.held, text.alphabet)
    reading.script_coverage = _coverage(tokenizer, text.letters)
    pieces, _ = vocabulary.worth(tokenizer, text.learnt, RUN_TOKENS, text.keep)
    grown = vocabulary.grow(
        tokenizer, text.learnt, pieces=pieces, keep=text.keep, letters="".join(text.letters)
    )
    backend = grown.tokenizer.backend_tokenizer
    reading.extended_tokens_a_word = vocabulary.tokens_a_word(backend, text.held, text.alphabet)


def unknown_share(tokenizer: Any, texts: Sequence[str]) -> float:
    """Of the characters that are not spaces. A share of tokens would count a whole unknown word as one."""
    encoded = tokenizer(list(texts), add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    unknown = tokenizer.unk_token_id
    lost = [
        text[start:end]
        for text, ids, offsets in zip(texts, encoded.input_ids, encoded.offset_mapping, strict=True)
        for number, (start, end) in zip(ids, offsets, strict=True)
        if number == unknown
    ]
    return len("".join("".join(lost).split())) / max(1, len("".join("".join(texts).split())))


def _coverage(tokenizer: Any, letters: set[str]) -> float | None:
    """A letter that the normaliser turns into another is not held, unless only its case changes."""
    table, normalizer = table_of(tokenizer), tokenizer.backend_tokenizer.normalizer
    read = {sign: normalizer.normalize_str(sign).strip(" ▁") if normalizer else sign for sign in letters}
    held = [read[sign] in (sign, sign.lower()) and table.holds(read[sign]) for sign in letters]
    return sum(held) / len(held) if held else None


def _score(model: Model, texts: list[str], lines: int, until: float) -> list[Surprise]:
    """The first of the texts, a few at least and at most `lines`, for as long as there is time."""
    held, scores = surprise.hold_out(model, texts)[:lines], list[Surprise]()
    while len(scores) < lines and (not scores or time.monotonic() < until):
        scores += surprise.surprises(model, held[len(scores) :][:LINES_AT_ONCE])
    return scores
