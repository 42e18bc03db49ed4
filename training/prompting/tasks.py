"""What a model can be asked to do, and the check of each task's input."""

from dataclasses import dataclass
from enum import StrEnum

from workbench.errors import Refusal
from workbench.writing.text import letters, typed

MAX_TEXT = 2000
MAX_CHOICES = 10
MAX_WORDS = 40


class Task(StrEnum):
    FROM = "from"
    INTO = "into"
    RESPOND = "respond"
    SOLVE = "solve"
    REORDER = "reorder"
    KEYWORDS = "keywords"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Task.FROM: "Translate from the language",
    Task.INTO: "Translate into the language",
    Task.RESPOND: "Choose the response",
    Task.SOLVE: "Solve a word problem",
    Task.REORDER: "Put words in order",
    Task.KEYWORDS: "Write from keywords",
}


@dataclass(frozen=True)
class Request:
    """Made by `checked`. All its text is in the project's language, unless the task is `INTO`."""

    task: Task
    text: str
    choices: tuple[str, ...] = ()
    """The responses to choose from."""

    @property
    def items(self) -> list[str]:
        """The words to put in order, or the keywords: phrases, if commas part them."""
        if self.task is Task.KEYWORDS:
            parts = self.text.translate(dict.fromkeys(map(ord, ";،、，；"), ",")).split(",")
            if len(parts) > 1:
                return [part.strip() for part in parts if part.strip()]
        return self.text.split()


def checked(task: Task, text: str, choices: tuple[str, ...] | list[str] = ()) -> Request:
    """The request with each of its texts on one line, or a refusal that says what the task needs."""
    request = Request(task, _line(text), tuple(filter(None, map(_line, choices))))
    if not letters(request.text):
        raise Refusal("There are no words here: type the text for the model to work on.")
    if (length := len(request.text) + sum(map(len, request.choices))) > MAX_TEXT:
        raise Refusal(f"This has {length:,} characters, and the limit is {MAX_TEXT:,}: send it in parts.")
    if task is Task.RESPOND:
        if not 2 <= len(request.choices) <= MAX_CHOICES:
            raise Refusal(f"Give 2 to {MAX_CHOICES} responses to choose from, one on each line.")
        if len(set(request.choices)) < len(request.choices):
            raise Refusal("Two of the responses are the same: remove one.")
    elif request.choices:
        raise Refusal(f"Responses are only for the task “{Task.RESPOND.label}”: remove them, or choose it.")
    if task is Task.REORDER and not 2 <= sum(map(bool, map(letters, request.items))) <= MAX_WORDS:
        raise Refusal(f"Give 2 to {MAX_WORDS} words to put in order, with spaces between them.")
    if task is Task.KEYWORDS and len(request.items) > MAX_WORDS:
        raise Refusal(f"Give at most {MAX_WORDS} keywords.")
    return request


def _line(text: str) -> str:
    return " ".join(typed(text).split())
