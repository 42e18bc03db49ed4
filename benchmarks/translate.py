"""Palula to English and back: word by word, and then by a translator, with the commands that a user types."""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from sacrebleu import corpus_chrf
from tokenizers import Tokenizer

from benchmarks.harness import ROOT, Figures, Installation, data_folder, installation
from lexicon.glossing.glosser import Glosser
from training.engine import artifact
from training.engine.hardware import detect
from training.engine.translator import Translator
from training.spec import needs
from training.synthesis import cues
from training.synthesis.drafts import Drafter

TARGET, MINUTES = 40, 30
DISTINCTIVE = 20
"""Letters. A shorter sentence can stand by chance inside another, so it counts only as a whole line."""
IMPORTS = {
    "formats/sfm/palula.sfm": "--as dictionary",
    "palula/grammar_sketch.md": "--as grammar",
    "palula/igt/phl-train-track2-uncovered": "--as interlinear",
    **{
        f"palula/parallel/{split}.tsv": f"--as parallel --columns=-,text,translation --split {split}"
        for split in ("train", "dev", "test")
    },
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--minutes", type=float, default=MINUTES)
    parser.add_argument("--model", default="")
    parser.add_argument("--sentences", type=int, help="score only so many, for a quick try")
    data, options, figures = data_folder(__doc__, parser), parser.parse_args(), Figures("translate")
    rows = table(data / "palula/parallel/test.tsv")
    held = Held(row[side] for row in rows for side in ("source", "english"))
    palula, english = ([row[side] for row in rows[: options.sentences]] for side in ("source", "english"))
    ways = {"en": (palula, english), "phl": (english, palula)}

    with installation() as kusanya:
        home = Path(kusanya.environment["KUSANYA_HOME"])
        kusanya.run("project", "create", "palula", "--language", "phl")
        for name, how in IMPORTS.items():
            kusanya.run("import", "palula", data / name, *how.split())
        for chapter in sorted((data / "palula/grammar").glob("*.txt")):
            kusanya.run("import", "palula", chapter, "--as", "grammar")

        plain = {}
        for to, (texts, wanted) in ways.items():
            prompts = translated(kusanya, to, texts, "--prompt-only")
            leaks = sum(held.in_prompt(prompt) for prompt in prompts)
            figures.show(
                f"Prompts into {to} that hold test text", f"{leaks} of {len(prompts)}", "0", not leaks
            )
            plain[to] = score(answers(translated(kusanya, to, texts), "word by word"), wanted)
            figures.show(f"Into {to}, word by word (chrF++)", f"{plain[to]:.1f}")

        budget = ("--minutes", str(options.minutes), "--model", options.model)
        result, seconds = kusanya.run("train", "palula", "--recipe", "translator", *budget)
        most = 60 * min(options.minutes, MINUTES)
        figures.show(
            "Training, with its scoring", f"{seconds:.0f} s", f"at most {most:.0f} s", seconds <= most
        )
        adapter, snapshot = Path(result["artifact"]), home / "snapshot"
        shutil.unpack_archive(next(home.glob("files/**/snapshots/*")), snapshot, "zip")
        learnt = list(training_rows(snapshot))
        leaks = sum(held.found(strings(row)) for row in learnt)
        figures.show("Training rows that hold test text", f"{leaks} of {len(learnt):,}", "0", not leaks)

        said = {to: answers(translated(kusanya, to, texts), "translator") for to, (texts, _) in ways.items()}
        out, into = (score(said[to], wanted) for to, (_, wanted) in ways.items())
        figures.show("Into en, translator (chrF++)", f"{out:.1f}", str(TARGET), out >= TARGET)
        figures.show(
            "Into phl, translator (chrF++)", f"{into:.1f}", "above word by word", into > plain["phl"]
        )
        for note in result["notes"]:
            print(note)
        headwords = [row["headword"] for row in table(data / "palula/dictionary.tsv")]
        check_letters(figures, adapter, headwords, [row["source"] for row in rows])

        print("The same adapter into en, greedily, with evidence added to its input in turn:")
        for rung, texts in ladder(adapter, snapshot, palula):
            figures.show(f"  {rung}", f"{score(texts, english):.1f}")
    figures.end()


def table(path: Path) -> list[dict[str, str]]:
    """In NFC, as Kusanya writes: the files are in NFD."""
    lines = unicodedata.normalize("NFC", path.read_text(encoding="utf-8")).splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def score(texts: list[str], references: list[str]) -> float:
    return corpus_chrf(texts, [references], word_order=2).score


def translated(kusanya: Installation, to: str, texts: list[str], *options: str) -> list[dict[str, Any]]:
    """A line that fails is blank, and scores nothing."""
    command = [sys.executable, str(ROOT / "manage.py"), "translate", "palula", "--to", to, "--json", *options]
    done = subprocess.run(
        command, input="\n".join(texts).encode(), env=kusanya.environment, stdout=subprocess.PIPE
    )
    if len(lines := done.stdout.splitlines()) != len(texts):
        sys.exit(f"kusanya translate answered {len(lines)} of {len(texts)} lines.")
    return [json.loads(line) for line in lines]


def answers(results: list[dict[str, Any]], method: str) -> list[str]:
    if others := {result["method"] for result in results if not result["error"]} - {method}:
        sys.exit(f"The lines were answered by “{others.pop()}”, and not by “{method}”.")
    return [result["answer"] for result in results]


class Held:
    """Looks for test sentences by their bare letters, and shares no code with the gate."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.keys = set(map(self.key, texts))

    @staticmethod
    def key(text: str) -> str:
        return "".join(filter(str.isalpha, unicodedata.normalize("NFD", text.lower())))

    def found(self, lines: Iterable[str], but: str = "") -> bool:
        keys, wanted = [*map(self.key, lines)], self.keys - {self.key(but)}
        joined = "\n".join(keys)
        return not wanted.isdisjoint(keys) or any(key in joined for key in wanted if len(key) >= DISTINCTIVE)

    def in_prompt(self, prompt: dict[str, Any]) -> bool:
        """The sentence that is asked about belongs in the input and its glosses, and nowhere else."""
        blocks = [block for message in prompt["messages"] for block in message["content"].split("\n\n")]
        return any(
            self.found(block.splitlines(), prompt["text"] if block.startswith(("Input:", "Glosses:")) else "")
            for block in blocks
        )


def training_rows(snapshot: Path) -> Iterator[object]:
    for file in snapshot.glob("*.jsonl"):
        rows = map(json.loads, file.read_bytes().splitlines())
        yield from (row for row in rows if row.get("split", "train") == "train")


def strings(value: object) -> Iterator[str]:
    """All the phrases in a row. A single word is vocabulary, even if a test sentence is that word."""
    if isinstance(value, str) and " " in value:
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


def check_letters(figures: Figures, adapter: Path, headwords: list[str], sentences: list[str]) -> None:
    """The language's letters are those of its headwords, and any that two test sentences use."""
    tokenizer = Tokenizer.from_file(str(adapter / "tokenizer.json"))

    def spelt(texts: Iterable[str]) -> int:
        return sum(tokenizer.decode(tokenizer.encode(text).ids) == text for text in texts)

    uses = Counter(letter for text in sentences for letter in set(text))
    used = {*"".join(headwords), *(letter for letter, count in uses.items() if count > 1)}
    letters = {letter for letter in used if unicodedata.category(letter)[0] in "LM"}
    known = spelt(letters)
    figures.show(
        "Letters that the model can write", f"{known} of {len(letters)}", "all", known == len(letters)
    )
    figures.show("Test sentences that it can spell", f"{spelt(sentences)} of {len(sentences)}")


def ladder(adapter: Path, snapshot: Path, texts: list[str]) -> Iterator[tuple[str, list[str]]]:
    """The adapter's likeliest translations as its input gains evidence. Its weights stay as they are."""
    translator, evidence = artifact.load(adapter, detect()), needs.parallel(snapshot).evidence
    assert isinstance(translator, Translator)
    whole, glosser = translator.sides[False], Glosser.train(evidence)
    bare = whole.model_copy(update={"drafter": Drafter.learn([])})
    rungs = {
        "no evidence": (Glosser.train(replace(evidence, lexemes=[], phrases=[])), bare),
        "+ dictionary": (Glosser.train(replace(evidence, phrases=[])), bare),
        "+ glosses": (glosser, bare),
        "+ examples": (glosser, whole),
    }
    for rung, (reader, side) in rungs.items():
        yield rung, translator.write(cues.read(reader, texts, False, evidence.letters), side, draws=1)


if __name__ == "__main__":
    main()
