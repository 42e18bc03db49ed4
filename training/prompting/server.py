"""A chat model behind an OpenAI-compatible server."""

from collections.abc import Sequence

from training.prompting import tokens
from training.prompting.failures import Usage
from training.prompting.models import Reply
from training.spec.chat import Message


class Server:
    """Close it after use. `url` ends before `/chat/completions`; a `Refusal` if it or the key is ill-formed."""

    def __init__(
        self, url: str, model: str, key: str = "", *, context: int = 4096, seconds: float = 120
    ) -> None:
        import openai

        self.model, self.context = model, context
        self._client = openai.OpenAI(base_url=url, api_key=key or "none", timeout=seconds, max_retries=0)

    def count(self, messages: Sequence[Message]) -> int:
        return tokens.at_most(messages)

    def complete(self, messages: Sequence[Message], most_tokens: int) -> Reply:
        done = self._client.chat.completions.create(
            model=self.model, messages=[m.model_dump() for m in messages], max_tokens=most_tokens
        )
        return Reply(done.choices[0].message.content or "", Usage(self.count(messages), most_tokens, True))

    def close(self) -> None:
        self._client.close()
