"""What joins the entries of a file: keys, relations, and subentries that left as entries of their own."""

from collections import Counter

from lexicon.documents.parts import Part
from lexicon.formats.entries import Incoming
from lexicon.formats.lift import mapping
from lexicon.formats.lift.entry_reader import Broken, check


def headword(entry: Part) -> str:
    return entry.text("citation") or entry.text("lexeme")


def guid(entry: Part) -> str:
    return mapping.kept(entry)[1].get("guid", "")


def make_keys_unique(entries: list[Incoming]) -> list[str]:
    """Number each repeat of a key. Returns the keys that were repeated."""
    taken = {incoming.key for incoming in entries}
    seen: Counter[str] = Counter()
    for incoming in entries:
        if key := incoming.key:
            seen[key] += 1
            while seen[key] > 1 and incoming.key in taken:
                incoming.key += f"#{seen[key]}"
            taken.add(incoming.key)
    return [key for key, count in seen.items() if count > 1]


def name_targets(entries: list[Incoming], parts: list[Part]) -> list[str]:
    """Give each relation its target's headword. Returns the refs that name no entry or sense."""
    targets: dict[str, str] = {}
    for incoming in reversed(entries):
        word = headword(incoming.entry)
        targets[guid(incoming.entry)] = word
        targets.update((part.id, word) for part in incoming.entry.walk())
    unresolved = []
    for part in parts:
        for field in part.fields:
            if field.ref in targets and field.ref:
                field.text = targets[field.ref] or field.text
            elif field.ref:
                unresolved.append(field.ref)
    return unresolved


def fold_subentries(entries: list[Incoming], parents: dict[str, str]) -> list[Incoming]:
    """Put each entry whose key is in `parents` back under its parent, unless that would pass a limit."""
    by_key = {incoming.key: incoming for incoming in entries}
    roots = dict(by_key)
    members = {key: [key] for key in by_key} if parents else {}
    for key, parent_key in parents.items():
        child, parent = by_key[key], by_key.get(parent_key)
        if parent is None or (root := roots[parent_key]) is child:
            continue
        parent.entry.parts.append(child.entry)
        try:
            check(root.entry)
        except Broken:
            parent.entry.parts.pop()
            continue
        link = ("relation", mapping.COMPONENT, parent.entry.id)
        child.entry.kind = "subentry"
        child.entry.fields = [
            field for field in child.entry.fields if (field.name, field.type, field.ref) != link
        ]
        root.records += child.records
        roots.update(dict.fromkeys(members[key], root))
        members[root.key] += members[key]
    return [
        incoming for incoming in entries if incoming.key not in parents or roots[incoming.key] is incoming
    ]
