"""Extended tokenizers: Bambara in N'Ko, which the base models lack, and Wolof, which they cut finely."""

import tempfile
import time
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoTokenizer

from benchmarks.harness import Figures, data_folder
from training.engine.survey import unknown_share
from training.engine.vocabulary import grow, tokens_a_word
from workbench.writing.text import normalise

MODELS = (
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-multilingual-cased",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "google/flan-t5-small",
)
PIECES, HELD_OUT, KEPT = 2000, 1000, 2000
MOST_UNKNOWN = 0.001


def lines(path: Path) -> list[str]:
    return [normalise(line) for line in path.read_text().splitlines() if line.strip()]


def encode(tokenizer: Any, texts: list[str]) -> list[list[int]]:
    return tokenizer(texts, add_special_tokens=False, verbose=False).input_ids


def reloaded(tokenizer: Any, model: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        AutoConfig.from_pretrained(model).save_pretrained(folder)
        return AutoTokenizer.from_pretrained(folder)


def changed(base: Any, grown: Any, english: list[str]) -> tuple[int, int]:
    """How many sentences have other tokens now, of those that the base could read."""
    pairs = zip(encode(base, english), encode(grown, english), strict=True)
    same = [before == after for before, after in pairs if base.unk_token_id not in before]
    return same.count(False), len(same)


def measure(figures: Figures, model: str, name: str, text: list[str], english: list[list[str]]) -> None:
    base, learnt, held = AutoTokenizer.from_pretrained(model), text[:-HELD_OUT], text[-HELD_OUT:]
    started = time.process_time()
    grown = grow(base, learnt, pieces=PIECES, keep=english[0])
    seconds, new = time.process_time() - started, reloaded(grown.tokenizer, model)

    def show(what: str, figure: str, target: str, met: bool) -> None:
        figures.show(f"  {what}", figure, target, met if name == "N'Ko" else None)

    figures.show(f"{name}, {model.partition('/')[2]}", f"+{len(grown.blends):,} in {seconds:.1f} s")
    figures.show(
        "  tokens a word", " to ".join(f"{tokens_a_word(t.backend_tokenizer, held):.2f}" for t in (base, new))
    )
    before, after = (unknown_share(tokenizer, held) for tokenizer in (base, new))
    show("characters unknown", f"{before:.2%} to {after:.3%}", "under 0.1%", after < MOST_UNKNOWN)
    # A foreign letter that first occurs in the held-out text counts as unknown, above.
    seen = set("".join(learnt))
    spelt = [line for line in held if seen.issuperset(line)]
    same = sum(line == back for line, back in zip(spelt, new.batch_decode(encode(new, spelt)), strict=True))
    show("sentences decoded as written", f"{same:,} of {len(spelt):,}", "all", same == len(spelt))
    for what, sentences in zip(("English given, changed", "other English, changed"), english, strict=True):
        count, total = changed(base, new, sentences)
        show(what, f"{count:,} of {total:,}", "none", count == 0)


def main() -> None:
    data, figures = data_folder(__doc__), Figures("tokenizer")
    seed = lines(data / "bambara/seed/eng_Latn.txt")
    english = [seed[:KEPT], seed[KEPT:] + lines(data / "wolof/ntrex/eng.txt")]
    for name, path in (("N'Ko", "bambara/seed/nqo_Nkoo.txt"), ("Wolof", "wolof/wikipedia.txt")):
        for model in MODELS:
            measure(figures, model, name, lines(data / path), english)
    figures.end()


if __name__ == "__main__":
    main()
