"""A decoder in conversation: what it learns from an exchange, and what it writes for a prompt."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import GenerationConfig

from training.engine.batches import Tokens
from training.engine.model import Model
from training.synthesis.exchanges import Exchange
from workbench.errors import Refusal
from workbench.writing.folding import any_of

PLAIN_TEMPLATE = (
    "{{ bos_token or eos_token }}{% for message in messages %}"
    "{{ message.role | capitalize + ':\\n' + message.content }}"
    "{{ eos_token if message.role == 'assistant' }}{{ '\\n\\n' }}{% endfor %}"
    "{{ 'Assistant:\\n' if add_generation_prompt }}"
)
LONGEST_ANSWER = 200
_MARK = "\ue000"


class Dialogue:
    """It keeps the tokenizer that the model has now. One with no chat template is given a plain one."""

    def __init__(self, model: Model) -> None:
        self.model, self.tokenizer = model, model.tokenizer
        if self.tokenizer.eos_token_id is None:
            raise Refusal("The base model's tokenizer has no token to end an answer with: choose another.")
        self.tokenizer.chat_template = self.tokenizer.chat_template or PLAIN_TEMPLATE
        added = self.tokenizer.added_tokens_decoder
        self.control = any_of(token.content for token in added.values() if token.special)

    @cached_property
    def end(self) -> int:
        """The token that the template closes an answer with. It need not be the one that ends a text."""
        turns = [{"role": "user", "content": "?"}, {"role": "assistant", "content": _MARK}]
        closing = self._ids(self._rendered(turns, asking=False).rpartition(_MARK)[2].strip())
        is_control = closing and closing[0] in self.tokenizer.added_tokens_decoder
        return int(closing[0] if is_control else self.tokenizer.eos_token_id)

    def prompt(self, exchange: Exchange) -> list[int]:
        # A space keeps a control token in someone's text from being read as one.
        turns = [
            turn | {"content": self.control.sub(lambda found: " ".join(found[0]), turn["content"])}
            for turn in exchange.messages
        ]
        try:
            return self._ids(self._rendered(turns))
        except TemplateError:  # Some templates have no system turn.
            system, first, *rest = turns
            opening = first | {"content": f"{system['content']}\n\n{first['content']}"}
            return self._ids(self._rendered([opening, *rest]))

    def example(self, exchange: Exchange) -> Tokens:
        """Only the answer and its end are predicted. The last token is no input, as nothing follows it."""
        prompt, (answer,) = self.prompt(exchange), self.model.encode([exchange.answer])
        targets = [*answer, self.end] if exchange.finished else answer
        first = len(prompt) - 1
        return Tokens(prompt + targets[:-1], targets, list(range(first, first + len(targets))))

    def fits(self, example: Tokens) -> bool:
        return example.size <= self.model.base.room

    @torch.no_grad()
    def write(self, asked: Sequence[Exchange], most: int = LONGEST_ANSWER) -> list[Exchange]:
        """The model's likeliest answers, of up to `most` tokens."""
        prompts, device = [self.prompt(exchange) for exchange in asked], self.model.hardware.device
        width, room = max(map(len, prompts)), self.model.base.room
        if width >= room:
            raise Refusal(f"The prompt has {width:,} tokens, and this model reads {room:,}: shorten it.")
        ids = torch.tensor([[self.end] * (width - len(p)) + p for p in prompts], device=device)
        filled = torch.arange(width, device=device) >= ids.new_tensor([[width - len(p)] for p in prompts])
        network = self.model.network
        # The published settings sample, and may end at other tokens.
        network.generation_config = GenerationConfig(eos_token_id=self.end, pad_token_id=self.end)
        output = network.generate(ids, attention_mask=filled.long(), max_new_tokens=min(most, room - width))
        return [
            Exchange(exchange.prompt, self._text(new), exchange.history, finished=self.end in new)
            for exchange, new in zip(asked, output[:, width:].tolist(), strict=True)
        ]

    def _rendered(self, turns: list[dict[str, Any]], asking: bool = True) -> str:
        return str(
            self.tokenizer.apply_chat_template(
                turns, add_generation_prompt=asking, enable_thinking=False, tokenize=False
            )
        )

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False).input_ids)

    def _text(self, ids: list[int]) -> str:
        return str(self.tokenizer.decode(ids, skip_special_tokens=True)).strip()
