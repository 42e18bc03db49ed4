"""An entry's versions, each with what it changed."""

from typing import NamedTuple

from lexicon.dictionary.editing import STATUSES
from lexicon.dictionary.models import Entry
from lexicon.documents import parts, provenance
from lexicon.documents.differences import Difference, between
from lexicon.documents.parts import Part
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Record, Revision, Visibility


class Version(NamedTuple):
    number: int
    change: Change
    differences: list[Difference]
    restorable: bool


def versions(entry: Entry, gate: Gate) -> list[Version]:
    """The latest first. The past obeys today's consent."""
    past = Revision.objects.filter(record=entry.uuid).select_related("change__by").order_by("version")
    now = {"document": entry.document, "status": entry.status, "visibility": entry.visibility}
    states = [*((row.version, row.change, row.document) for row in past), (entry.version, entry.change, now)]
    found, earlier, standing = [], Part("entry"), dict[str, str]()
    for number, change, state in states:
        document = provenance.redact(parts.load(state["document"]), gate.sources)
        words = {
            "Status": STATUSES.get(state["status"], "Deleted"),
            "Who sees it": Visibility(state["visibility"]).label,
        }
        moved = [
            Difference(name, "", was, words[name]) for name, was in standing.items() if was != words[name]
        ]
        restorable = number != entry.version and state["status"] != Record.Status.DELETED
        found.append(Version(number, change, between(earlier, document) + moved, restorable))
        earlier, standing = document, words
    return found[::-1]
