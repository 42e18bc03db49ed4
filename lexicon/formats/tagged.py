"""The rows of a table as tagged sentences: a sentence a row, or a word a row with empty rows between."""

from collections.abc import Iterator

from lexicon.formats import tags
from lexicon.formats.columns import words_of
from lexicon.formats.items import Labelled, Options, Skip
from lexicon.formats.layout import Layout
from lexicon.formats.limits import SAMPLE
from lexicon.formats.records import expected_width, row_fault
from lexicon.formats.table import Row, quote
from workbench.errors import Refusal

_LONGEST_LONE_SENTENCE = 100


def sentences(layout: Layout, name: str, options: Options) -> Iterator[Labelled | Skip]:
    cells = [cell for row in layout.body if (cell := row.cell(layout.columns["label"]))]
    sample = words_of(cells[:SAMPLE])
    _check_tags(sample, name, options.task)
    whole = sum(" " in cell for cell in cells[:SAMPLE]) >= len(cells[:SAMPLE]) / 2
    groups = [[row] for row in layout.body] if whole else _between_gaps(layout.body)
    if len(groups) == 1:
        groups = _by_number(layout)
    if len(groups) == 1 and len(groups[0]) > _LONGEST_LONE_SENTENCE:
        raise Refusal(
            f"{name} is one long list of words, not sentences: put an empty line after each sentence, "
            "or import it with --as dictionary."
        )
    tag_set = words_of(list(set(cells)))
    prefixed, universal = tags.uses_prefixes(tag_set), tags.are_universal(sample)
    width = expected_width(layout, options)
    for rows in groups:
        place = layout.table.place(rows[0])
        try:
            text, tokens, labels = _read(rows, layout, width, whole=whole)
            if options.task == "ner":
                labels = tags.to_iob2(labels, prefixed=prefixed)
            elif universal:
                labels = tuple(label.upper() for label in labels)
            yield Labelled(place, text, tokens, labels)
        except ValueError as fault:
            yield Skip(place, str(fault))


def _read(
    rows: list[Row], layout: Layout, width: int | None, *, whole: bool
) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    word, tag = layout.columns["text"], layout.columns["label"]
    for row in rows:
        if fault := row_fault(row, layout, width):
            raise ValueError(fault if whole else f"in {layout.table.place(row)}, {fault}")
    if whole:
        text = rows[0].cell(word)
        tokens, labels = tuple(text.split()), tuple(rows[0].cell(tag).split())
        if len(tokens) != len(labels):
            raise ValueError(f"its words and tags differ in number: {len(tokens)} and {len(labels)}")
        return text, tokens, labels
    tokens = tuple(row.cell(word) for row in rows)
    return rows[0].sentence or " ".join(tokens), tokens, tuple(row.cell(tag) for row in rows)


def _between_gaps(rows: list[Row]) -> list[list[Row]]:
    groups: list[list[Row]] = []
    for row in rows:
        if row.after_gap or not groups:
            groups.append([])
        groups[-1].append(row)
    return groups


def _by_number(layout: Layout) -> list[list[Row]]:
    """Sentences by a column that numbers them, on each of their rows or on the first alone."""
    best = [layout.body]
    for column in set(range(layout.width)) - set(layout.columns.values()):
        numbered: dict[str, list[Row]] = {}
        current = ""
        for row in layout.body:
            number = row.cell(column) or current
            if not any(map(str.isdigit, number)) or (number != current and number in numbered):
                break
            numbered.setdefault(current := number, []).append(row)
        else:
            if len(best) < len(numbered) < len(layout.body):
                best = list(numbered.values())
    return best


def _check_tags(sample: list[str], name: str, task: str) -> None:
    if not (tags.are_names if task == "ner" else tags.are_parts_of_speech)(sample):
        found = ", ".join(map(quote, list(dict.fromkeys(sample))[:3])) or "nothing"
        wanted = "tags for names such as B-PER and O" if task == "ner" else "parts of speech"
        raise Refusal(f"The label column of {name} holds {found}, not {wanted}: check --task and --columns.")
