"""A line's earlier versions. Its source only ever gains people, so the gate's word on it covers them."""

from typing import NamedTuple

from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase
from lexicon.texts.models import Line
from workbench.errors import Refusal
from workbench.projects.models import Change, Record, Revision


class Version(NamedTuple):
    number: int
    change: Change
    phrase: Phrase
    earlier: Phrase | None
    restorable: bool


def at(line: Line, version: int) -> Phrase:
    if version == line.version:
        return line.phrase
    if (past := Revision.objects.filter(record=line.uuid, version=version).first()) is None:
        raise Refusal(f"The sentence has no version {version}: open its text again.")
    return interlinear.load(past.document["data"])


def versions(line: Line, numbers: list[int]) -> list[Version]:
    wanted = Revision.objects.filter(record=line.uuid, version__in=[*numbers, min(numbers) - 1])
    states = {
        row.version: (row.change, interlinear.load(row.document["data"]), row.document["status"])
        for row in wanted.select_related("change__by")
    }
    states[line.version] = line.change, line.phrase, line.status
    found = []
    for number in (number for number in numbers if number in states):
        change, phrase, status = states[number]
        earlier = states[number - 1][1] if number - 1 in states else None
        restorable = number != line.version and status != Record.Status.DELETED
        found.append(Version(number, change, phrase, earlier, restorable))
    return found
