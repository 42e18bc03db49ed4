"""Telling which part of one version is which part of another, where a file gives them no ids."""

from uuid import uuid4

from lexicon.documents.parts import Key, Part
from workbench.writing.text import storable

TELLING = frozenset({"lexeme", "citation", "form", "gloss", "definition", "translation", "audio"})


def values(part: Part) -> set[tuple[Key, str]]:
    return {(field.key, field.text) for inner in part.walk() for field in inner.fields}


def likeness(one: set[tuple[Key, str]], other: set[tuple[Key, str]]) -> float:
    """From 0 to 1. Sharing only a part of speech or the like is no likeness."""
    shared = one & other
    return len(shared) / len(one | other) if any(key[0] in TELLING for key, _ in shared) else 0


def adopt_ids(new: Part, old: Part, *, by_position: bool = True) -> None:
    """Give each part of `new` that has no id the id of its counterpart in `old`.

    That is the part most like it or, `by_position`, the next of its kind that nothing else is like.
    """
    new.id = new.id or old.id
    by_id = {part.id: part for part in old.parts}
    pairs = [(part, by_id.pop(part.id)) for part in new.parts if part.id and part.id in by_id]
    nameless, free = [part for part in new.parts if not part.id], list(by_id.values())
    if nameless and free:
        theirs, ours = [values(part) for part in nameless], [values(part) for part in free]
        ranked = sorted(
            (-likeness(theirs[i], ours[j]), theirs[i] != ours[j], i, j)
            for i, part in enumerate(nameless)
            for j, other in enumerate(free)
            if part.kind == other.kind
        )
        taken = set()
        for score, differs, i, j in ranked:
            if not nameless[i].id and j not in taken and (score or not differs or by_position):
                nameless[i].id = free[j].id
                taken.add(j)
                pairs.append((nameless[i], free[j]))
    for part, counterpart in pairs:
        adopt_ids(part, counterpart, by_position=by_position)


def complete_ids(entry: Part) -> None:
    """Leave every part with an id of its own."""
    seen = set()
    for part in entry.walk():
        if not part.id or part.id in seen:
            part.id = str(uuid4())
        seen.add(part.id)


def carry_over(edited: Part, before: Part) -> None:
    """Give an edited entry, which holds only what people type, all that its parts and fields had besides."""
    earlier = {part.id: part for part in before.walk()}
    for part in edited.walk():
        if (old := earlier.get(part.id)) is None:
            continue
        part.kept, part.details, part.sources = old.kept, old.details, old.sources
        free, changed = [field for field in old.fields if field.text], []
        for field in part.fields:
            same = next((f for f in free if (f.key, storable(f.text)) == (field.key, field.text)), None)
            if same is None:
                changed.append(field)
                continue
            free.remove(same)
            field.ref, field.file, field.sources = same.ref, field.file or same.file, same.sources
            field.text, field.kept, field.details = same.text, same.kept, same.details
        for field in changed:
            if replaced := next((f for f in free if f.key == field.key), None):
                free.remove(replaced)
                field.kept, field.details = replaced.kept, replaced.details
        part.fields += [field for field in old.fields if not field.text]  # A file's, which no form shows.
