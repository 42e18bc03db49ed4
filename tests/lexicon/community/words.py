"""Short ways to write entries, and one entry for each way that the gate can hold something back."""

import io
import wave

from lexicon.corpus import media
from lexicon.dictionary import editing
from lexicon.documents.parts import Field, Part, copy
from workbench.projects import consents, sources
from workbench.projects.models import Channel, Purpose


def sense(gloss, *fields, parts=()):
    return Part("sense", fields=[Field("gloss", gloss, "en"), *fields], parts=list(parts))


def word(bench, headword, *parts, fields=(), visibility="public", **options):
    document = Part("entry", fields=[Field("lexeme", headword, "sw"), *fields], parts=list(parts))
    return editing.save(None, document, visibility=visibility, by=bench.owner, **options)


def extend(bench, entry, *parts, **options):
    document = copy(entry.whole)
    document.parts += parts
    return editing.save(entry, document, version=entry.version, by=bench.owner, **options)


def recording(frames):
    with wave.open(content := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(frames))
    stored = media.store(content.getvalue())
    return Part("pronunciation", fields=[Field("audio", "said.wav", file=stored.hash)])


def speaker(bench, *purposes):
    person = bench.person(consent=purposes)
    return person, sources.of(person, Channel.WEB)


def every_case(bench):
    """Entries by headword, each with a letter and a recording of its own, and the gloss HEADWORD + "ness"."""
    (gone, withdrawn), (_, private) = speaker(bench, Purpose.PUBLISH), speaker(bench)
    cases = {
        "open": {},
        "members": {"visibility": "members"},
        "team": {"visibility": "team"},
        "draft": {"status": "draft"},
        "withdrawn": {"source": withdrawn},
        "private": {"source": private},
        "erased": {},
    }
    entries = {
        name: word(bench, name, sense(name + "ness"), recording(100 + number), **options)
        for number, (name, options) in enumerate(cases.items())
    }
    editing.delete(entries["erased"], version=1, by=bench.owner)
    consents.withdraw(gone, by=gone)
    return entries


def file_of(entry):
    return entry.whole.of_kind("pronunciation")[-1].fields[0].file
