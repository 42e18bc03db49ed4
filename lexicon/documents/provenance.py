"""Who gave each part and field, and an entry as it stands without some of them."""

from collections.abc import Iterator, Set

from msgspec.structs import replace

from lexicon.documents.merging import merge, settle
from lexicon.documents.parts import Field, Part


def credit(entry: Part, source: int) -> None:
    """Name the source of whatever has none yet."""
    for part in entry.walk():
        part.sources = part.sources or [source]
        for field in part.fields:
            field.sources = field.sources or [source]


def sources(entry: Part) -> set[int]:
    found = set()
    for part in entry.walk():
        found.update(part.sources)
        for field in part.fields:
            found.update(field.sources)
            if field.replaced:
                found.update(source for earlier in versions(field) for source in earlier.sources)
    return found


def versions(field: Field | None) -> Iterator[Field]:
    """A field, then each value that it replaced."""
    while field:
        yield field
        field = field.replaced


def redact(part: Part, allowed: Set[int]) -> Part:
    """Only what an allowed source gave, and the parts that hold it."""
    latest = (
        next((f for f in versions(field) if not allowed.isdisjoint(f.sources)), None) for field in part.fields
    )
    fields = [field for field in latest if field]
    inner = (redact(each, allowed) for each in part.parts)
    parts = [each for each in inner if each.fields or each.parts or not allowed.isdisjoint(each.sources)]
    if allowed.isdisjoint(part.sources):
        return replace(part, fields=fields, parts=parts, kept=None, details=[])
    return replace(part, fields=fields, parts=parts)


def graft(whole: Part, shown: Part, edited: Part) -> Part:
    """The edited entry, with what its editor was not shown put back."""
    merged, conflicts = merge(shown, whole, edited)
    seen = {part.id: part for part in shown.walk()}
    for conflict in conflicts:
        if conflict.drop_part:
            _leave_unseen(next(part for part in merged.walk() if part.id == conflict.drop_part), seen)
        else:
            conflict.drop = [field for field in conflict.drop if field in seen[conflict.part].fields]
            settle(merged, conflict)
    return merged


def _leave_unseen(part: Part, seen: dict[str, Part]) -> None:
    """Empty a deleted part of all that its editor saw. What is left belongs to those who gave it."""
    if (shown := seen.get(part.id)) is None:
        return
    for inner in part.parts:
        _leave_unseen(inner, seen)
    part.fields = [field for field in part.fields if field not in shown.fields]
    part.parts = [inner for inner in part.parts if inner.sources]
    if (part.kept, part.details) == (shown.kept, shown.details):
        part.kept, part.details, part.sources = None, [], []
        part.sources = sorted(sources(part))
