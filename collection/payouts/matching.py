"""What each row of a result file would settle, or why it is set aside."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from collection.pay import money
from collection.payouts import access, accounts, sheets, statuses
from collection.payouts.models import Batch, Payout
from collection.payouts.sheets import Choices, Index, Sheet
from lexicon.formats.dictionaries import File
from lexicon.formats.table import Row, Spoiled, quote
from workbench.projects.models import Person

State = Payout.State
PAID, FAILED, WAITING = statuses.PAID, statuses.FAILED, statuses.WAITING
ASIDE, ALREADY = "aside", "already"
HIDDEN_DIGITS = re.compile(r"(?:\*+|[xX]{3,}|•+)\s*(\d+)")


class Line(NamedTuple):
    place: str
    payout: Payout | None
    verdict: str
    reason: str = ""


@dataclass(frozen=True)
class Plan:
    sheet: Sheet
    lines: list[Line]
    words: list[str]
    """The file's status words that only a person can explain."""
    missing: int
    """Payouts of unknown outcome that the file does not mention."""
    fault: str = ""
    """What a person must choose before the file can be read."""

    def payouts(self, verdict: str) -> list[Payout]:
        return [line.payout for line in self.lines if line.payout and line.verdict == verdict]

    @cached_property
    def counts(self) -> dict[str, int]:
        counted = Counter(line.verdict for line in self.lines)
        return {verdict: counted[verdict] for verdict in (PAID, FAILED, WAITING, ASIDE, ALREADY)}

    @property
    def changes(self) -> int:
        return self.counts[PAID] + self.counts[FAILED]

    @property
    def digest(self) -> str:
        changes = [[payout.pk for payout in self.payouts(verdict)] for verdict in (PAID, FAILED)]
        return hashlib.sha256(repr(changes).encode()).hexdigest()


def plan(batch: Batch, file: File, choices: Choices, *, by: Person) -> Plan:
    payouts = list(batch.payouts.all())
    index = Index(payouts, batch.method)
    sheet = sheets.read(file, index, choices)
    if fault := _fault(sheet):
        return Plan(sheet, [], [], 0, fault)
    matcher = Matcher(batch, sheet, index, {**choices.words, **statuses.MEANINGS})
    found = [matcher.find(row) for row in sheet.rows]
    times = Counter(payout.pk for payout in found if isinstance(payout, Payout))
    lines = []
    for row, payout in zip(sheet.rows, found, strict=True):
        place = sheet.table.place(row)
        if isinstance(payout, str):
            lines.append(Line(place, None, ASIDE, payout))
        elif times[payout.pk] > 1:
            reason = f"It is in the file {times[payout.pk]} times: ask the provider how often it was sent."
            lines.append(Line(place, payout, ASIDE, reason))
        elif reason := matcher.alteration(row, payout):
            lines.append(Line(place, payout, ASIDE, reason))
        else:
            lines.append(Line(place, payout, *matcher.outcome(row, payout, by)))
    missing = sum(payout.state == State.UNKNOWN and payout.pk not in times for payout in payouts)
    return Plan(sheet, lines, [word for word, _ in matcher.strange.most_common()], missing)


def _fault(sheet: Sheet) -> str:
    if not sheet.rows:
        return "The file has headings and no rows: download it again when the provider has finished."
    if not sheet.has("status"):
        return "Choose the column that says whether each payment arrived. A file without one settles nothing."
    if "amount" not in sheet.columns:
        return "Choose the column that holds the amount, or say that there is none."
    if not sheet.has("reference") and not (sheet.has("recipient") and sheet.has("amount")):
        return "No column has this batch's references: choose it, or those of the recipient and the amount."
    return ""


