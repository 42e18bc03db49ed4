"""Make small files, and read them."""

import io
from dataclasses import astuple

import xlsxwriter

from lexicon.formats.entries import Contents
from lexicon.formats.items import Options
from lexicon.formats.reading import preview, read
from lexicon.formats.sheets import reading as sheets


def options(kind="dictionary", columns="", **given):
    given = {"language": "wo", "gloss_languages": ("en",), **given}
    return Options(kind, columns=tuple(columns.split(",")) if columns else (), **given)


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def reading(content, kind="dictionary", name="file.txt", **given):
    reader = sheets.read if kind == "dictionary" else read
    return reader(_bytes(content), name, options(kind, **given))


def shown(content, kind="dictionary", name="file.txt", **given):
    return preview(_bytes(content), name, options(kind, **given))


def values(result):
    """The items without their places, or the fields at the end that are empty."""
    if isinstance(result, Contents):
        rows = [
            [found.entry.text("lexeme"), sense.text("gloss"), sense.text("pos")]
            for found in result.entries
            for sense in found.entry.of_kind("sense") or [found.entry]
        ]
    else:
        rows = [list(astuple(item)[1:]) for item in result.items]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return [tuple(row) for row in rows]


def said(part):
    """A part's own fields, each as `name:type@language text`."""
    return [
        f"{f.name}{f':{f.type}' if f.type else ''}{f'@{f.lang}' if f.lang else ''} {f.text}"
        for f in part.fields
    ]


def first_sense(result):
    return said(result.entries[0].entry.of_kind("sense")[0])


def workbook(at=(0, 0), **tables):
    file = io.BytesIO()
    settings = {"in_memory": True, "strings_to_formulas": False, "default_date_format": "d-mmm"}
    with xlsxwriter.Workbook(file, settings) as book:
        for name, rows in tables.items():
            sheet = book.add_worksheet(name)
            if callable(rows):
                rows(sheet)
                continue
            for number, row in enumerate(rows):
                sheet.write_row(at[0] + number, at[1], row)
    return file.getvalue()
