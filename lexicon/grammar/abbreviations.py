"""The project's list of abbreviations."""

from collections import Counter
from collections.abc import Mapping

from django.db import transaction

from lexicon.formats.grammars import abbreviations as lists
from lexicon.grammar import store
from lexicon.grammar.leipzig import LEIPZIG
from lexicon.grammar.models import Abbreviation
from workbench.errors import Refusal
from workbench.projects import audit, revisions, sources
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Record, Source
from workbench.projects.roles import Permission
from workbench.writing.text import storable, typed

MOST = 2000
ACCEPTED, DELETED = Record.Status.ACCEPTED, Record.Status.DELETED


def meanings(gate: Gate) -> dict[str, str]:
    rows = gate.filter(Abbreviation.objects.exclude(status=DELETED)).values_list("short", "meaning")
    return dict(sorted(rows, key=lambda row: row[0].casefold()))


def explain(gloss: str, known: Mapping[str, str]) -> str:
    """Its meaning, or that of its parts if it starts with a person, as `3SG` does. Empty if unknown."""
    if meaning := known.get(gloss) or known.get(gloss.upper()):
        return meaning
    if gloss[:1].isdecimal() and gloss[0] in known and (rest := gloss[1:]) and not rest[0].isdecimal():
        parts = [known.get(rest.upper())]
        if not all(parts):
            parts = [known.get(rest[0].upper()), known.get(rest[1:].upper())]
        return " ".join([known[gloss[0]], *filter(None, parts)]) if all(parts) else ""
    return ""


@transaction.atomic
def define(given: Mapping[str, str], *, by: Person) -> int:
    """Give abbreviations their meanings, and take off the list those given none. Returns how many changed."""
    by.require(Permission.CURATE)
    given = {typed(short): typed(meaning) for short, meaning in given.items()}
    for short, meaning in given.items():
        if not lists.fits(short, meaning or "-"):
            raise Refusal(
                f"“{short[:40]}” does not fit: an abbreviation is one word of up to {lists.MAX_SHORT} "
                f"characters, and its meaning has up to {lists.MAX_MEANING}."
            )
    store.hold()
    known = {row.short: row for row in Abbreviation.objects.all()}
    rows, source = [], sources.editorial()
    for short, meaning in given.items():
        row = known.get(short) or Abbreviation(short=short, status=DELETED)
        if meaning != ("" if row.status == DELETED else row.meaning):
            row.meaning, row.status = meaning or row.meaning, ACCEPTED if meaning else DELETED
            row.source, row.book = source, ""
            rows.append(row)
    if rows:
        change = Change.objects.create(by=by, action="edited")
        _save(rows, change)
        audit.record(by, "edited the abbreviations", change, count=len(rows))
    return len(rows)


def pasted(text: str) -> dict[str, str]:
    found = list(lists.pairs(storable(text)))
    for number, short, meaning in found:
        if not meaning:
            raise Refusal(f"Line {number} gives no meaning for “{short[:40]}”: write it as “ERG ergative”.")
    return {short: meaning for _, short, meaning in found}


def add_leipzig(*, by: Person) -> int:
    """Those of the standard list that the project lacks."""
    present = set(Abbreviation.objects.exclude(status=DELETED).values_list("short", flat=True))
    return define({short: meaning for short, meaning in LEIPZIG.items() if short not in present}, by=by)


def take_in(
    given: Mapping[str, str], *, book: str, source: Source, change: Change, visibility: str
) -> Counter[str]:
    """A book's list. It overrules neither a person nor another book."""
    known = {row.short: row for row in Abbreviation.objects.all()}
    rows, counts = [], Counter[str]()
    for short, meaning in given.items():
        row = known.get(short) or Abbreviation(short=short, book=book, status=DELETED)
        if (row.book and row.status == DELETED) or (row.book == book and row.meaning != meaning):
            row.meaning, row.book, row.status = meaning, book, ACCEPTED
            row.source, row.visibility = source, visibility
            rows.append(row)
        elif row.status != DELETED and row.meaning != meaning:
            counts["differing"] += 1
    _save(rows, change)
    return counts + Counter(taken=len(rows))


def _save(rows: list[Abbreviation], change: Change) -> None:
    revisions.revise([row for row in rows if row.pk], change)
    revisions.add([row for row in rows if not row.pk], change)
    if rows and Abbreviation.objects.exclude(status=DELETED).count() > MOST:
        raise Refusal(f"A project can have up to {MOST:,} abbreviations: shorten the list.")