class Matcher:
    def __init__(self, batch: Batch, sheet: Sheet, index: Index, meanings: dict[str, str]) -> None:
        self.batch, self.method, self.sheet, self.index = batch, batch.method, sheet, index
        self.meanings = meanings
        self.strange: Counter[str] = Counter()
        read = {text: index.readings(text) for text in {sheet.cell(row, "amount") for row in sheet.rows}}
        # A statement shows all that left as negative. Among positive amounts, a negative one is a reversal.
        sign = 1 if any(amount > 0 for amounts in read.values() for amount in amounts) else -1
        self.amounts = {text: {sign * amount for amount in amounts} for text, amounts in read.items()}

    @cached_property
    def sent_otherwise(self) -> set[tuple[str, int]]:
        others = Payout.objects.filter(batch__method=self.method, amount__in=self.index.amounts)
        sent = others.exclude(batch=self.batch).exclude(state__in=[State.HELD, State.CANCELLED])
        return {(where.get("account"), amount) for where, amount in sent.values_list("destination", "amount")}

    def find(self, row: Row) -> Payout | str:
        """The row's payout, or why there is none."""
        if reference := self.sheet.cell(row, "reference"):
            return self.index.named(reference) or f"This batch has no payout {quote(reference)}."
        amounts = self.amounts[self.sheet.cell(row, "amount")]
        sent = self.index.sent_to(self.sheet.cell(row, "recipient"))
        match [payout for payout in sent if payout.amount in amounts]:
            case []:
                return "It has no reference, and no payout of this batch has its recipient and amount."
            case [payout] if (payout.destination["account"], payout.amount) in self.sent_otherwise:
                return "It has no reference, and another batch sent the same amount to the same recipient."
            case [payout]:
                return payout
        return "It has no reference, and several payouts have its recipient and amount."

    def alteration(self, row: Row, payout: Payout) -> str:
        cells = {role: self.sheet.cell(row, role) for role in self.sheet.columns}
        currency = self.method.currency
        if spoiled := next((cell for cell in cells.values() if isinstance(cell, Spoiled)), None):
            return f"It cannot be read, because {spoiled.reason}."
        if cells["currency"] and not money.is_name(cells["currency"], currency):
            return f"It is in {quote(cells['currency'])}, but the payout is in {currency}."
        if self.sheet.has("amount") and payout.amount not in self.amounts[cells["amount"]]:
            return (
                f"Its amount is {quote(cells['amount'])}, but {money.show(payout.amount, currency)} was sent."
            )
        recipient, account = cells["recipient"], payout.destination.get("account", "")
        if not (recipient and account) or payout in self.index.sent_to(recipient):
            return ""
        if (tail := HIDDEN_DIGITS.search(recipient)) and account.endswith(tail[1]):
            return ""
        if re.fullmatch(r"\d[.,]\d+E\+\d+", recipient, re.IGNORECASE):
            return f"A spreadsheet shortened its number to {quote(recipient)}: use the provider's own file."
        return f"It went to {quote(recipient)}, but was meant for {accounts.written(account, self.method)}."

    def outcome(self, row: Row, payout: Payout, by: Person) -> tuple[str, str]:
        said = self.sheet.cell(row, "status")
        if not (word := statuses.fold(said)):
            return ASIDE, "It has no status."
        if word not in statuses.MEANINGS:
            self.strange[word] += 1
        meaning = self.meanings.get(word)
        if meaning not in (PAID, FAILED, WAITING):
            return ASIDE, f"The status {quote(said)} is not known: say what it means."
        if meaning == PAID and any(map(statuses.says_reversal, row.cells)):
            return ASIDE, "It tells of a reversal, so the money may have come back: ask the provider."
        if payout.state == State.UNKNOWN and meaning == FAILED:
            if any(map(statuses.says_repeat, row.cells)):
                return ASIDE, "It was refused as a repeat, so the first may have arrived: ask the provider."
            if not access.may_owe_again(payout.person_id, by):
                return ASIDE, "It is your own payout: someone else who pays must mark it failed."
        if payout.state == State.UNKNOWN:
            return meaning, f"{quote(said)} does not say that the money arrived." * (meaning == WAITING)
        if meaning == PAID and payout.state != State.PAID:
            return ASIDE, (
                f"It says paid, but the payout is marked {payout.state}, so its money was owed again: "
                "if it did arrive, enter it as an advance before the next batch."
            )
        if meaning == FAILED and payout.state == State.PAID:
            return ASIDE, "It says failed, but the payout is marked paid: if it came back, mark it returned."
        return ALREADY, ""
