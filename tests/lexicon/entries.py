"""Short ways to make, change and read entries."""

from lexicon.dictionary import editing
from lexicon.dictionary.models import Entry
from lexicon.documents import parts
from lexicon.documents.parts import Field, Part

WAV = b"RIFF$\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\x08\0data\0\0\0\0"


def document(headword, *glosses):
    senses = [Part("sense", fields=[Field("gloss", gloss, "en")]) for gloss in glosses]
    return Part("entry", fields=[Field("lexeme", headword, "sw")], parts=senses)


def entry(headword):
    return Entry.objects.exclude(status="deleted").get(headword=headword)


def headwords():
    return sorted(Entry.objects.exclude(status="deleted").values_list("headword", flat=True))


def texts(headword, name="gloss"):
    return [field.text for part in entry(headword).whole.walk() for field in part.named(name)]


def retyped(whole, old, new):
    edited = parts.copy(whole)
    [field] = [field for part in edited.walk() for field in part.fields if field.text == old]
    field.text = new
    return edited


def retype(person, headword, old, new):
    stored = entry(headword)
    return editing.save(stored, retyped(stored.whole, old, new), version=stored.version, by=person)
