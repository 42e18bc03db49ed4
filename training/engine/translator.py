"""A trained translator: a model, and for each direction the tables that make its input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import regex
from pydantic import TypeAdapter

from training.engine import decoding
from training.engine.batches import by_length
from training.engine.model import Model
from training.engine.trouble import in_halves
from training.metrics.chrf import consensus
from training.spec.translating import Cue
from training.synthesis.bitext import Side

SIDES_FILE = "tables.json"
SIDES = TypeAdapter(list[Side])
DRAWS = 24
LONGEST_INPUT = 384
LONG_TEXT = 30
"""A text of more words than this is translated sentence by sentence."""
STRETCH = 2.5
BATCH_TOKENS = 200
SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}")
CLOSING = regex.compile(r"[\p{Sentence_Terminal}\p{Pe}\p{Pf}\"']")
LOOP = regex.compile(r"(.{3,}?)\1{3}|(.{12,}?)\2{2}")


@dataclass(frozen=True)
class Translator:
    model: Model
    sides: list[Side]

    @classmethod
    def saved(cls, model: Model, folder: Path) -> Self:
        return cls(model, SIDES.validate_json((folder / SIDES_FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / SIDES_FILE).write_bytes(SIDES.dump_json(self.sides))

    def translate(self, texts: Sequence[list[Cue]], into_own: bool, draws: int = DRAWS) -> list[str]:
        """A text gets nothing unless each of its sentences gets a sound translation."""
        side, split = self.sides[into_own], [list(_sentences(text)) for text in texts]
        sentences = [sentence for text in split for sentence in text]
        said = iter(
            self.write(sentences, side, draws) if side.by_model else map(side.drafter.draft, sentences)
        )
        parts = [[next(said) for _ in text] for text in split]
        return [" ".join(text) if all(text) else "" for text in parts]

    def write(self, sentences: Sequence[list[Cue]], side: Side, draws: int) -> list[str]:
        """Of the model's likely outputs, the one that agrees best with the rest and with the draft."""
        texts = [side.input(sentence) for sentence in sentences]
        encoded = map(self.model.framed, self.model.encode(texts))
        inputs = {at: ids for at, ids in enumerate(encoded) if len(ids) <= LONGEST_INPUT}
        places, lengths = list(inputs), [len(ids) for ids in inputs.values()]
        budget = BATCH_TOKENS * self.model.hardware.batch_scale * (1 if draws > 1 else 4)
        batches = [[places[n] for n in batch] for batch in by_length(lengths, budget)]
        written = [""] * len(texts)
        for at, found in in_halves(
            batches, lambda batch: decoding.spread(self.model, [inputs[at] for at in batch], draws, STRETCH)
        ):
            sound = {text: count for text, count in found.items() if is_sound(text, texts[at])}
            # What is left when most samples fail is the model's least likely output.
            if 2 * sum(sound.values()) >= draws:
                written[at] = consensus(sound, side.drafter.draft(sentences[at]))
        return written


def is_sound(output: str, input_: str) -> bool:
    """Whether it says something, and does not go round in a loop that its input lacks."""
    return any(map(str.isalnum, output)) and not (LOOP.search(output + " ") and not LOOP.search(input_ + " "))


def _sentences(text: list[Cue]) -> Iterator[list[Cue]]:
    start, ended = 0, False
    for at, cue in enumerate(text if len(text) > LONG_TEXT else []):
        if ended and not CLOSING.fullmatch(cue.form):
            yield text[start:at]
            start, ended = at, False
        ended = ended or SENTENCE_END.fullmatch(cue.form) is not None
    if text:
        yield text[start:]
