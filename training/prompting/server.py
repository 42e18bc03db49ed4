"""A chat model behind an OpenAI-compatible server."""

from collections.abc import Sequence
from typing import Any

import msgspec

from training.prompting import addresses, statuses, tokens
from training.prompting.failures import Failed, Usage
from training.prompting.models import Reply
from training.prompting.replies import has_thoughts
from training.spec.chat import Message, Trouble, without_system
from workbench.errors import Refusal

# A key shorter than this is a stand-in such as "ollama", which a real answer may contain.
SHORTEST_SECRET = 12
PATIENCE = 120
"""The seconds that a reply may take."""
MOST_TOKENS = 10**8
"""A server that counts more for one request is not believed."""


class _Part(msgspec.Struct):
    type: str = ""
    text: str = ""


class _Said(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: Any = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(msgspec.Struct):
    message: _Said = msgspec.field(default_factory=_Said)
    finish_reason: str | None = None


class _Details(msgspec.Struct):
    reasoning_tokens: int | None = None


class _Counts(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    system_fingerprint: str | None = None
    error: Any = None


class Server:
    """Close it after use. `url` ends before `/chat/completions`; a `Refusal` if it or the key is ill-formed.

    It remembers what it learns of the server, so one should serve a whole job.
    """

    def __init__(
        self, url: str, model: str, key: str = "", *, context: int = 4096, seconds: float = PATIENCE
    ) -> None:
        from training.prompting.wire import Wire

        self._key = key.strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise Refusal("The key has characters that no key has: copy it again.")
        self.model, self.context, self.thinks = model, context, False
        self._wire = Wire(addresses.clean(url), self._key, seconds)
        self._refused: set[str] = set()

    def count(self, messages: Sequence[Message]) -> int:
        return tokens.at_most(messages)

    def complete(self, messages: Sequence[Message], most_tokens: int) -> Reply:
        most = Usage(self.count(messages), most_tokens, estimated=True)
        while True:
            status, retry_after, body = self._wire.post(self._request(messages, most_tokens), most)
            text = body.decode(errors="replace")
            if status == 200:
                return self._reply(text, messages, most)
            if not (refused := statuses.refused(status, text) - self._refused):
                raise statuses.failure(status, text, retry_after, self._key)
            self._refused |= refused

    def close(self) -> None:
        self._wire.close()

    def _request(self, messages: Sequence[Message], most_tokens: int) -> dict[str, Any]:
        # The older name comes first: servers that lack the newer one ignore it, and write without limit.
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        turns = without_system(messages) if "system" in self._refused else messages
        request = {"model": self.model, "messages": [turn.model_dump() for turn in turns], limit: most_tokens}
        return request if "temperature" in self._refused else request | {"temperature": 0}

    def _reply(self, body: str, messages: Sequence[Message], most: Usage) -> Reply:
        try:
            done = msgspec.json.decode(body, type=_Completion)
        except (msgspec.DecodeError, RecursionError):
            done = _Completion()
        if done.error and not done.choices:
            # Gateways send the status before the model has failed.
            code = done.error.get("code") if isinstance(done.error, dict) else None
            raise statuses.failure(code if isinstance(code, int) else 500, body, "", self._key)
        if not done.choices:
            raise Failed(
                Trouble.MALFORMED,
                "The server's reply is not a chat completion: check its address, which usually ends in /v1.",
                usage=most,
            )
        counts, choice = done.usage or _Counts(), done.choices[0]
        if (
            max(counts.prompt_tokens or 0, counts.completion_tokens or 0, counts.total_tokens or 0)
            > MOST_TOKENS
        ):
            counts = _Counts()
        said = choice.message
        parts = said.content if isinstance(said.content, list) else [_Part("text", said.content or "")]
        text = "".join(part.text for part in parts if part.type == "text")
        if len(self._key) >= SHORTEST_SECRET:
            text = text.replace(self._key, "[key]")
        hidden = (counts.completion_tokens_details or _Details()).reasoning_tokens
        self.thinks |= bool(said.reasoning or said.reasoning_content or hidden or has_thoughts(text))
        usage = _usage(counts, most)
        if said.refusal or choice.finish_reason == "content_filter":
            raise Failed(
                Trouble.DECLINED, "The server's filter refused this text: use another model.", usage=usage
            )
        if choice.finish_reason in ("error", "abort", "insufficient_system_resource"):
            raise Failed(Trouble.SERVER, "The server broke off its reply: try again later.", usage=usage)
        suspect = _looks_cut(counts.prompt_tokens or 0, messages, done.system_fingerprint == "fp_ollama")
        return Reply(text, usage, choice.finish_reason not in ("length", "model_length"), suspect)


def _usage(counts: _Counts, most: Usage) -> Usage:
    read, written = max(counts.prompt_tokens or 0, 0), max(counts.completion_tokens or 0, 0)
    if read and counts.completion_tokens is not None:
        # Some count reasoning, which is paid for, in the total alone.
        return Usage(read, max(written, (counts.total_tokens or 0) - read))
    return Usage(read or most.prompt_tokens, written or most.completion_tokens, estimated=True)


def _looks_cut(read: int, messages: Sequence[Message], is_ollama: bool) -> bool:
    """Ollama keeps its whole context, or half and a few tokens more, and contexts are round numbers."""
    is_round = any((read + 1) % step <= 6 for step in ((256, 500) if is_ollama else (1024,)))
    return read >= 250 and (is_round or read < tokens.at_least(messages))
