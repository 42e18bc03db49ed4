"""One training for `scripts/bench train`, by Kusanya or by Trainer, in a process of its own."""

import json
import re
import sys
import time
from pathlib import Path
from random import Random
from typing import Any

from training.engine import environment

RANK, LENGTH = 16, 128


def pieces(tokenizer: Any, texts: list[str]) -> list[list[int]]:
    """Each text in parts of up to `LENGTH` tokens, framed as its model expects."""
    if tokenizer.mask_token:
        opening, closing = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
    else:
        opening, closing = [tokenizer.bos_token_id], []
    return [
        opening + ids[at : at + LENGTH - 2] + closing
        for ids in tokenizer(texts, add_special_tokens=False, verbose=False).input_ids
        for at in range(0, len(ids), LENGTH - 2)
    ]


def stock(name: str, **settings: Any) -> tuple[Any, Any]:
    from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    kind = AutoModelForMaskedLM if tokenizer.mask_token else AutoModelForCausalLM
    return kind.from_pretrained(name, **{"dtype": "float32"} | settings), tokenizer


def trainer(
    name: str, texts: list[str], folder: Path, tokens: int, *, batch: int, rate: float, our_way: bool = False
) -> float:
    """Give the seconds that Trainer takes over so many tokens, with `batch` inputs in a step.

    `our_way` lends it Kusanya's share of masked tokens and its lack of dropout.
    """
    from peft import LoraConfig, get_peft_model
    from transformers import DataCollatorForLanguageModeling, Trainer, TrainingArguments, set_seed

    from training.engine.hardware import detect
    from training.engine.pretrain import MASKED_SHARE

    set_seed(0)
    hardware, loading = detect(), dict[str, Any]()
    if our_way:
        loading |= {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    if hardware.bf16:
        loading["dtype"] = "bfloat16"  # Or autocast would convert the frozen weights at every step.
    model, tokenizer = stock(name, **loading)
    layers = [
        layer
        for layer, module in model.named_modules()
        if type(module).__name__ == "Linear" and (".layer." in layer or ".layers." in layer)
    ]
    model = get_peft_model(model, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=layers))
    model.config.use_cache = False
    rows = []
    for ids in Random(0).sample(every := pieces(tokenizer, texts), len(every)):
        rows.append({"input_ids": ids})
        if (tokens := tokens - len(ids)) <= 0:
            break
    settings = TrainingArguments(
        folder,
        per_device_train_batch_size=batch,
        learning_rate=rate,
        num_train_epochs=1,
        warmup_steps=0.06,
        bf16=hardware.bf16,
        use_cpu=hardware.device == "cpu",
        train_sampling_strategy="group_by_length",
        remove_unused_columns=False,
        save_strategy="no",
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    collator = DataCollatorForLanguageModeling(
        tokenizer,
        mlm=bool(tokenizer.mask_token),
        mlm_probability=MASKED_SHARE if our_way else 0.15,
        mask_replace_prob=1.0,
        random_replace_prob=0.0,
    )
    peer = Trainer(model, settings, collator, rows)
    began = time.perf_counter()
    peer.train()
    seconds = time.perf_counter() - began
    model.save_pretrained(folder)
    return seconds


def kusanya(name: str, texts: list[str], folder: Path, tokens: int) -> float:
    """The `pretrain` recipe's stage with its defaults, but with the base's vocabulary and embeddings."""
    environment.configure()
    from training.engine import adapters, pretrain
    from training.engine.base import Base
    from training.engine.hardware import detect
    from training.engine.loop import Stage, fit
    from training.engine.model import Model
    from training.engine.objectives import Objectives
    from training.engine.plan import Plan
    from training.engine.run import Run
    from training.spec.orders import Train

    base = Base.load(Path(name), detect())
    run = Run(Train(recipe="pretrain", model=name, snapshot=folder, output=folder, seconds=1e6), repr)
    began = time.perf_counter()
    model = Model(base)
    model.stack(RANK, 0)
    model.learn(adapter=True)
    plan = Plan.sized(run, base, affordable=tokens, useful=tokens)
    length, share = pretrain.input_length(run, base, plan), pretrain.masked_share(run, base)
    fit(run, Stage("training", model, Objectives(model, length, share, Random(0)).of_text(texts), plan, 0))
    seconds = time.perf_counter() - began
    adapters.write(folder, model, name, None)
    return seconds


def _peak_bytes() -> int:
    """On a GPU, of its memory."""
    import torch

    if torch.cuda.is_available():
        return torch.cuda.max_memory_allocated()
    # Linux only. The `ru_maxrss` of a child is never below its parent's.
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


if __name__ == "__main__":
    asked = json.load(sys.stdin)
    train, folder = {"trainer": trainer, "kusanya": kusanya}[asked.pop("side")], Path(asked.pop("folder"))
    taken = train(folder=folder, **asked)
    (folder / "cost.json").write_text(json.dumps([taken, _peak_bytes()]))
