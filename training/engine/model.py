"""A base model with a head and a LoRA adapter, and its forward pass."""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors import SafetensorError
from transformers import (
    AutoModelForMaskedLM,
    AutoModelForTokenClassification,
    AutoTokenizer,
)

from training.engine.batches import Example, by_length
from training.engine.download import has_vocabulary
from training.engine.hardware import Hardware
from training.engine.trouble import first_line
from training.spec.rows import Task
from workbench.errors import Refusal

RANK = 16
LONGEST_INPUT = 512
SCORING_BATCH_TOKENS = 1024
CLASSIFIER_HEAD_SHARE = 3.0

# The Transformers class and PEFT's task type for each task. No task is masked language modelling.
# A classifier takes the mean of its tokens' logits, which learns from fewer texts than the first token does.
HEADS: dict[Task | None, tuple[Any, str | None]] = {
    "pos": (AutoModelForTokenClassification, "TOKEN_CLS"),
    "ner": (AutoModelForTokenClassification, "TOKEN_CLS"),
    "classify": (AutoModelForTokenClassification, "TOKEN_CLS"),
    None: (AutoModelForMaskedLM, None),
}


@dataclass(frozen=True)
class Model:
    network: PeftModel
    tokenizer: Any
    task: Task | None
    labels: list[str]
    hardware: Hardware

    @classmethod
    def fresh(cls, base: Path, task: Task | None, labels: list[str], hardware: Hardware, seed: int) -> Self:
        torch.manual_seed(seed)
        network, untrained = _load_base(base, task, labels)
        if untrained and task is None:
            raise Refusal(
                "This model was published without its masked-language head, so it cannot be pretrained "
                "further: choose another."
            )
        # Whatever the checkpoint lacks starts at random, a pooler as well as the head, and must be saved.
        head = {
            "classifier" if name.startswith("classifier.") else name.rpartition(".")[0] for name in untrained
        }
        targets = [
            name
            for name, module in network.named_modules()
            if isinstance(module, torch.nn.Linear) and _in_layers(name)
        ]
        lora = LoraConfig(
            task_type=HEADS[task][1],
            r=RANK,
            lora_alpha=2 * RANK,
            target_modules=targets,
            modules_to_save=sorted(head) or None,
        )
        # It stays in evaluation mode: dropout costs time, and these runs are too short to need it.
        adapted = get_peft_model(network, lora)
        assert isinstance(adapted, PeftModel)
        return cls(adapted.to(hardware.device).eval(), load_tokenizer(base, task), task, labels, hardware)

    @classmethod
    def saved(
        cls, base: Path, folder: Path, task: Task | None, labels: list[str], hardware: Hardware
    ) -> Self:
        network, _ = _load_base(base, task, labels)
        adapted = PeftModel.from_pretrained(network, folder, torch_device="cpu")
        return cls(adapted.to(hardware.device).eval(), load_tokenizer(folder, task), task, labels, hardware)

    def twin(self) -> Self:
        """A copy with its own adapter and head, which shares the frozen weights."""
        frozen = {id(weight): weight for weight in self.network.parameters() if not weight.requires_grad}
        return replace(self, network=copy.deepcopy(self.network, frozen))

    @torch.no_grad()
    def expect(self, counts: Counter[str | None]) -> None:
        """Start the head at the labels' frequencies: a classifier's with no random leaning besides."""
        network: Any = self.network.get_base_model()
        head = network.classifier.modules_to_save["default"]
        prior = torch.tensor([1.0 + counts[label] for label in self.labels]).log()
        head.bias.copy_(prior - prior.mean())
        if self.task == "classify":
            head.weight.zero_()

    @property
    def room(self) -> int:
        """How many tokens fit in one input, between the opening and closing ones."""
        config = self.network.config
        unused = 2 if config.model_type in ("roberta", "xlm-roberta", "camembert") else 0
        limit = min(LONGEST_INPUT, self.tokenizer.model_max_length, config.max_position_embeddings - unused)
        return int(limit) - 2

    def framed(self, ids: Sequence[int]) -> list[int]:
        return [self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id]

    def logits(self, batch: Sequence[Example]) -> torch.Tensor:
        """One row for each of the batch's `positions`. The head is computed nowhere else."""
        device, width = self.hardware.device, max(len(example.ids) for example in batch)
        pad = [self.tokenizer.pad_token_id]
        ids = torch.tensor([e.ids + pad * (width - len(e.ids)) for e in batch], device=device)
        mask = torch.arange(width, device=device) < torch.tensor([[len(e.ids)] for e in batch], device=device)
        places = [row * width + at for row, example in enumerate(batch) for at in example.positions]

        def keep_places(module: Any, inputs: Any, output: Any) -> None:
            if self.task != "classify":
                output.last_hidden_state = output.last_hidden_state.flatten(0, 1)[places][None]

        network: Any = self.network.get_base_model()
        with network.base_model.register_forward_hook(keep_places), self.hardware.autocast():
            logits: torch.Tensor = network(input_ids=ids, attention_mask=mask.long()).logits
        if self.task == "classify":
            return (logits.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return logits.flatten(0, -2).float()

    def loss(self, batch: Sequence[Example]) -> torch.Tensor:
        logits = self.logits(batch)
        targets = torch.tensor([target for e in batch for target in e.targets], device=logits.device)
        return torch.nn.functional.cross_entropy(logits, targets)

    def groups(self) -> list[dict[str, Any]]:
        """A classifier has few labels to learn from, so its head leads and its layers change slowly."""
        trained = {name: weight for name, weight in self.network.named_parameters() if weight.requires_grad}
        lora = [weight for name, weight in trained.items() if "lora_" in name]
        head = [weight for name, weight in trained.items() if "lora_" not in name]
        head_share = CLASSIFIER_HEAD_SHARE if self.task == "classify" else 1.0
        return [{"params": lora, "share": 1.0}, {"params": head, "share": head_share}]

    @torch.no_grad()
    def predict(self, examples: Sequence[Example]) -> Iterator[tuple[int, torch.Tensor]]:
        """Each example's index and its log probabilities, in fp32 so that any machine repeats them."""
        exact = replace(self, hardware=replace(self.hardware, bf16=False))
        lengths = [len(example.ids) for example in examples]
        for places in by_length(lengths, lengths, SCORING_BATCH_TOKENS * self.hardware.batch_scale):
            batch = [examples[at] for at in places]
            rows = exact.logits(batch).log_softmax(-1).cpu()
            yield from zip(places, rows.split([len(example.positions) for example in batch]), strict=True)


def _load_base(folder: Path, task: Task | None, labels: list[str]) -> tuple[Any, set[str]]:
    naming = {"id2label": dict(enumerate(labels)), "label2id": {label: n for n, label in enumerate(labels)}}
    return load_weights(HEADS[task][0], folder, **(naming if task else {}))


def load_weights(kind: Any, folder: Path, **settings: Any) -> tuple[Any, set[str]]:
    """The network, and the names of the weights that its checkpoint did not supply."""
    try:
        network, report = kind.from_pretrained(
            folder,
            dtype=torch.float32,
            trust_remote_code=False,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
            **settings,
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise Refusal(f"The base model's weights could not be read ({first_line(error)}).") from error
    untrained = set(report["missing_keys"]) | {name for name, *_ in report["mismatched_keys"]}
    if any(map(_in_layers, untrained)):
        raise Refusal(
            "The base model's weights do not fit its config.json: fetch it again, or choose another."
        )
    return network, untrained


def _in_layers(name: str) -> bool:
    return ".layer." in name or ".layers." in name


def load_tokenizer(folder: Path, task: Task | None) -> Any:
    if not has_vocabulary(folder):
        raise Refusal("The base model has no tokenizer files: choose a model that includes its tokenizer.")
    # Byte-level tokenizers must be told that words given one by one had spaces before them.
    spacing = {"add_prefix_space": True} if task in ("pos", "ner") else {}
    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False, **spacing)
