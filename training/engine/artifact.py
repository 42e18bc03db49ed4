"""The folder that a run leaves: an adapter that loads without Kusanya."""

import hashlib
from pathlib import Path

from training.engine.download import cached, download
from training.engine.hardware import Hardware
from training.engine.model import Model
from training.spec import bases
from training.spec.card import Card
from training.spec.events import Result
from training.spec.orders import Train
from training.spec.rows import Manifest
from workbench.errors import Refusal

_README = """\
---
library_name: peft
---
# A `{card.recipe}` adapter for `{card.language}`

A LoRA adapter on `{card.base}`, trained with Kusanya. {scores}
`kusanya.json` holds the settings, the seed, the base revision, the snapshot's hash and all scores.

Run this in the folder, after `pip install torch transformers peft`:

```python
{code}```
{remark}"""
_NEW_HEAD = """
Transformers' warning that `classifier` is missing or newly initialized is expected: \
PEFT then loads the trained head.
"""
_LOAD_WITH_HEAD = """\
from peft import AutoPeftModelForTokenClassification
from transformers import AutoConfig, AutoTokenizer

labels = AutoConfig.from_pretrained(".").id2label
tokenizer = AutoTokenizer.from_pretrained(".")
model = AutoPeftModelForTokenClassification.from_pretrained(
    ".", id2label=labels, ignore_mismatched_sizes=True
)

"""
_TAG = (
    _LOAD_WITH_HEAD
    + """
def tag(words):
    inputs = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    best = model(**inputs).logits[0].argmax(-1).tolist()
    return [labels[best[inputs.word_to_tokens(n).start]] for n in range(len(words))]
"""
)
_CLASSIFY = (
    _LOAD_WITH_HEAD
    + """
def classify(text):
    by_token = model(**tokenizer(text, return_tensors="pt")).logits[0]
    return labels[by_token.mean(0).argmax().item()]
"""
)
_FILL = """\
from peft import AutoPeftModel
from transformers import AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(".")
model = AutoPeftModel.from_pretrained(".")


def fill(text):
    inputs = tokenizer(text.replace("___", tokenizer.mask_token), return_tensors="pt")
    blanks = model(**inputs).logits[inputs.input_ids == tokenizer.mask_token_id]
    return [tokenizer.decode([best]).strip() for best in blanks.argmax(-1).tolist()]
"""
_CODE = {"pos": _TAG, "ner": _TAG, "classify": _CLASSIFY, None: _FILL}


def describe(order: Train, revision: str | None, model: Model, result: Result) -> Card:
    return Card(
        recipe=order.recipe,
        task=model.task,
        language=Manifest.read(order.snapshot).language,
        labels=model.labels,
        base=str(Path(order.model).resolve()) if bases.is_folder(order.model) else order.model,
        revision=revision,
        snapshot=hashlib.sha256(Manifest.path(order.snapshot).read_bytes()).hexdigest(),
        seed=order.seed,
        seconds=order.seconds,
        result=result,
    )


def save(folder: Path, model: Model, card: Card) -> None:
    # The base was loaded from this machine's cache, whose path must not travel with the adapter.
    lora = model.network.peft_config["default"]
    lora.base_model_name_or_path, lora.revision = card.base, card.revision
    model.network.save_pretrained(str(folder), save_embedding_layers=False)
    model.network.config.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)
    Card.path(folder).write_text(card.model_dump_json(indent=2) + "\n", encoding="utf-8")

    result = card.result
    scores = "It has not been scored."
    if result.after is not None:
        scores = (
            f"On {result.scored_on:,} held-out sentences, its {result.metric.replace('_', ' ')} "
            f"is {result.after:.2f}, against {result.before:.2f} without the project's data."
        )
    remark = _NEW_HEAD if card.task else ""
    readme = _README.format(card=card, scores=scores, code=_CODE[card.task], remark=remark)
    (folder / "README.md").write_text(readme, encoding="utf-8")


def load(folder: Path, hardware: Hardware) -> Model:
    if not Card.path(folder).is_file():
        raise Refusal(f"{folder} holds no adapter that Kusanya trained.")
    card = Card.read(folder)
    if card.revision is None and not bases.is_folder(card.base):
        raise Refusal(f"The adapter's base model is no longer in {card.base}: put that folder back.")
    base = cached(card.base, card.revision) or download(card.base, card.revision)
    return Model.saved(base, folder, card.task, card.labels, hardware)
