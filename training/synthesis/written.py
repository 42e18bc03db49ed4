"""Texts that a language model wrote in the gloss language, checked or tagged by the teacher."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from training.crosslingual.glosses import WORD
from training.spec.needs import written_language
from training.spec.options import Method
from training.spec.rows import WrittenRow
from training.synthesis.sentence import Sentence
from training.synthesis.streams import Maker, Material, Stream
from training.synthesis.teacher import Rationed, Teacher, cost, within

TEACHER_SHARE = 0.5
LEAST_CONFIDENCE = 0.7
"""The mean, over a sentence's words, of the probability of the teacher's tag."""
MOST_WEIGHT = 1.0


def with_method(material: Material, methods: list[Method], reason: str) -> tuple[list[Method], str]:
    if not material.data.written:
        return methods, reason
    return [*methods, "written"], f"{reason}, and a chat model has written texts"


def notes(material: Material, methods: Sequence[Method]) -> list[str]:
    rows = material.data.written
    if "written" not in methods:
        unused = f"The {len(rows):,} written texts are not used: “written” is not among the methods."
        return [unused] if rows else []
    if not rows:
        return ["No chat model has written texts for this run: name one as its writer (--writer)."]
    test = (
        "gives the label that was asked for" if material.data.task == "classify" else "tags with confidence"
    )
    return [
        f"Of the {len(rows):,} texts that {rows[0].machine} wrote, those are used that the baseline {test}."
    ]


def words(material: Material) -> int:
    return sum(cost(row.text) for row in material.data.written)


def rest_of(teacher: Teacher, material: Material) -> Teacher:
    """The teacher, with the time that it has left for other methods."""
    return Rationed(teacher, teacher.words - min(words(material), int(TEACHER_SHARE * teacher.words)))


def streams(material: Material, maker: Maker, teacher: Teacher | None) -> list[Stream]:
    """A written sentence is drawn as often as one of the source, until they are as many."""
    kept = defaultdict(list)
    for row, sentence in _vetted(material.data.written, teacher):
        if any(route.language == written_language(row.language) for route in material.routes):
            kept[written_language(row.language)].append(sentence)
    if not kept:
        return []
    share = sum(map(len, kept.values())) / sum(map(len, material.source.values()))
    return [Stream("written", min(MOST_WEIGHT, share), material.rewritten(kept, maker.rewritten, "written"))]


def _vetted(rows: Sequence[WrittenRow], teacher: Teacher | None) -> Iterator[tuple[WrittenRow, Sentence]]:
    """With no teacher, as in a preview, a class is taken on trust and no word has a tag."""
    if teacher is None:
        yield from ((row, Sentence([row.text], [row.label])) for row in rows if row.label)
        return
    asked = within(TEACHER_SHARE * teacher.words, [row.text for row in rows])
    tokens = [[row.text] if row.label else WORD.findall(row.text) for row in rows[: len(asked)]]
    for row, some, table in zip(rows, tokens, teacher(tokens) if tokens else [], strict=False):
        likeliest = [teacher.labels[best] for best in table.argmax(1)]
        if likeliest == [row.label] if row.label else table.max(1).mean() >= LEAST_CONFIDENCE:
            yield row, Sentence(some, list(likeliest))
