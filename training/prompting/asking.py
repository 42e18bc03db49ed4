"""Asking a model until there is an answer, or a named reason why not."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from training.prompting.evidence import ALL_PARTS, Found, Part
from training.prompting.failures import Failed, Usage
from training.prompting.models import Model
from training.prompting.prompts import Budget, Prompt, build
from training.prompting.replies import parse
from training.prompting.tasks import Request


@dataclass(frozen=True)
class Outcome:
    """It has either an answer or a failure."""

    answer: str
    failure: Failed | None
    prompt: Prompt | None
    """The last one sent. None if the request did not fit at all."""
    reply: str
    """The last reply as it came. It is for showing, and is no answer."""
    usage: Usage
    """Of all the tries."""


def ask(
    model: Model,
    request: Request,
    found: Found,
    *,
    parts: Collection[Part] = ALL_PARTS,
    answer_tokens: int | None = None,
    allow: Callable[[Usage], None] = lambda most: None,
    spend: Callable[[Usage], None] = lambda usage: None,
    sleep: Callable[[float], None] = time.sleep,
) -> Outcome:
    """`allow` is told the most that the next try can cost, and may raise. `spend` is told what each did cost.

    The first prompt is `build(request, found, Budget(model.context, answer_tokens), model.count, parts)`.
    """
    prompt, text, usage = None, "", Usage()
    try:
        prompt = build(request, found, Budget(model.context, answer_tokens), model.count, parts)
        allow(Usage(prompt.tokens, prompt.answer_tokens))
        reply = model.complete(prompt.messages, prompt.answer_tokens)
        spend(usage := reply.usage)
        return Outcome(parse(request, text := reply.text, found.languages), None, prompt, text, usage)
    except Failed as failure:
        return Outcome("", failure, prompt, text, usage)
