"""What asking a model cost, and how it can fail."""

from dataclasses import dataclass

from training.spec.chat import Trouble
from workbench.errors import Refusal


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated: bool = False
    """Whether some of it is Kusanya's own high estimate, because the server gave no count."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            self.estimated or other.estimated,
        )


FREE = Usage()


class Failed(Refusal):
    """There is no answer. The message names the cause and the cure."""

    def __init__(
        self, trouble: Trouble, sentence: str, *, usage: Usage = FREE, wait: float = 0, context: int = 0
    ) -> None:
        super().__init__(sentence)
        self.trouble = trouble
        self.usage = usage
        """What the try may have cost all the same."""
        self.wait = wait
        """The seconds that the server asked for before another try."""
        self.context = context
        """The model's real context, if the server gave it away."""
