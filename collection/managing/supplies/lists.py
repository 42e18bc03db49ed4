"""Reading a list of prompts: lines of text, or a table whose header names its columns."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lexicon.formats import delimited, languages, signatures, workbook
from lexicon.formats.decoding import decode, first_lines, tidy
from lexicon.formats.items import Options
from lexicon.formats.table import Row, Spoiled, Table, quote
from workbench.errors import Refusal

MAX_BYTES = 20_000_000
HEADER_WITHIN = 15
# `text` is the prompt unless a column is named `prompt`; `aside` is passed over without a word.
_NAMES = {
    "prompt": "prompt, prompt text, consigne",
    "text": "text, sentence, word, question, headword, phrase, topic, title, texte, mot, neno, sentensi, "
    "swali, كلمة, جملة, سؤال",
    "note": "note, hint, comment, context, explanation, remarque, maelezo, ملاحظة",
    "translation": "translation, gloss, meaning, traduction, sens, tafsiri, maana, ترجمة",
    "known": "known answer, answer, right answer, correct answer, expected answer, known, check, gold, "
    "réponse, jibu, إجابة",
    "audio": "recording, audio, audio file, sound, sound file, enregistrement, sauti, تسجيل",
    "picture": "picture, picture file, image, image file, photo, picha, صورة",
    "forms": "form, cell, forme",
    "aside": "id, no, nr, number, index, #",
}
COLUMNS = {name: column for column, names in _NAMES.items() for name in names.split(", ")}
NAMING = "prompt, note, translation, known answer, recording, picture or forms"


class Line(NamedTuple):
    place: str
    text: str = ""
    note: str = ""
    translation: str = ""
    known: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    audio: str = ""
    """A file's name, as is `picture`."""
    picture: str = ""


