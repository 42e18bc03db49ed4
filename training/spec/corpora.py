"""The rows of the `pretrain` recipe, and what to import for the kinds of text that a project lacks."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from training.spec.languages import ENGLISH, written_language
from training.spec.options import Options, TextKind
from training.spec.rows import ForeignRow, Manifest, PairRow, TextRow, WordRow
from workbench.errors import Refusal
from workbench.writing.text import is_latin

FEWEST_LINES = 10
CURES: dict[TextKind, str] = {
    "related": "The project has no text in a related language: import some (--as sentences --language TAG).",
    "parallel": "The project has no translated sentences: import some (--as parallel).",
    "romanised": "The project writes in Latin letters already: leave romanised out of the texts.",
    "synthetic": "Synthetic text needs a dictionary (--as dictionary), and text in the language of its "
    "glosses for it to rewrite (--as sentences --language TAG).",
}


@dataclass(frozen=True)
class Texts:
    """`train`, `test` and `dev` are in the project's language. All the rest but `english_test` may train."""

    train: list[TextRow]
    test: list[TextRow]
    dev: list[TextRow] = field(default_factory=list)
    foreign: dict[str, list[ForeignRow]] = field(default_factory=dict)
    """By `written_language`, as `words` is by that of its glosses."""
    english_test: list[str] = field(default_factory=list)
    pairs: list[PairRow] = field(default_factory=list)
    words: dict[str, list[WordRow]] = field(default_factory=dict)
    alphabet: list[str] = field(default_factory=list)

    @cached_property
    def unromanised(self) -> set[str]:
        """The tags of the writing systems that are not in Latin letters."""
        lines = defaultdict(list)
        for row in self.train:
            lines[row.language].append(row.text[:200])
        return {tag for tag, texts in lines.items() if not is_latin("".join(texts[:: 1 + len(texts) // 200]))}

    def has(self, kind: TextKind) -> bool:
        found = {
            "related": self.foreign.keys() - {ENGLISH},
            "parallel": self.pairs,
            "romanised": self.unromanised,
            "synthetic": self.foreign.keys() & self.words.keys(),
        }
        return bool(found.get(kind, True))

    def check(self, options: Options) -> None:
        """Refuse options that ask for text that is not there."""
        needed = [*(options.texts or [])]
        if "translation" in (objectives := options.objectives or []) or "contrastive" in objectives:
            if options.texts and "parallel" not in options.texts:
                raise Refusal("That objective learns from parallel text: add parallel to the texts.")
            needed.append("parallel")
        for kind in needed:
            if not self.has(kind):
                raise Refusal(CURES[kind])
        for tag in options.related or []:
            if written_language(tag) not in self.foreign:
                raise Refusal(
                    f"The project has no text in another language with the tag “{tag[:64]}”: "
                    "import some (--as sentences --language TAG), or leave it out of the related languages."
                )
        if options.texts and options.related is not None:
            if options.related and "related" not in options.texts:
                raise Refusal("Related languages are named but not mixed in: add related to the texts.")
            if not options.related and "related" in options.texts:
                raise Refusal("The texts include related languages, but the list of them is empty: name one.")


def texts(snapshot: Path) -> Texts:
    own, foreign, words = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in TextRow.read(snapshot):
        if row.text.strip():
            own[row.split].append(row)
    if len(own["train"]) < FEWEST_LINES:
        raise Refusal(
            f"Pretraining needs at least {FEWEST_LINES} sentences to learn from and has {len(own['train'])}: "
            "import running text in the language (--as sentences)."
        )
    english_test = []
    for other in ForeignRow.read(snapshot) if ForeignRow.path(snapshot).is_file() else ():
        if other.split == "train":
            foreign[written_language(other.language)].append(other)
        elif other.split == "test" and written_language(other.language) == ENGLISH:
            english_test.append(other.text)
    for word in WordRow.read(snapshot):
        words[written_language(word.gloss_language)].append(word)
    return Texts(
        own["train"],
        own["test"],
        own["dev"],
        dict(foreign),
        english_test,
        [pair for pair in PairRow.read(snapshot) if pair.split == "train"],
        dict(words),
        Manifest.read(snapshot).alphabet,
    )
