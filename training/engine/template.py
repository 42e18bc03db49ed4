"""A conversation as tokens, in the form that a model's chat template gives it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from training.engine.trouble import first_line
from training.spec.chat import Message, without_system
from workbench.errors import Refusal
from workbench.writing.folding import any_of

PLAIN = (
    "{{ bos_token or eos_token }}{% for message in messages %}"
    "{{ message.role | capitalize + ':\\n' + message.content }}"
    "{{ eos_token + '\\n\\n' if message.role == 'assistant' else '\\n\\n' }}{% endfor %}"
    "{{ 'Assistant:\\n' if add_generation_prompt }}"
)
_EMPTY_SYSTEM = (
    "{% if messages[0].role != 'system' %}"
    "{% set messages = [{'role': 'system', 'content': ''}] + messages %}{% endif %}"
)
_MARK = "\ue000"
_ASKED = [Message(role="user", content="?")]


class Template:
    """`text` is in Jinja. By default it is the tokenizer's own, or else a plain one."""

    def __init__(self, tokenizer: Any, text: str = "") -> None:
        self.tokenizer = tokenizer
        self.text: str = text or (tokenizer.get_chat_template() if tokenizer.chat_template else PLAIN)
        added = tokenizer.added_tokens_decoder.values()
        self._control = any_of(token.content for token in added if token.special)

    def prompt(self, messages: Sequence[Message]) -> list[int]:
        """All that comes before the model's answer."""
        return self._ids(self._rendered(messages, asking=True))

    @cached_property
    def end(self) -> int:
        """The token that closes an answer. It need not be the one that ends a text."""
        whole = self._rendered([*_ASKED, Message(role="assistant", content=_MARK)], asking=False)
        closing = self._ids(whole.rpartition(_MARK)[2].strip())
        if closing and closing[0] in self.tokenizer.added_tokens_decoder:
            return closing[0]
        if self.tokenizer.eos_token_id is None:
            raise Refusal("The base model's tokenizer has no token to end an answer with: choose another.")
        return int(self.tokenizer.eos_token_id)

    def brief(self) -> "Template":
        """Without the words about itself that some models put before each conversation."""
        other = Template(self.tokenizer, _EMPTY_SYSTEM + self.text)
        try:
            return other if len(other.prompt(_ASKED)) < len(self.prompt(_ASKED)) else self
        except Refusal:
            return self

    def _rendered(self, messages: Sequence[Message], asking: bool) -> str:
        for turns in (messages, without_system(messages)):
            # A space keeps a control token in someone's text from being read as one.
            inert = [
                {"role": turn.role, "content": self._control.sub(lambda c: " ".join(c[0]), turn.content)}
                for turn in turns
            ]
            settings = {"add_generation_prompt": asking, "enable_thinking": False, "tokenize": False}
            try:
                return str(self.tokenizer.apply_chat_template(inert, chat_template=self.text, **settings))
            except TemplateError as error:
                cause = first_line(error)
        raise Refusal(f"The model's chat template refuses the conversation ({cause}): choose another model.")

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False).input_ids)
