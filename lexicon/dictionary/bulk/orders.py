"""A bulk edit as plain data: which entries, and what to do to each."""

import msgspec
from django.db.models import QuerySet

from lexicon.dictionary import editing
from lexicon.dictionary.browsing import FILTERS
from lexicon.dictionary.models import Entry
from lexicon.documents.rewriting import Condition, Rewrite, Rewriter, Unfit
from workbench.errors import Refusal
from workbench.projects import sources
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, Visibility
from workbench.projects.roles import Permission

BATCH = 2000
REWRITES = {
    "replace": "Replace “{find}” with “{text}” in {spot}",
    "set": "Set {spot} to “{text}”",
    "add": "Add “{text}” to {spot}",
    "clear": "Clear {spot}",
}
TESTS = {"contains": "contains “{}”", "equals": "is “{}”", "empty": "is empty"}


class Order(msgspec.Struct, omit_defaults=True):
    """Entries must meet all of `filter`, `letter` and `condition`."""

    filter: str = ""
    letter: str = ""
    condition: Condition | None = None
    rewrite: Rewrite | None = None
    status: str = ""
    visibility: str = ""

    def __str__(self) -> str:
        acts = (
            [REWRITES[self.rewrite.action].format_map(msgspec.structs.asdict(self.rewrite))]
            if self.rewrite
            else []
        )
        if self.status:
            acts.append(f"Set the status to “{editing.STATUSES[self.status]}”")
        if self.visibility:
            acts.append(f"Set the visibility to “{editing.VISIBILITIES[self.visibility]}”")
        limits = [f"marked “{FILTERS[self.filter][0]}”"] if self.filter else []
        if self.letter:
            limits.append(f"under “{self.letter}”")
        if where := self.condition:
            limits.append(f"where {where.spot} {TESTS[where.test].format(where.text)}")
        return f"{'; '.join(acts)}, in {'entries ' + ', '.join(limits) if limits else 'all entries'}."


class Editor:
    """Carries out an order on entries in memory, as far as its person may see them."""

    def __init__(self, order: Order, *, by: Person) -> None:
        by.require(Permission.CURATE)
        if order.filter not in ("", *FILTERS):
            raise Refusal(f"The filter is one of {', '.join(FILTERS)}.")
        if order.status not in ("", *editing.STATUSES) or order.visibility not in ("", *editing.VISIBILITIES):
            raise Refusal("Choose one of the statuses or visibilities offered.")
        if not (order.rewrite or order.status or order.visibility):
            raise Refusal("Choose what to change.")
        self.order, self.gate = order, Gate(by, Purpose.SHOW)
        self.rewriter = (
            Rewriter(order.rewrite, order.condition, self.gate.sources, sources.editorial().pk)
            if order.rewrite
            else None
        )

    def entries(self) -> QuerySet[Entry]:
        """Those that could change. The condition is tried on each by `edit`."""
        entries = self.gate.filter(Entry.objects.all())
        if self.order.filter:
            entries = entries.filter(FILTERS[self.order.filter][1])
        return entries.filter(initial=self.order.letter) if self.order.letter else entries

    def edit(self, entry: Entry) -> bool:
        """Whether it changed. After `Unfit`, do not store it."""
        order, was = self.order, (entry.status, entry.visibility)
        if order.condition and not order.condition.parts(entry.whole, self.gate.sources):
            return False
        if order.visibility and entry.visibility == Visibility.NAMED:
            raise Unfit("An entry for named people is opened to others only in the editor.")
        entry.status, entry.visibility = order.status or entry.status, order.visibility or entry.visibility
        rewritten = self.rewriter is not None and self.rewriter.apply(entry.whole)
        return rewritten or was != (entry.status, entry.visibility)


def load(document: object) -> Order:
    return msgspec.convert(document, Order)


def counted(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"
