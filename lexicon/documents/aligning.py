"""Telling which part of one version is which part of another, where a file gives them no ids."""

from collections import defaultdict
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

    That is the part most like it or, `by_position`, one that stands after the same neighbour.
    """
    new.id = new.id or old.id
    taken = {part.id for part in new.parts}
    free = {part.id: part for part in old.parts if part.id not in taken}
    if free and "" in taken:
        _pair_alike([part for part in new.parts if not part.id], free)
        if by_position:
            _pair_in_place(new.parts, old.parts, free)
    by_id = {part.id: part for part in old.parts}
    for part in new.parts:
        if part.id and part.id in by_id:
            adopt_ids(part, by_id[part.id], by_position=by_position)


def _pair_alike(nameless: list[Part], free: dict[str, Part]) -> None:
    """Equal parts first, so that only the changed few are compared with each other."""
    theirs, ours = [values(part) for part in nameless], {id_: values(part) for id_, part in free.items()}
    equal = defaultdict(list)
    for id_ in reversed(free):
        equal[free[id_].kind, frozenset(ours[id_])].append(id_)
    for part, content in zip(nameless, theirs, strict=True):
        if same := equal[part.kind, frozenset(content)]:
            part.id = free.pop(same.pop()).id
    ranked = sorted(
        (-score, index, place, id_)
        for index, part in enumerate(nameless)
        for place, id_ in enumerate(() if part.id else free)
        if part.kind == free[id_].kind and (score := likeness(theirs[index], ours[id_]))
    )
    for _, index, _, id_ in ranked:
        if not nameless[index].id and id_ in free:
            nameless[index].id = free.pop(id_).id


def _pair_in_place(new: list[Part], old: list[Part], free: dict[str, Part]) -> None:
    gaps, after = defaultdict(list), defaultdict[str, str](str)
    for part in old:
        if part.id in free:
            gaps[part.kind, after[part.kind]].append(part.id)
        else:
            after[part.kind] = part.id
    after.clear()
    known = {part.id for part in old}
    for part in new:
        if part.id in known:
            after[part.kind] = part.id
        elif not part.id and (gap := gaps[part.kind, after[part.kind]]):
            part.id = gap.pop(0)


def complete_ids(entry: Part) -> None:
    """Leave every part with an id of its own."""
    seen = set()
    for part in entry.walk():
        if not part.id or part.id in seen:
            part.id = str(uuid4())
        seen.add(part.id)


def carry_over(edited: Part, before: Part, *, revocable: bool = False) -> None:
    """Give an edited entry, which holds only what people type, all that its parts and fields had besides.

    If its author can withdraw, it is `revocable`, and each changed value keeps the one that it replaced.
    """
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
            field.replaced = same.replaced
        for field in changed:
            if replaced := next((f for f in free if f.key == field.key), None):
                free.remove(replaced)
                field.kept, field.details = replaced.kept, replaced.details
                field.replaced = replaced if revocable else None
        part.fields += [field for field in old.fields if not field.text]  # A file's, which no form shows.
