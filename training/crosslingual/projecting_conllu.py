"""Projected sentences as CoNLL-U."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from training.crosslingual.projecting import Annotated

MARK = "projected by machine from the translation, and not checked"


class Projected(NamedTuple):
    text: str
    annotated: Annotated
    translation: str = ""
    """Unless it is given, the sentence's number."""


def conllu(sentences: Iterable[Projected]) -> Iterator[str]:
    """Each sentence's block. What is unknown is `_`, and names stand in the last column as `NER=B-PER`."""
    for number, sentence in enumerate((each for each in sentences if each.annotated.words), 1):
        labels = sentence.annotated
        comments = {
            "sent_id": str(number),
            "text": sentence.text,
            "translation": sentence.translation,
            "annotation": MARK,
        }
        lines = [f"# {name} = {_cell(value)}" for name, value in comments.items() if value]
        for at, (word, closed) in enumerate(
            zip(labels.words, _closed(sentence.text, labels.words), strict=True)
        ):
            tag, name, head, relation = (
                str(column[at]) if column else ""
                for column in (labels.tags, labels.names, labels.heads, labels.relations)
            )
            further = "|".join(filter(None, (name and f"NER={name}", "SpaceAfter=No" * closed)))
            lines.append(
                "\t".join(map(_cell, (str(at + 1), word, "", tag, "", "", head, relation, "", further)))
            )
        yield "\n".join(lines) + "\n\n"


def _closed(text: str, words: Sequence[str]) -> Iterator[bool]:
    """For each word, whether the text goes on after it with no space."""
    end = 0
    for word in words:
        start = text.find(word, end)
        end = end if start < 0 else start + len(word)
        yield start >= 0 and bool(text[end : end + 1].strip())


def _cell(text: str) -> str:
    return " ".join(text.split()) or "_"
