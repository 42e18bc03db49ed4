"""Serve a local chat model, one line in and one line out."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from pydantic import ValidationError
from transformers import AutoModelForCausalLM, AutoTokenizer

from training.engine.download import cached, download
from training.engine.hardware import detect
from training.engine.run import Emit
from training.spec.chat import TURN, Complete, Completed, Measure, Measured, Message
from training.spec.events import Failure
from training.spec.orders import Chat
from workbench.errors import Refusal


def chat(order: Chat, lines: Iterable[bytes], emit: Emit) -> None:
    model = ChatModel(cached(order.model, None) or download(order.model, None))
    for line in lines:
        try:
            turn = TURN.validate_json(line)
            emit(model.measure(turn) if isinstance(turn, Measure) else model.complete(turn))
        except ValidationError:
            emit(Failure(message="A turn is one line of JSON with `do` and `messages`."))
        except Refusal as refusal:
            emit(Failure(message=str(refusal)))


class ChatModel:
    def __init__(self, folder: Path) -> None:
        hardware = detect()
        self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        network: Any = AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.bfloat16 if hardware.bf16 else torch.float32, trust_remote_code=False
        )
        self.network = network.to(hardware.device).eval()
        self.context = network.config.max_position_embeddings

    def measure(self, turn: Measure) -> Measured:
        return Measured(tokens=len(self._ids(turn.messages)), context=self.context)

    def complete(self, turn: Complete) -> Completed:
        ids = torch.tensor([self._ids(turn.messages)], device=self.network.device)
        new = self.network.generate(ids, max_new_tokens=turn.most_tokens, do_sample=False)[0, ids.shape[1] :]
        return Completed(
            text=self.tokenizer.decode(new, skip_special_tokens=True),
            ended=len(new) < turn.most_tokens,
            prompt_tokens=ids.shape[1],
            completion_tokens=len(new),
        )

    def _ids(self, messages: list[Message]) -> list[int]:
        turns = [message.model_dump() for message in messages]
        return self.tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_dict=False)
