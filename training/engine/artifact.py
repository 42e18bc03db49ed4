"""The folder that a run leaves: an adapter that loads without Kusanya."""

import hashlib
from pathlib import Path

from training.engine.download import cached, download
from training.engine.hardware import Hardware
from training.engine.model import Model
from training.engine.translator import Translator
from training.spec import bases
from training.spec.card import Card
from training.spec.events import Result
from training.spec.orders import Train
from training.spec.rows import Manifest
from workbench.errors import Refusal

Trained = Model | Translator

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
_TRANSLATE = """\
import torch
from peft import PeftConfig, PeftModel
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer, lora = AutoTokenizer.from_pretrained("."), PeftConfig.from_pretrained(".")
base = AutoModelForSeq2SeqLM.from_pretrained(lora.base_model_name_or_path, revision=lora.revision)
new = load_file("new_tokens.safetensors")
old = len(tokenizer) - len(new["input"])
inputs = torch.cat([base.get_input_embeddings().weight[:old], new["input"]])
base.lm_head.weight = torch.nn.Parameter(torch.cat([base.lm_head.weight[:old], new["output"]]))
base.set_input_embeddings(torch.nn.Embedding.from_pretrained(inputs))
base.config.vocab_size = len(tokenizer)
model = PeftModel.from_pretrained(base, ".")


def translate(glosses):
    written = model.generate(**tokenizer(glosses, return_tensors="pt"), max_new_tokens=200)
    return tokenizer.decode(written[0], skip_special_tokens=True)
"""
_GLOSSES = """
The model reads glosses, with `|` between alternatives, as in `1SG home | house go PST .`, and writes the
gloss language. For the other direction it reads a sentence, `⇒`, and a draft of the translation.
Kusanya makes both with the project's glosser and `tables.json`, and chooses among several outputs, so the
scores are not those of this code alone.
"""
_CODE = {"pos": _TAG, "ner": _TAG, "classify": _CLASSIFY, None: _FILL}


def describe(order: Train, revision: str | None, model: Trained, result: Result) -> Card:
    return Card(
        recipe=order.recipe,
        task=model.task if isinstance(model, Model) else None,
        language=Manifest.read(order.snapshot).language,
        labels=model.labels if isinstance(model, Model) else [],
        base=str(Path(order.model).resolve()) if bases.is_folder(order.model) else order.model,
        revision=revision,
        snapshot=hashlib.sha256(Manifest.path(order.snapshot).read_bytes()).hexdigest(),
        seed=order.seed,
        seconds=order.seconds,
        result=result,
    )


def save(folder: Path, model: Trained, card: Card) -> None:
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
    code, remark = _CODE[card.task], _NEW_HEAD if card.task else ""
    if isinstance(model, Translator):
        model.save(folder)
        code, remark = _TRANSLATE, _GLOSSES
    readme = _README.format(card=card, scores=scores, code=code, remark=remark)
    (folder / "README.md").write_text(readme, encoding="utf-8")


def load(folder: Path, hardware: Hardware) -> Trained:
    if not Card.path(folder).is_file():
        raise Refusal(f"{folder} holds no adapter that Kusanya trained.")
    card = Card.read(folder)
    if card.revision is None and not bases.is_folder(card.base):
        raise Refusal(f"The adapter's base model is no longer in {card.base}: put that folder back.")
    base = cached(card.base, card.revision) or download(card.base, card.revision)
    if card.recipe == "translator":
        return Translator.saved(base, folder, hardware)
    return Model.saved(base, folder, card.task, card.labels, hardware)
