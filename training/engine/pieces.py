"""A tokenizer's table of pieces, in each of its four kinds, and new pieces put after the old ones."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from tokenizers import Tokenizer
from transformers.convert_slow_tokenizer import bytes_to_unicode

from training.engine.spelling import Spec, Spelling, steps
from workbench.errors import Refusal

SPACE = "▁"
LETTER_SCORE = -20.0
"""A log probability: a new letter is a last resort."""
BYTE_SIGNS: dict[int, str] = bytes_to_unicode()
BYTES = {sign: byte for byte, sign in BYTE_SIGNS.items()}

Parts = tuple[str, ...]


class Table(ABC):
    """A piece is spelt in its table's own way. Its text is plain, after a space if it starts a word."""

    def __init__(self, spec: Spec, ids: dict[str, int], model: Any) -> None:
        self.spec, self.ids, self.model = spec, ids, model
        self.new: dict[str, Parts] = {}
        """Each new piece, in the order of its id, and the pieces that it stands for."""
        self.scores: dict[str, float] = {}
        self.keeps_bytes = False
        """Whether a letter that bytes can spell is left to them."""

    def text(self, piece: str) -> str:
        return piece.replace(SPACE, " ")

    def spell(self, text: str) -> str:
        return text.replace(" ", SPACE)

    def join(self, parts: Parts) -> str:
        return "".join(parts)

    def holds(self, letter: str) -> bool:
        """Whether the base has a piece for the letter alone."""
        return self.spell(letter) in self.ids

    def add_letters(self, signs: Iterable[str], spelling: Spelling) -> None:
        for sign in signs:
            self._put(sign, ())

    def add(self, parts: Parts, score: float) -> None:
        self.scores[piece := self.join(parts)] = score
        self._put(piece, parts)

    def way_to(self, parts: Parts) -> list[Parts]:
        """What to add, in order, for the tokenizer to read these parts as one."""
        return [parts]

    def add_whole(self, parts: Parts, score: float) -> None:
        for step in self.way_to(parts):
            self.add(step, score)

    def backend(self) -> Tokenizer:
        return Tokenizer.from_str(self.dumps())

    def dumps(self) -> str:
        return json.dumps(self.spec | {"model": self.spec["model"] | self._entries()})

    @abstractmethod
    def _entries(self) -> Spec:
        """Added tokens join the model's own pieces, or they would be numbered after the new ones."""

    def _numbered(self) -> dict[str, int]:
        return self.ids | {piece: len(self.ids) + n for n, piece in enumerate(self.new)}

    def _put(self, piece: str, parts: Parts) -> None:
        if piece not in self.ids:
            self.new.setdefault(piece, parts)


class Unigram(Table):
    def _entries(self) -> Spec:
        old = self.spec["model"]["vocab"]
        added = sorted((token["id"], token["content"]) for token in self.spec["added_tokens"])
        new = [*(piece for number, piece in added if number >= len(old)), *self.new]
        return {"vocab": old + [(piece, self.scores.get(piece, LETTER_SCORE)) for piece in new]}


class WordPiece(Table):
    def text(self, piece: str) -> str:
        return piece[2:] if piece.startswith("##") else f" {piece}"

    def spell(self, text: str) -> str:
        return text[1:] if text.startswith(" ") else f"##{text}"

    def join(self, parts: Parts) -> str:
        return self.spell("".join(map(self.text, parts)))

    def holds(self, letter: str) -> bool:
        return letter in self.ids or super().holds(letter)

    def add_letters(self, signs: Iterable[str], spelling: Spelling) -> None:
        words = Tokenizer.from_str(json.dumps(self.spec | {"model": self.spec["model"] | {"vocab": {}}}))
        probe = min(spelling.telling, default="a")
        for sign in signs:
            continues = len(words.pre_tokenizer.pre_tokenize_str(probe + sign)) == 1
            forms = [sign, self.spell(sign)] if continues else [sign]
            for form in forms:
                self._put(form, tuple(other for other in forms if other in self.ids))

    def _entries(self) -> Spec:
        return {"vocab": self._numbered()}


