"""Opening a result file, and finding the columns that matter in it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from babel.numbers import list_currencies

from collection.pay import money
from collection.payouts import accounts, statuses
from collection.payouts.drafting import LETTERS
from collection.payouts.models import Method, Payout
from lexicon.formats import delimited, signatures, workbook
from lexicon.formats.decoding import WrongEncoding, decode
from lexicon.formats.dictionaries import File
from lexicon.formats.items import Options
from lexicon.formats.table import Row, Table
from workbench.errors import Refusal

MAX_BYTES, MAX_ROWS, SAMPLE = 10_000_000, 50_000, 200
ABSENT = -1
REFERENCE = re.compile(rf"(?<![A-Z\d])K[{LETTERS}]{{11}}(?![A-Z\d])|[A-F\d]{{8}}-[A-F\d-]{{27}}")
HEADINGS = {
    "reference": r"(our |your |payment )?ref(erence)?|customer id|sender item id|external ?id",
    "status": r"(.* )?(status|statut|state|etat|result|resultat|outcome)",
    "amount": r"(payout |payment |transaction |paid |gross )?(amount|montant)( [a-z]{3}| paid)?",
    "currency": r"currency( code)?|ccy|devise",
    "recipient": r"(recipient |beneficiary )?(phone|mobile|msisdn|account|e ?mail|telephone|numero|iban)"
    r"( number| no| address)?",
}


@dataclass(frozen=True)
class Choices:
    """What a person said of a file. A column that is not named is looked for, and `ABSENT` is none."""

    columns: Mapping[str, int] = field(default_factory=dict)
    words: Mapping[str, str] = field(default_factory=dict)
    sheet: str = ""


@dataclass(frozen=True)
class Sheet:
    table: Table
    sheets: list[str]
    headings: list[str]
    rows: list[Row]
    columns: dict[str, int]
    """Without those that could not be found, or could be one of several."""

    def cell(self, row: Row, role: str) -> str:
        return row.cell(column) if (column := self.columns.get(role, ABSENT)) != ABSENT else ""

    def has(self, role: str) -> bool:
        return self.columns.get(role, ABSENT) != ABSENT


class Index:
    """A batch's payouts, by what a file can say of them."""

    def __init__(self, payouts: Sequence[Payout], method: Method) -> None:
        self.method = method
        self.by_reference = {name: each for each in payouts for name in (each.reference, each.uuid.upper())}
        self.by_account: dict[str, list[Payout]] = {}
        for each in payouts:
            for key in accounts.keys(each.destination.get("account", ""), method) - {""}:
                self.by_account.setdefault(key, []).append(each)
        self.amounts = {each.amount for each in payouts}

    def named(self, cell: str) -> Payout | None:
        found = {self.by_reference.get(name) for name in REFERENCE.findall(cell.upper())} - {None}
        return found.pop() if len(found) == 1 else None

    def sent_to(self, cell: str) -> list[Payout]:
        return self.by_account.get(accounts.key(cell, self.method), [])

    def readings(self, cell: str) -> set[int]:
        try:
            return money.readings(cell, self.method.currency)
        except Refusal:
            return set()


def tables(file: File) -> list[Table]:
    if len(file.data) > MAX_BYTES:
        raise Refusal(f"A result file can be up to {MAX_BYTES // 10**6} MB: download only this batch's rows.")
    if workbook.is_workbook(file.data):
        found = workbook.sheets(file.data, file.name)
    else:
        signatures.check_bytes(file.data, file.name)
        try:
            text = decode(file.data, file.name, "")
        except WrongEncoding:
            # References and amounts are ASCII, so the wrong code page can only make a status unknown.
            text = decode(file.data, file.name, "windows-1252")
        signatures.check_text(text, file.name)
        found = [
            delimited.table(text, delimited.find_separator(text, Options("parallel", "und"), expected=True))
        ]
    if not 0 < sum(len(table.rows) for table in found) <= MAX_ROWS:
        raise Refusal(f"A result file must have 1 to {MAX_ROWS:,} rows: download only this batch's.")
    return found


def read(file: File, index: Index, choices: Choices) -> Sheet:
    def ours(row: Row) -> bool:
        return any(index.named(cell) or index.sent_to(cell) for cell in row.filled)

    found = tables(file)
    table = max(found, key=lambda each: (each.sheet == choices.sheet, sum(map(ours, each.rows[:SAMPLE]))))
    first = next((at for at, row in enumerate(table.rows[:30]) if ours(row)), 30)
    above = [(len(set(map(_role, row.cells)) - {""}), at) for at, row in enumerate(table.rows[:first])]
    known, at = max(above, default=(0, 0))
    if known < 2:  # In another language, it is a row of words just above the data.
        wordy = 0 < first < 30 and not any(map(str.isdigit, "".join(table.rows[first - 1].cells)))
        at = first - 1 if wordy else -1
    headings = table.rows[at].cells if at >= 0 else []
    rows = [row for row in table.rows[at + 1 :] if row.cells != headings]
    headings = headings + [""] * (max((len(row.cells) for row in rows), default=0) - len(headings))
    columns = _find(headings, rows, index) | dict(choices.columns)
    return Sheet(table, [each.sheet for each in found], headings, rows, columns)


def _role(heading: str) -> str:
    folded = statuses.fold(heading[:60])
    return next((role for role, pattern in HEADINGS.items() if re.fullmatch(pattern, folded)), "")


def _find(headings: list[str], rows: list[Row], index: Index) -> dict[str, int]:
    sample = rows[:: len(rows) // SAMPLE + 1]
    roles = [_role(heading) for heading in headings]
    currencies = list_currencies()

    def holding(test: Callable[[str], object]) -> dict[int, int]:
        counts = {at: sum(bool(test(row.cell(at))) for row in sample) for at in range(len(headings))}
        return {at: count for at, count in counts.items() if count}

    def headed(role: str) -> list[int]:
        return [at for at, found in enumerate(roles) if found == role]

    def best(counts: dict[int, int]) -> list[int]:
        return [at for at, count in counts.items() if count == max(counts.values())]

    # The provider's own reference can have the same heading, so ours is known by its look.
    references = holding(index.named) or holding(lambda cell: re.search(rf"\bK[{LETTERS}]{{11}}\b", cell))
    worded = holding(lambda cell: statuses.fold(cell) in statuses.MEANINGS)
    coded = holding(currencies.__contains__)
    candidates = {
        "reference": best(references)[:1] or [ABSENT],
        "status": headed("status") or list(worded),
        "amount": headed("amount")
        or best(holding(lambda cell: index.amounts & {*map(abs, index.readings(cell))})),
        "currency": headed("currency")[:1] or [at for at in best(coded) if coded[at] > len(sample) / 2][:1],
        "recipient": (best(holding(index.sent_to)) or headed("recipient"))[:1],
    }
    found = {role: columns[0] for role, columns in candidates.items() if len(columns) == 1}
    return {"currency": ABSENT, "recipient": ABSENT} | found
