"""Cleaning an entry that a person or a script sent."""

from lexicon.documents.parts import Field, Part
from lexicon.documents.reading import headword, label, number
from lexicon.documents.vocabulary import FIELDS, KINDS, MAX_DEPTH, MAX_FIELDS, MAX_TEXT
from workbench.errors import Refusal
from workbench.writing.text import storable, typed

MAX_NAME = 250


def clean(entry: Part, *, empty_parts: frozenset[str] = frozenset()) -> Part:
    """Only what people type, in NFC. Empty fields go, and so do empty parts but those with these ids."""
    if entry.kind != "entry":
        raise Refusal("The outermost part must be of the kind “entry”.")
    cleaned = _part(entry, 0, empty_parts)
    if sum(1 + len(part.fields) for part in cleaned.walk()) > MAX_FIELDS:
        raise Refusal(f"An entry has at most {MAX_FIELDS:,} fields: split this one.")
    if not headword(cleaned).text:
        raise Refusal("An entry needs a lexeme form or a citation form.")
    return cleaned


def _part(part: Part, depth: int, empty_parts: frozenset[str]) -> Part:
    if depth > MAX_DEPTH:
        raise Refusal(f"Parts nest at most {MAX_DEPTH} deep.")
    if part.kind not in KINDS or (depth and part.kind == "entry"):
        raise Refusal(f"“{part.kind[:40]}” is no kind of part here: use one of {', '.join(list(KINDS)[1:])}.")
    inner = [_part(each, depth + 1, empty_parts) for each in part.parts]
    return Part(
        part.kind,
        typed(part.id)[:500],
        fields=[field for field in map(clean_field, part.fields) if field.text],
        parts=[each for each in inner if each.fields or each.parts or each.id in empty_parts],
    )


def clean_field(field: Field) -> Field:
    if field.name not in FIELDS:
        raise Refusal(f"“{field.name[:40]}” is no field's name: use one of {', '.join(FIELDS)}.")
    clean = Field(
        field.name, storable(field.text), typed(field.lang), typed(field.type), file=typed(field.file)
    )
    limit = MAX_NAME if field.name in ("lexeme", "citation") else MAX_TEXT
    if len(clean.text) > limit or max(len(clean.lang), len(clean.type)) > MAX_NAME:
        raise Refusal(f"“{label(clean)[:60]}” is longer than {limit:,} characters: shorten it.")
    if not clean.text:
        return clean
    if field.name == "homograph" and clean.text != "0" and not number(clean.text):
        raise Refusal("A homograph number is a whole number, such as 2.")
    if field.name == "other" and not clean.type:
        raise Refusal(f"The field that holds “{clean.text[:40]}” needs a name.")
    return clean