class Bpe(Table):
    """New merges come last, so they only ever join what the base would have left apart."""

    def __init__(self, spec: Spec, ids: dict[str, int], model: Any) -> None:
        super().__init__(spec, ids, model)
        self.merges: dict[tuple[str, str], None] = {}
        self.reached: set[Parts] = set()

    def add_letters(self, signs: Iterable[str], spelling: Spelling) -> None:
        if self.spec["model"]["byte_fallback"]:
            signs = self._worth_a_piece(signs, spelling)
        super().add_letters(signs, spelling)

    def add(self, parts: Parts, score: float) -> None:
        self.merges |= dict.fromkeys(self._halves(parts))
        self.reached.add(parts)
        self._put(self.join(parts), parts)

    def way_to(self, parts: Parts) -> list[Parts]:
        if len(parts) < 2:
            return []
        return [parts] if self._halves(parts) else [*self.way_to(parts[:-1]), parts]

    def _worth_a_piece(self, signs: Iterable[str], spelling: Spelling) -> list[str]:
        """Where bytes spell anything, a stray foreign letter is left to them."""
        own = [sign for sign in signs if sign in spelling.own and sign not in spelling.shared]
        return [] if self.keeps_bytes else own

    def _halves(self, parts: Parts) -> list[tuple[str, str]]:
        return [
            (self.join(parts[:at]), self.join(parts[at:]))
            for at in range(1, len(parts))
            if all(len(half) == 1 or half in self.reached for half in (parts[:at], parts[at:]))
        ]

    def _entries(self) -> Spec:
        return {"vocab": self._numbered(), "merges": [*self.spec["model"]["merges"], *self.merges]}


class ByteBpe(Bpe):
    def text(self, piece: str) -> str:
        return bytes(BYTES.get(sign, 0) for sign in piece).decode(errors="ignore")

    def spell(self, text: str) -> str:
        return "".join(BYTE_SIGNS[byte] for byte in text.encode())

    def add_letters(self, signs: Iterable[str], spelling: Spelling) -> None:
        signs = list(signs)
        # A table may lack bytes that its own text never had, and then drops them without a trace.
        super(Bpe, self).add_letters(sorted(set(self.spell("".join(signs)))), spelling)
        model = self.backend().model if self.new else self.model
        shared = self.spell("".join(spelling.shared))
        for sign in self._worth_a_piece(signs, spelling):
            for text in (sign, f" {sign}"):
                parts = tuple(token.value for token in model.tokenize(self.spell(text)))
                # With the space only where an old merge joins it to the letter's first byte. Not at all
                # where a letter of the glosses starts with the same bytes.
                if parts[0] != self.spell(" ") and "".join(parts[:2]).lstrip(self.spell(" ")) not in shared:
                    self.add_whole(parts, LETTER_SCORE)


def table_of(tokenizer: Any) -> Table:
    backend = getattr(tokenizer, "backend_tokenizer", None)
    spec = json.loads(backend.to_str()) | {"truncation": None, "padding": None} if backend else {"model": {}}
    model, ids = spec["model"], tokenizer.get_vocab()
    kinds: dict[tuple[str, str], type[Table]] = {
        ("Unigram", ""): Unigram,
        ("WordPiece", "##"): WordPiece,
        ("BPE", ""): Bpe,
    }
    kind = kinds.get((model.get("type"), model.get("continuing_subword_prefix") or ""))
    if not backend or not kind or model.get("end_of_word_suffix") or max(ids.values()) >= len(ids):
        raise Refusal("The base model's tokenizer cannot be given new letters: choose another model.")
    if kind is Bpe and any(step["type"] == "ByteLevel" for step in steps(spec["pre_tokenizer"])):
        kind = ByteBpe
    return kind(spec, ids, backend.model)
