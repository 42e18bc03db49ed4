"""Making one entry of two that have no common past, so that nothing either says is lost."""

from collections.abc import Mapping, Set
from uuid import uuid4

from msgspec.structs import replace

from lexicon.documents.parts import Field, Key, Part, copy
from lexicon.documents.reading import label
from lexicon.documents.vocabulary import FIELDS

HEADS = ("lexeme", "citation")
MEANINGS = ("gloss", "definition")
FORMS = (*HEADS, "form", "audio")


def combine(stays: Part, goes: Part, allowed: Set[int]) -> tuple[Part, dict[str, str]]:
    """The entry that stays with all that the other says, and the id that each of the other's parts now has.

    Only what an `allowed` source gave decides which parts are alike. The rest is carried along.
    """
    combined, goes = copy(stays), copy(goes)
    combiner = _Combiner(allowed, {part.id for part in combined.walk()})
    combiner.entry(combined, goes)
    between = {stays.id, goes.id} - {""}
    combined.fields = [field for field in combined.fields if field.ref not in between]
    repoint(combined, combiner.ids)
    return combined, combiner.ids


def repoint(entry: Part, ids: Mapping[str, str], names: Mapping[str, str] | None = None) -> None:
    """Make relations follow parts to their new ids. One that follows is renamed if `names` has its text.

    A relation that has only a name is taken to point at the id "".
    """
    names = names or {}
    for part in entry.walk():
        for field in part.named("relation"):
            if field.ref in ids and (field.ref or field.text in names):
                field.ref, field.text = ids[field.ref], names.get(field.text, field.text)


def _slot(field: Field) -> Key:
    return field.name, field.type, field.lang.lower()


def _clashes(field: Field, others: list[Field]) -> bool:
    texts = {other.text for other in others if _slot(other) == _slot(field)}
    return bool(texts) and field.text not in texts and not FIELDS[field.name].repeats


def _headwords(fields: list[Field]) -> dict[str, str]:
    return {field.lang.lower(): field.text for name in HEADS for field in fields if field.name == name}


def _aside(name: str, field: Field) -> Field:
    return replace(field, name="other", type=f"{name} (merged entry)")


class _Combiner:
    def __init__(self, allowed: Set[int], taken: set[str]) -> None:
        self.allowed, self.taken = allowed, taken
        self.ids: dict[str, str] = {}

    def sees(self, item: Field | Part) -> bool:
        return not self.allowed.isdisjoint(item.sources)

    def seen(self, part: Part) -> list[Field]:
        return [field for field in part.fields if self.sees(field)]

    def discreet(self, *items: Field | Part) -> bool:
        """Whether they can share their sources without bringing hidden notes to light."""
        return all(self.sees(item) or not (item.kept or item.details) for item in items)

    def entry(self, ours: Part, theirs: Part) -> None:
        """Theirs never displaces our headword or our number: its forms become variants."""
        seen, staying = self.seen(ours), []
        mine, other = _headwords(seen), _headwords(theirs.fields)
        same_word = all(other.get(lang, text) == text for lang, text in mine.items())
        variants: dict[str, Part] = {}
        for field in theirs.fields:
            held = [each.text for each in seen if _slot(each) == _slot(field)]
            fits = field.text in held or (same_word and not held)
            if fits or field.name not in (*HEADS, "homograph"):
                staying.append(field)
            elif field.name == "homograph":
                staying.append(_aside(label(field), field))
            else:
                variant = variants.setdefault(field.name, Part("variant", str(uuid4())))
                variant.fields.append(replace(field, name="form"))
                variant.sources = sorted({*variant.sources, *field.sources})
        theirs.fields, theirs.parts = staying, [*variants.values(), *theirs.parts]
        self.join(ours, theirs)

    def join(self, ours: Part, theirs: Part) -> None:
        if theirs.id and theirs.id not in self.taken:
            self.ids[theirs.id] = ours.id
        seen = self.seen(ours)
        for field in theirs.fields:
            if twin := self.twin(field, ours):
                twin.ref, twin.file = twin.ref or field.ref, twin.file or field.file
                _share(twin, field)
            else:
                _insert(ours, _aside(label(field), field) if _clashes(field, seen) else field)
        details = [detail for detail in theirs.details if detail not in ours.details]
        if self.discreet(ours, theirs) and not set(ours.kept or ()) & set(theirs.kept or ()):
            ours.details += details
        else:
            ours.fields += [_aside(name, Field("", text, sources=theirs.sources)) for name, text in details]
        if self.discreet(ours, theirs):
            _share(ours, theirs)
        free = list(ours.parts)
        for part in theirs.parts:
            scores = [self.likeness(candidate, part) for candidate in free]
            if any(scores):
                self.join(free.pop(scores.index(max(scores))), part)
            else:
                self.append(ours, part)

    def twin(self, field: Field, part: Part) -> Field | None:
        """The part's field that says all that this one does."""
        for other in part.fields:
            if (
                (_slot(other), other.text) == (_slot(field), field.text)
                and len({other.file, field.file} - {""}) < 2
                and len({other.ref, field.ref} - {""}) < 2
                and not (other.details and set(field.details) - set(other.details))
                and self.discreet(other, field)
            ):
                return other
        return None

    def likeness(self, ours: Part, theirs: Part) -> int:
        """How many meanings or forms they share. Parts that disagree, as in part of speech, share none."""
        mine, other = self.seen(ours), self.seen(theirs)
        if ours.kind != theirs.kind or any(_clashes(field, mine) for field in other):
            return 0
        telling = MEANINGS if ours.kind == "sense" else FORMS
        said = [
            {(field.lang.lower(), field.text.casefold()) for field in fields if field.name in telling}
            for fields in (mine, other)
        ]
        repeated = bool(other) and not any(said) and all(self.twin(field, ours) for field in other)
        return len(said[0] & said[1]) or repeated

    def append(self, ours: Part, part: Part) -> None:
        for inner in part.walk():
            if inner.id in self.taken:
                inner.id = str(uuid4())
            elif inner.id:
                self.ids[inner.id] = inner.id
        kin = [index for index, other in enumerate(ours.parts) if other.kind == part.kind]
        ours.parts.insert(kin[-1] + 1 if kin else len(ours.parts), part)


def _insert(part: Part, field: Field) -> None:
    kin = [index for index, other in enumerate(part.fields) if other.name == field.name]
    part.fields.insert(kin[-1] + 1 if kin else len(part.fields), field)


def _share(ours: Field | Part, theirs: Field | Part) -> None:
    """Where one format kept something for both, ours stands, unless only theirs has anything to show."""
    ours.sources = sorted({*ours.sources, *theirs.sources})
    first, second = ours.kept or {}, theirs.kept or {}
    if isinstance(ours, Field) and theirs.details and not ours.details:
        ours.details, first, second = theirs.details, second, first
    ours.kept = (second | first) or None
