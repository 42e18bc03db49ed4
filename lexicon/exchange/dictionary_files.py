"""What a dictionary file has besides entries: its mapping, writing systems, recordings and pictures."""

import hashlib
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from lexicon.dictionary import alphabets
from lexicon.documents.vocabulary import MEDIA
from lexicon.exchange.choices import Choices
from lexicon.exchange.models import Import
from lexicon.formats.dictionaries import File
from lexicon.formats.entries import Contents
from lexicon.formats.items import Options
from lexicon.formats.toolbox import mapping
from workbench.errors import Refusal
from workbench.projects import languages
from workbench.projects.models import Person, WritingSystem

MOST_WRITING_SYSTEMS = 30
OWN_SIDE = {"lexeme": True, "citation": True, "gloss": False, "definition": False, "translation": False}


def with_earlier_markers(file: File, choices: Choices, options: Options) -> Choices:
    """A Toolbox file with nearly the markers of an earlier one is read as that one was, by default."""
    earlier = Import.objects.filter(format="toolbox", change__undone_by=None).order_by("-pk")
    if not earlier.exists() or file.format(options) != "toolbox":
        return choices
    markers = {marker.marker for marker in mapping.propose(file.text(options), options)}
    for chosen, rules in earlier.values_list("choices__markers", "header__markers"):
        known = {rule[0] for rule in rules}
        if len(markers & known) >= 0.8 * len(markers | known):
            return replace(choices, markers=chosen | choices.markers)
    return choices


def add_writing_systems(contents: Contents, by: Person) -> None:
    """Add those that the headwords and meanings are in, the commonest first, with their LDML alphabets."""
    fields = (field for record in contents.entries for part in record.entry.walk() for field in part.fields)
    uses = Counter((field.lang, OWN_SIDE[field.name]) for field in fields if field.name in OWN_SIDE)
    present, ldml = (
        set(WritingSystem.objects.all()),
        {tag.lower(): data for tag, data in contents.ldml.items()},
    )
    for (tag, own), _ in uses.most_common(MOST_WRITING_SYSTEMS):
        with suppress(Refusal):  # The text keeps a tag that is not a valid one.
            system = languages.writing_system(tag, own=own or None, by=by)
            if system not in present:
                present.add(system)
                side = "the project's language" if system.own else "a gloss language"
                contents.notes.append(f"It brings a new writing system, {system.tag}, for {side}.")
            if data := ldml.pop(tag.lower(), None):
                alphabets.adopt_ldml(system, data)


def attach_media(contents: Contents, file: File) -> dict[str, Callable[[], bytes]]:
    """Give each recording and picture that came with the file its hash. Returns their readers, by hash."""
    by_name = {PurePosixPath(path).name.lower(): load for path, load in file.beside.items()}
    hashes, found = dict[str, str](), {}
    for record in contents.entries if by_name else ():
        for field in (field for part in record.entry.walk() for field in part.named(*MEDIA)):
            name = PurePosixPath(field.text.replace("\\", "/")).name.lower()
            if field.text not in hashes and (load := contents.media.get(field.text) or by_name.get(name)):
                hashes[field.text] = digest = hashlib.sha256(load()).hexdigest()
                found[digest] = load
            field.file = hashes.get(field.text, "")
    return found
