"""A model's trained weights, written and read in PEFT's format."""

from pathlib import Path

import torch
from peft import LoraConfig
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from training.engine.base import Base, load_tokenizer
from training.engine.model import Model
from training.engine.tables import Table
from workbench.errors import Refusal

WEIGHTS = "adapter_model.safetensors"
_PREFIX = "base_model.model."
_TASK_TYPES = {"encoder": None, "decoder": "CAUSAL_LM", "encoder-decoder": "SEQ_2_SEQ_LM"}


def write(folder: Path, model: Model, name: str, revision: str | None) -> None:
    """`name` and `revision` are the base model's: the path of this machine's cache must not travel."""
    tensors: dict[str, torch.Tensor] = {}
    for layer, lora in model.loras.items():
        # PEFT needs an adapter to hang embeddings on, so a model with none gets one that changes nothing.
        down, up = lora.factors()
        if not len(down):
            down, up = down.new_zeros(1, down.shape[1]), up.new_zeros(len(up), 1)
        tensors |= {f"{layer}.lora_A.weight": down, f"{layer}.lora_B.weight": up}
    tables = {layer: table for layer, table in _tables(model).items() if len(table.ids)}
    tensors |= {_rows_key(layer): table.rows for layer, table in tables.items()}
    if (bias := model.head.bias if tables and not model.labels else None) is not None:
        tensors[_bias_key(model.base)] = bias
    if model.labels:
        tensors |= {f"classifier.{key}": value for key, value in model.classifier.plain().items()}
    tensors = {_PREFIX + key: value.detach().cpu().contiguous() for key, value in tensors.items()}
    save_file(tensors, folder / WEIGHTS, {"format": "pt"})

    rank, kind = max(1, model.rank), type(model.network)
    LoraConfig(
        task_type="TOKEN_CLS" if model.labels else _TASK_TYPES[model.base.family],
        base_model_name_or_path=name,
        revision=revision,
        inference_mode=True,
        r=rank,
        lora_alpha=rank,
        target_modules="|".join(layer.replace(".", r"\.") for layer in model.loras),
        fan_in_fan_out=model.network.config.model_type == "gpt2",
        bias="none" if bias is None else "all",
        modules_to_save=["classifier"] if model.labels else None,
        trainable_token_indices={layer: table.ids.tolist() for layer, table in tables.items()} or None,
    ).save_pretrained(
        str(folder), auto_mapping_dict={"base_model_class": kind.__name__, "parent_library": kind.__module__}
    )
    config = model.network.config
    if model.labels:
        config.id2label = dict(enumerate(model.labels))
        config.label2id = {label: number for number, label in enumerate(model.labels)}
    config.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)


@torch.no_grad()
def read(folder: Path, base: Base, labels: list[str]) -> Model:
    model = Model(base, labels)
    try:
        tensors = {key.removeprefix(_PREFIX): value for key, value in load_file(folder / WEIGHTS).items()}
        trained = LoraConfig.from_json_file(str(folder / "adapter_config.json"))["trainable_token_indices"]
        model.read_with(load_tokenizer(folder))
    except (OSError, ValueError, KeyError, SafetensorError, Refusal) as error:
        raise Refusal("The adapter's files are damaged or incomplete: train it again.") from error
    # All layers take the same rank, even those that the objective never reached.
    adapts = any(value.any() for key, value in tensors.items() if key.endswith(".lora_B.weight"))
    try:
        for layer, lora in model.loras.items():
            down, up = tensors[f"{layer}.lora_A.weight"], tensors[f"{layer}.lora_B.weight"]
            if (down.shape[1], len(up)) != lora.matrix.shape:
                raise IndexError(layer)
            if adapts:
                lora.put(down, up)
        for layer, table in _tables(model).items():
            if layer in (trained or {}):
                table.put(trained[layer], tensors[_rows_key(layer)])
        if model.head.bias is not None and _bias_key(base) in tensors:
            model.head.bias.copy_(tensors[_bias_key(base)])
        if "classifier.weight" in tensors:
            model.classifier.load_state_dict(
                {key: tensors[f"classifier.{key}"] for key in ("weight", "bias")}, strict=False
            )
    except (KeyError, RuntimeError, IndexError) as error:
        raise Refusal("The adapter does not fit its base model: train it again.") from error
    model.learn()
    return model


def _tables(model: Model) -> dict[str, Table]:
    network = model.base.network
    tables = {_name(model.base, network.get_input_embeddings()): model.inputs}
    if model.outputs is not model.inputs and not model.labels:
        tables[_name(model.base, network.get_output_embeddings())] = model.outputs
    return tables


def _name(base: Base, module: torch.nn.Module) -> str:
    return str(next(name for name, other in base.network.named_modules() if other is module))


def _rows_key(layer: str) -> str:
    return f"{layer}.token_adapter.trainable_tokens_delta"


def _bias_key(base: Base) -> str:
    return f"{_name(base, base.network.get_output_embeddings())}.token_adapter.base_layer.bias"
