"""Read a LIFT file, with the ranges, writing systems and media that came with it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from types import MappingProxyType

from lexicon.documents.parts import Part
from lexicon.documents.vocabulary import MEDIA
from lexicon.formats.entries import Contents, Incoming
from lexicon.formats.items import Skip
from lexicon.formats.lift import header, links, mapping, media
from lexicon.formats.lift.entry_reader import Broken, read_entry
from lexicon.formats.xml.nodes import Element, Node, nfc, node
from lexicon.formats.xml.parsing import Kind, root_tag, top_elements

Files = Mapping[str, Callable[[], bytes]]

_NOT_LIFT = "not a LIFT file: export the dictionary as LIFT and try again"
_LIFT = Kind("LIFT", "lift", ("entry",), _NOT_LIFT)
_RANGES = Kind("LIFT", "lift-ranges", ("range",), _NOT_LIFT)

_EXAMPLES = 3


def is_lift(data: bytes) -> bool:
    return root_tag(data) == "lift"


def read(data: bytes, name: str, beside: Files = MappingProxyType({})) -> Contents:
    """`beside` holds the other files of the zip or folder, by their paths from the LIFT file's folder."""
    contents = Contents(mapping.FORMAT)
    headers: list[Node] = []
    parents: list[str] = []
    for element in top_elements(data, name, _LIFT):
        if element.tag == "header":
            headers.append(node(element))
        elif incoming := _entry(element, contents):
            contents.entries.append(incoming)
            parents.append(_take(incoming.entry, mapping.SUBENTRY))
    contents.header = _header(header.merged(headers), name, beside)
    contents.ldml = _writing_systems(beside)
    parts = [part for incoming in contents.entries for part in incoming.entry.walk()]
    contents.notes += _check_ids(contents, parts)
    unresolved = links.name_targets(contents.entries, parts)
    contents.notes += _note("Relations that name no entry or sense by its id, kept as written", unresolved)
    named = [field for part in parts for field in part.fields if field.name in MEDIA]
    contents.media = media.find(named, beside)
    missing = dict.fromkeys(field.text for field in named if field.text not in contents.media)
    contents.notes += _note("Recordings and pictures that did not come with the file", list(missing))
    live = {incoming.key for incoming in contents.entries}
    contents.deleted = [key for key in dict.fromkeys(contents.deleted) if key and key not in live]
    pairs = zip(contents.entries, parents, strict=True)
    folding = {incoming.key: parent for incoming, parent in pairs if parent and incoming.key}
    contents.entries = links.fold_subentries(contents.entries, folding)
    return contents


def _entry(element: Element, contents: Contents) -> Incoming | None:
    place = f"line {element.sourceline}"
    key = nfc(element.get("guid") or element.get("id", ""))
    try:
        if element.tag != "entry":
            raise Broken(f"<{element.tag}> is not an entry")
        if element.get("dateDeleted"):
            contents.deleted.append(key)
            raise Broken("the file marks it as deleted")
        entry = read_entry(element)
        stamp = _take(entry, mapping.STAMP)
        if not (entry.fields or entry.parts or entry.details):
            raise Broken("it is empty")
    except Broken as reason:
        contents.skipped.append(Skip(place, str(reason)))
        return None
    return Incoming(place, entry, key, stamp)


def _take(entry: Part, name: str) -> str:
    """Remove a trait that an export left for the reader, and return its value."""
    if value := entry.text(name):
        entry.fields = [field for field in entry.fields if field.name != name]
    return value


def _header(own: Node, name: str, beside: Files) -> Node | None:
    paths = [path for path in beside if path.casefold().endswith(".lift-ranges") and "/" not in path]
    matching = [path for path in paths if PurePosixPath(path).stem == PurePosixPath(name).stem]
    for path in matching or paths:
        own = header.with_ranges(own, map(node, top_elements(beside[path](), path, _RANGES)))
    return own if own[2:] else None


def _writing_systems(beside: Files) -> dict[str, bytes]:
    """Early WeSay keeps them beside the LIFT file."""
    paths = {PurePosixPath(path): load for path, load in beside.items() if path.casefold().endswith(".ldml")}
    return {
        path.stem: load()
        for path, load in paths.items()
        if str(path.parent).casefold() in ("writingsystems", ".")
    }


def _check_ids(contents: Contents, parts: list[Part]) -> Iterator[str]:
    ids = Counter(part.id for part in parts if part.id)
    repeated = [id for id, count in ids.items() if count > 1] + links.make_keys_unique(contents.entries)
    yield from _note(
        "Ids that several entries or senses share, all of which were read", sorted(set(repeated))
    )
    if count := sum(part.kind == "sense" and not part.id for part in parts):
        yield f"Senses without an id, which will be given one: {count:,}."
    nameless = [incoming.place for incoming in contents.entries if not links.headword(incoming.entry)]
    yield from _note("Entries without a headword, read all the same", nameless)


def _note(subject: str, cases: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(cases))
    examples = [case[:80] for case in distinct[:_EXAMPLES]] + ["…"] * (len(distinct) > _EXAMPLES)
    return [f"{subject}: {len(cases):,} ({', '.join(examples)})."] if cases else []