@dataclass
class Reader:
    name: str
    language: str
    """The tag of the prompts."""
    translated_into: str = ""
    """The tag of their translations, if contributors may see those."""
    notes: list[str] = field(default_factory=list)
    """What was left out, in sentences."""

    def file(self, data: bytes, encoding: str = "") -> list[Line]:
        if len(data) > MAX_BYTES:
            raise Refusal(f"{self.name} is larger than {MAX_BYTES // 10**6} MB: split it.")
        if workbook.is_workbook(data):
            return self._lines(self._sheet(workbook.sheets(data, self.name)))
        signatures.check_bytes(data, self.name)
        text = decode(data, self.name, encoding)
        signatures.check_text(text, self.name)
        return self._lines(self._table(text))

    def typed(self, text: str) -> list[Line]:
        """Each line is a prompt, unless these are cells pasted from a spreadsheet."""
        if any(re.search(r"\S *\t+ *\S", line) for line in text.splitlines()):
            return self._lines(delimited.table("\n".join(text.splitlines()), "\t"))
        lines = enumerate(map(tidy, text.splitlines()), 1)
        return [Line(f"line {number}", line) for number, line in lines if line]

    def _sheet(self, tables: list[Table]) -> Table:
        likely = [table for table in tables if self._header(table.rows) is not None] or tables
        if len(likely) > 1:
            sheets = ", ".join(quote(table.sheet) for table in likely[:5])
            raise Refusal(f"{self.name} has several sheets ({sheets}): save the one with the prompts alone.")
        if len(tables) > 1:
            self.notes.append(f"Only the sheet {quote(likely[0].sheet)} of {self.name} was read.")
        return likely[0]

    def _table(self, text: str) -> Table:
        start = "\n".join(first_lines(text, 3 * HEADER_WITHIN))
        for separator in "\t;,|":
            rows = delimited.table(start, separator).rows
            if (at := self._header(rows)) is not None and len(rows[at].cells) > 1:
                return delimited.table(text, separator)
        is_table = self.name.lower().endswith((".csv", ".tsv", ".tab"))
        separator = delimited.find_separator(text, Options("sentences", self.language), expected=is_table)
        # Read as if parted by tabs, a lone column's quoted cell can hold a line break.
        table = delimited.table(text, delimited.ONE_COLUMN if "\t" in text else "\t")
        if separator != delimited.ONE_COLUMN and (self._header(table.rows) is None or "sep=" in start):
            return delimited.table(text, separator)
        if is_table:
            return table
        # Outside a table, quote marks around a line are part of it.
        lines = enumerate(map(tidy, text.split("\n")), 1)
        return Table([Row(number, [line]) for number, line in lines if line])

    def _column(self, cell: str) -> str:
        if not 0 < len(cell) < 60:
            return ""
        name = " ".join(re.sub(r"\(.*\)|[-_.:*\d]", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell)).split())
        name = name.casefold()
        if column := COLUMNS.get(name) or COLUMNS.get(name.removesuffix("s")):
            return column
        ours = [tag for tag in (self.language, self.translated_into) if tag]
        tag = next((tag for tag in ours if tag.casefold() == cell.casefold()), "") or languages.by_name(name)
        match = tag and languages.closest(tag, ours)
        return ("prompt" if match == self.language else "translation") if match else ""

    def _header(self, rows: list[Row]) -> int | None:
        """A word such as “question” or “picture” can itself be a prompt, so one alone must stand first."""
        for at, row in enumerate(rows[:HEADER_WITHIN]):
            named = {column for cell in row.filled if (column := self._column(cell))}
            alone = len(row.filled) == 1
            if len(named) > 1 or ("prompt" in named and not alone):
                return at
        for at, row in enumerate(rows[:HEADER_WITHIN]):
            column, below = self._column(row.filled[0]), rows[at + 1 : at + 2]
            files = column in ("audio", "picture") and any(
                re.search(r"\.\w{3,4}$", r.filled[0]) for r in below
            )
            first = at == 0 and column in ("prompt", "text")
            lone = len(row.filled) == 1 and not any(len(r.filled) > 1 for r in below)
            if lone and (first or files or row.filled[0].casefold() in ("prompt", "prompts")):
                return at
        return None

    def _lines(self, table: Table) -> list[Line]:
        if (at := self._header(table.rows)) is None:
            if wide := next((row for row in table.rows if len(row.filled) > 1), None):
                cells = ", ".join(map(quote, wide.filled[:3]))
                raise Refusal(
                    f"{self._place(table, wide)} has several cells ({cells}), "
                    f"but no header says which is which: add a first row that names each column {NAMING}."
                )
            return [Line(table.place(row), self._sound(table, row, row.filled[0])) for row in table.rows]
        header, body = table.rows[at], table.rows[at + 1 :]
        if at:
            self.notes.append(f"What stands above the header in {table.place(header)} was left out.")
        if len(header.filled) == 1 and "prompt" not in header.filled[0].casefold():
            self.notes.append(f"{quote(header.filled[0])} was taken as the header of {self.name}.")
        columns = self._columns(header, body)
        body = [row for row in body if row.cells != header.cells]
        return [self._line(table, row, columns, header) for row in body]

    def _columns(self, header: Row, body: list[Row]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = defaultdict(list)
        for at, cell in enumerate(header.cells):
            if any(row.cell(at) for row in body):
                found[self._column(cell)].append(at)
        found.pop("aside", None)
        unread = found.pop("", [])
        # Where a translation may not be shown, a column of glosses could as well be the prompts.
        maybe = found.pop("text", []) + ([] if self.translated_into else found.pop("translation", []))
        if "prompt" in found:
            unread += maybe
        elif maybe:
            found["prompt"] = maybe
        rivals = {
            "the prompt": found["prompt"],
            "the note shown with a prompt": found["note"] + found["translation"],
            "the recording": found["audio"],
            "the picture": found["picture"],
        }
        for what, places in rivals.items():
            if len(places) > 1:
                one, other = (quote(header.cells[at]) for at in sorted(places)[:2])
                cure = "name one of them prompt" if places is maybe else "delete or rename one of them"
                raise Refusal(f"In {self.name}, both {one} and {other} could be {what}: {cure}.")
        if not (found["prompt"] or found["audio"] or found["picture"]):
            raise Refusal(f"{self.name} has no prompts below its header: fill in a column named prompt.")
        if unread:
            names = ", ".join(quote(header.cells[at] or f"column {at + 1}") for at in sorted(unread)[:8])
            self.notes.append(f"Not read from {self.name}: {names}. A column can be named {NAMING}.")
        return found

    def _line(self, table: Table, row: Row, columns: dict[str, list[int]], header: Row) -> Line:
        if not table.sheet and any(row.cells[len(header.cells) :]):
            raise Refusal(
                f"{self._place(table, row)} has more cells than the header: put quote marks around a cell "
                f"that holds {'a tab' if table.separator == chr(9) else quote(table.separator)}."
            )

        def cells(column: str) -> Iterator[str]:
            return (self._sound(table, row, row.cell(at)) for at in columns[column])

        single = {
            name: "".join(cells(name)) for name in ("prompt", "note", "translation", "audio", "picture")
        }
        return Line(
            table.place(row),
            single["prompt"],
            single["note"],
            single["translation"],
            tuple(answer for cell in cells("known") for answer in answers(cell)),
            tuple(form for cell in cells("forms") for form in forms(cell)),
            single["audio"],
            single["picture"],
        )

    def _sound(self, table: Table, row: Row, cell: str) -> str:
        if isinstance(cell, Spoiled):
            raise Refusal(f"{self._place(table, row)} cannot be read: {cell.reason}.")
        return cell

    def _place(self, table: Table, row: Row) -> str:
        return f"{table.place(row).capitalize()} of {self.name}"


def answers(cell: str) -> list[str]:
    return _split(r"[|\n]", cell)


def forms(cell: str) -> list[str]:
    return _split(r"[|;؛\n]" if re.search(r"[|;؛\n]", cell) else "[,،]", cell)


def _split(marks: str, cell: str) -> list[str]:
    return [part for part in map(str.strip, re.split(marks, cell)) if part]
