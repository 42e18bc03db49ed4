"""A decoder in conversation: what it learns from an exchange, and what it writes for a prompt."""

from collections.abc import Sequence
from dataclasses import replace

from training.engine import writing
from training.engine.batches import Tokens
from training.engine.model import Model
from training.engine.template import Template
from training.synthesis.exchanges import Exchange
from workbench.errors import Refusal

LONGEST_ANSWER = 200


class Dialogue:
    def __init__(self, model: Model, template: Template | None = None) -> None:
        self.model, self.template = model, template or Template(model.tokenizer)

    def example(self, exchange: Exchange) -> Tokens:
        """Only the answer and its end are predicted. The last token is no input, as nothing follows it."""
        prompt, (answer,) = self.template.prompt(exchange.messages), self.model.encode([exchange.answer])
        targets = [*answer, self.template.end] if exchange.finished else answer
        first = len(prompt) - 1
        return Tokens(prompt + targets[:-1], targets, list(range(first, first + len(targets))))

    def lesson(self, exchange: Exchange) -> Tokens | None:
        """As much of the answer as the model can read, or None if the prompt leaves no room for any."""
        whole, room = self.example(exchange), self.model.base.room
        places = [at for at in whole.positions or () if at < room]
        return Tokens(whole.ids[:room], whole.targets[: len(places)], places) if places else None

    def write(self, asked: Sequence[Exchange], most: int = LONGEST_ANSWER) -> list[Exchange]:
        """The model's likeliest answers, of up to `most` tokens."""
        model, prompts = self.model, [self.template.prompt(exchange.messages) for exchange in asked]
        width, room = max(map(len, prompts)), model.base.room
        if width > room:
            raise Refusal(f"The prompt has {width:,} tokens, and this model reads {room:,}: shorten it.")
        most = min(most, room + 1 - width)
        written = writing.write(model.network, model.tokenizer, prompts, most, [self.template.end])
        return [
            # An answer that is cut short may end in half of a letter.
            replace(exchange, answer=self._text(ids).rstrip("\ufffd").strip(), finished=ended)
            for exchange, (ids, ended) in zip(asked, written, strict=True)
        ]

    def settle(self) -> None:
        """Put the template and its end into the tokenizer, where whoever loads the model looks for them."""
        tokenizer = self.model.tokenizer
        tokenizer.eos_token = tokenizer.convert_ids_to_tokens(self.template.end)
        tokenizer.chat_template = self.template.text

    def _text(self, ids: list[int]) -> str:
        return str(self.model.tokenizer.decode(ids, skip_special_tokens=True))
