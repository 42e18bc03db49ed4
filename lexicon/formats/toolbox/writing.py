"""Entries as a Toolbox file."""

from collections.abc import Iterable
from dataclasses import replace
from operator import itemgetter
from typing import IO, Any

from lexicon.documents.parts import Part
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.toolbox.arranging import Arranger, Order, holds_text
from lexicon.formats.toolbox.building import Builder
from lexicon.formats.toolbox.lines import DECLARATION, RECORD_DECLARATION, Line, Scan, as_text, unwrap
from lexicon.formats.toolbox.mapping import plan
from lexicon.formats.toolbox.markers import STAMP
from lexicon.formats.toolbox.naming import Names

MDF = ("_sh", "v3.0  400  MDF 4.0")


def write(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    outgoing = list(entries)
    names = Names(publication, (each.entry for each in outgoing))
    builder = Builder(dict(names.rules))
    records = []
    for each in outgoing:
        # An edit can leave the imported order saying something else, so each record is read back.
        for order in Order:
            lines = [line for run in Arranger(names, order).runs(each.entry) for line in run]
            if len(builder.rules) < len(names.rules):
                builder = Builder(dict(names.rules))
            if _shape(builder.build(lines)) == _shape(each.entry):
                break
        records.append([*lines, (STAMP, unwrap(each.stamp))] if each.stamp else lines)

    header: dict[str, Any] = next(filter(None, reversed(publication.headers)), {})
    heading = [(marker, value) for marker, value in header.get("lines", ())]
    settings = [line for line in heading if line[0].startswith("_")]
    if names.record == "lx" and "_sh" not in dict(settings):
        settings.insert(0, MDF)
    preamble = [line for line in heading if line not in settings]
    declarations = _declarations([line for lines in (preamble, *records) for line in lines], names)
    title = header["title"] + "\n" if header.get("title") else ""
    for block in (title + as_text([*settings, *declarations, *preamble]), *map(as_text, records)):
        if block:
            out.write((block + "\n").replace("\n", "\r\n").encode())


def _declarations(lines: list[Line], names: Names) -> list[Line]:
    """The meanings that a reader of these lines would not guess, in this project or in a new one."""
    declared: dict[Line, None] = {}
    for options in (names.options, replace(names.options, gloss_languages=())):
        while True:
            guess = plan(Scan("", list(declared), lines, []), options)
            wrong = [(RECORD_DECLARATION, names.record)] if guess.record not in ("", names.record) else []
            wrong += [
                (DECLARATION, f"{marker} {':'.join(names.rules[marker])}")
                for marker, rule in guess.rules.items()
                if rule != names.rules.get(marker, rule)
            ]
            # One declaration can change what is guessed of the markers around it.
            if all(line in declared for line in wrong):
                break
            declared |= dict.fromkeys(wrong)
    return list(declared)


def _shape(part: Part) -> tuple[str, list[Any], list[Any]]:
    """What a part says, whatever the order of its different fields and kinds of parts."""
    fields = [(field.key, field.text.split()) for field in part.fields if field.text.strip()]
    parts = [_shape(child) for child in part.parts if holds_text(child)]
    return part.kind, sorted(fields, key=itemgetter(0)), sorted(parts, key=itemgetter(0))
