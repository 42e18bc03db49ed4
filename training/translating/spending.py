"""The caps. A request is charged the most that it can cost before it is sent, and the rest comes back after.

So requests at once cannot pass a cap together, and one whose worker is killed stays charged, as it may be.
"""

from typing import NamedTuple

from django.db.models import F, Q

from collection.pay import money
from training.translating.models import ChatModel
from workbench.errors import Refusal


class Charge(NamedTuple):
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cost: int = 0

    @classmethod
    def of(cls, model: ChatModel, prompt_tokens: int, reply_tokens: int) -> "Charge":
        return cls(prompt_tokens, reply_tokens, model.cost(prompt_tokens, reply_tokens))

    def plus(self, other: "Charge") -> "Charge":
        return Charge(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens


class Capped(Refusal):
    """The request was not sent."""


def reserve(model: ChatModel, most: Charge) -> None:
    room = (Q(cap=None) | Q(cap__gte=F("spent") + most.cost)) & (
        Q(token_cap=None) | Q(token_cap__gte=F("tokens") + most.tokens)
    )
    row = ChatModel.objects.filter(pk=model.pk)
    if row.filter(room).update(spent=F("spent") + most.cost, tokens=F("tokens") + most.tokens):
        return
    now = row.first() or model
    by_money = now.cap is not None and now.spent + most.cost > now.cap
    cap = money.show(now.cap or 0, now.currency) if by_money else f"{now.token_cap or 0:,} tokens"
    raise Capped(f"The next request could take “{model}” past its cap of {cap}: an owner can raise the cap.")


def settle(model: ChatModel, reserved: Charge, used: Charge) -> None:
    ChatModel.objects.filter(pk=model.pk).update(
        spent=F("spent") + (used.cost - reserved.cost), tokens=F("tokens") + (used.tokens - reserved.tokens)
    )
