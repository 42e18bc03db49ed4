"""An apostrophe before a cell keeps a spreadsheet from making it a formula, a number or a date."""

import re

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
_RISKY = re.compile(
    r"'*+(?:[-=+@＝＋－＠]|#[A-Z/0]+[!?]?\Z|(?:true|false|nan|inf|infinity)\Z"
    rf"|(?=\D*+\d)(?:{_MONTH}|[ap]m?|[\d\s.,:/()%$€£¥e+-])++\Z)",
    re.IGNORECASE,
)


def guard(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def unguard(cell: str) -> str:
    """An apostrophe is also a letter, so it goes only where `guard` would have put it."""
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell


def protect(cell: str) -> str:
    """For a cell that is typed as text: guarded only if `unguard` would take an apostrophe of its own."""
    return guard(cell) if cell.startswith("'") else cell
