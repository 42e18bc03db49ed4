"""Merging one returning record with its entry."""

from collections.abc import Sequence

from lexicon.documents.aligning import adopt_ids, complete_ids, values
from lexicon.documents.merging import Conflict, merge
from lexicon.documents.parts import Part
from lexicon.documents.vocabulary import MEDIA


def reconcile(
    bases: Sequence[Part], ours: Part, theirs: Part, waiting: Sequence[Conflict]
) -> tuple[Part, list[Conflict]]:
    """The merged entry, and all that now waits for a decision. `theirs` is given the entry's part ids.

    Several people can hold copies of one file, so the record is merged with the base that it is nearest.
    If that is not the latest, whether it means to take back the later changes is for a person to say.
    """
    mine, latest = values(theirs), bases[-1]
    nearest = min(reversed(bases), key=lambda base: len(values(base) ^ mine))
    for known in (nearest, latest, ours):
        adopt_ids(theirs, known, by_position=False)
    adopt_ids(theirs, nearest)
    complete_ids(theirs)
    _keep_files(theirs, nearest)
    merged, conflicts = merge(nearest, ours, theirs, ask_to_delete=True)
    if nearest is not latest:
        conflicts += merge(latest, merged, theirs, ask_to_delete=True, ask_to_change=True)[1]
    # One person's copy says nothing of a clash that another's brought.
    renewed = (
        _renewed(one, merged, theirs) if nearest is latest or one.kind == "deletion" else one
        for one in waiting
    )
    waiting = [one for one in renewed if one]
    return merged, list({_subject(conflict): conflict for conflict in (*conflicts, *waiting)}.values())


def _subject(conflict: Conflict) -> tuple[object, ...]:
    key = next((field.key for field in (*conflict.drop, *conflict.add)), None)
    texts = tuple(field.text for field in conflict.add or conflict.drop)
    return conflict.part, key, texts, conflict.drop_part, conflict.add_part and conflict.add_part.id


def _renewed(conflict: Conflict, ours: Part, theirs: Part) -> Conflict | None:
    """An undecided conflict as the file now has it, if it still does."""
    new = {part.id: part for part in theirs.walk()} | {ours.id: theirs}
    if conflict.drop_part:
        return None if conflict.drop_part in new else conflict
    if conflict.add_part:
        part = new.get(conflict.add_part.id)
        return Conflict("clash", conflict.part, add_part=part) if part else None
    mine = next((part for part in ours.walk() if part.id == conflict.part), None)
    if mine is None or conflict.part not in new:
        return None
    key = (conflict.drop or conflict.add)[0].key
    here, there = ({f.text: f for f in part.fields if f.key == key} for part in (mine, new[conflict.part]))
    drop = [field for field in conflict.drop if field.text in here and field.text not in there]
    add = [field for text, field in there.items() if text not in here and conflict.kind == "clash"]
    return Conflict(conflict.kind, conflict.part, drop, add) if drop or add else None


def _keep_files(theirs: Part, base: Part) -> None:
    """A file that comes without its recordings has not deleted them."""
    files = {field.text: field.file for part in base.walk() for field in part.named(*MEDIA)}
    for field in (each for part in theirs.walk() for each in part.named(*MEDIA)):
        field.file = field.file or files.get(field.text, "")


def moved_into(survivor: Part, theirs: Part, *bases: Part) -> None:
    """Give versions of an entry that was merged away the ids that their parts have in the one that stayed."""
    present = {part.id for part in survivor.walk()}
    for document in (theirs, *bases):
        for part in document.walk():
            part.id = part.id if part.id in present else ""
    for base in bases:
        adopt_ids(base, survivor, by_position=False)
        complete_ids(base)
