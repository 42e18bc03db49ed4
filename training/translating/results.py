"""What comes of one request, in a shape that a job can store."""

from typing import Literal

from msgspec import Struct

from training.prompting.evidence import Found, Piece
from training.prompting.prompts import Prompt
from training.translating.spending import Charge

WORD_BY_WORD = "a word-by-word rendering"


class Gloss(Struct):
    form: str
    morphs: list[tuple[str, str, str]]
    """The form, gloss and entry of each."""
    confidence: float


class Result(Struct):
    """It has an answer or an error, unless only its prompt was asked for."""

    answer: str = ""
    error: str = ""
    halted: bool = False
    """Whether the error is none of this request's own, so that it is still to do."""
    method: Literal["", "model", "translator", "word by word", "copy"] = ""
    made_by: str = ""
    cached: bool = False
    charge: Charge = Charge()
    """What it cost, or did when it was first asked. For a prompt that is not sent, the most of one try."""
    estimated: bool = False
    messages: list[dict[str, str]] = []
    glosses: list[Gloss] = []
    used: list[Piece] = []
    left_out: list[Piece] = []

    def show(self, found: Found, prompt: Prompt | None) -> "Result":
        """Add the evidence."""
        self.used, self.left_out = (prompt.used, prompt.left_out) if prompt else (found.pieces, [])
        self.messages = [message.model_dump() for message in prompt.messages] if prompt else []
        self.glosses = [
            Gloss(
                best.word.form,
                [(morph.form, morph.gloss, morph.entry) for morph in best.word.morphs]
                if any(morph.gloss for morph in best.word.morphs)
                else [(best.word.form, best.word.gloss, "")],
                float(best.confidence),
            )
            for best, *_ in found.words
        ]
        return self
