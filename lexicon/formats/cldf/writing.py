"""Write a CLDF Dictionary or Wordlist, as a zip."""

from collections.abc import Iterable
from typing import IO

from lexicon.formats import flat
from lexicon.formats.cldf import terms
from lexicon.formats.cldf.drafts import SEPARATOR, UNKNOWN, Column, Draft
from lexicon.formats.cldf.package import ID, Package
from lexicon.formats.cldf.terms import EXAMPLE, MAIN_ENTRY, SENSE, SUBENTRY
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.flat import Cells
from lexicon.formats.slots import REF, STAMP, Slot

_HEADWORD = (Slot("entry", "lexeme"), Slot("entry", "citation"))
_MEANING = (Slot("sense", "gloss"), Slot("sense", "definition"))
_LANGUAGE = Column("Language_ID", "languageReference", required=True, target=terms.LANGUAGES)
_MEDIA = Column("Media_IDs", "mediaReference", target=terms.MEDIA, listed=True)

_ENTRIES = (
    ID,
    _LANGUAGE,
    Column("Headword", "headword", required=True, takes=_HEADWORD),
    Column("Part_Of_Speech", "partOfSpeech"),
    Column("Entry_IDs", target=terms.ENTRIES, listed=True),
    _MEDIA,
    Column(MAIN_ENTRY, target=terms.ENTRIES),
    Column(SUBENTRY),
    Column(STAMP),
)
_SENSES = (
    ID,
    Column("Description", "description", required=True, takes=_MEANING),
    Column("Entry_ID", "entryReference", required=True, target=terms.ENTRIES),
    Column(SENSE),
    Column("Example_IDs", "exampleReference", target=terms.EXAMPLES, listed=True),
    _MEDIA,
)
_EXAMPLES = (
    ID,
    _LANGUAGE,
    Column("Primary_Text", "primaryText", required=True, takes=(Slot("sense", "form", path=EXAMPLE),)),
    Column("Translated_Text", "translatedText", takes=(Slot("sense", "translation", path=EXAMPLE),)),
    Column("Meta_Language_ID", "metaLanguageReference", target=terms.LANGUAGES),
    _MEDIA,
)
_FORMS = (
    ID,
    _LANGUAGE,
    Column("Parameter_ID", "parameterReference", required=True, target=terms.PARAMETERS),
    Column("Form", "form", required=True, takes=_HEADWORD),
    _MEDIA,
    Column(MAIN_ENTRY, target=terms.FORMS),
    Column(SUBENTRY),
    Column(SENSE),
    Column(STAMP),
)


def write_dictionary(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    package = Package("Dictionary", publication)
    language = package.language(publication.own[0])
    heads, senses = Draft(terms.ENTRIES, [*_ENTRIES]), Draft(terms.SENSES, [*_SENSES])
    examples = _Examples(package, language)
    owners: dict[str, str] = {}
    refs: list[list[str]] = []
    for outgoing in map(package.with_media, entries):
        groups: dict[str, list[flat.Line]] = {}
        for line in flat.lines(outgoing):
            groups.setdefault(line.subentry, []).append(line)
        main = ""
        for subentry, lines in groups.items():
            head = lines[0].head
            classes = _values([line.sense for line in lines], "pos")
            key = heads.add(
                outgoing.uuid,
                head,
                Language_ID=language,
                Part_Of_Speech="; ".join(classes),
                Media_IDs=package.media_ids(head),
                **{MAIN_ENTRY: main, SUBENTRY: subentry, STAMP: outgoing.stamp},
            )
            main = main or key
            everything = [head, *(line.sense for line in lines)]
            owners |= dict.fromkeys([key, *_values(everything, "id")], key)
            refs.append(_values(everything, REF))
            for line in (line for line in lines if line.number):
                own = {slot: values for slot, values in line.sense.items() if not _in_example(slot)}
                senses.add(
                    f"{key}-s{line.number}",
                    own,
                    Entry_ID=key,
                    Example_IDs=examples.add(line.sense),
                    Media_IDs=package.media_ids(own),
                    **{SENSE: line.number},
                )
    for (values, _), related in zip(heads.rows, refs, strict=True):
        values["Entry_IDs"] = SEPARATOR.join(dict.fromkeys(owners[ref] for ref in related if ref in owners))
    heads.settle(package.tags)
    senses.settle(publication.glossed_in + publication.own)
    package.write([heads, senses, examples.settled()], out)


def write_wordlist(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    package = Package("Wordlist", publication)
    language = package.language(publication.own[0])
    forms = Draft(terms.FORMS, [*_FORMS])
    parameters = Draft(terms.PARAMETERS, [ID, Column("Name", "name", required=True)])
    concepts: dict[str, str] = {}
    for outgoing in map(package.with_media, entries):
        main = ""
        for line in flat.lines(outgoing):
            if (meaning := _meaning(line.sense, publication.glossed_in)) not in concepts:
                concepts[meaning] = parameters.add(f"p{len(concepts) + 1}", Name=meaning)
            cells = line.head | line.sense
            key = forms.add(
                outgoing.uuid,
                cells,
                Language_ID=language,
                Parameter_ID=concepts[meaning],
                Media_IDs=package.media_ids(cells),
                **{MAIN_ENTRY: main, SUBENTRY: line.subentry, SENSE: line.number, STAMP: outgoing.stamp},
            )
            main = main or key
    forms.settle(package.tags)
    package.write([forms, parameters], out)


class _Examples:
    """An example that several senses give in the same words has one row."""

    def __init__(self, package: Package, language: str) -> None:
        self.package, self.language = package, language
        self.draft = Draft(terms.EXAMPLES, [*_EXAMPLES])
        self.rows: dict[str, list[str]] = {}

    def add(self, sense: Cells) -> str:
        """The IDs of a sense's examples."""
        examples: dict[int, Cells] = {}
        for slot in filter(_in_example, sense):
            examples.setdefault(slot.path[0][1], {})[slot._replace(path=EXAMPLE + slot.path[1:])] = sense[
                slot
            ]
        keys: list[str] = []
        for cells in examples.values():
            alike = self.rows.setdefault(repr(cells), [])
            if not (key := next((key for key in alike if key not in keys), "")):
                media = self.package.media_ids(cells)
                key = self.draft.add(
                    f"x{len(self.draft.rows) + 1}", cells, Language_ID=self.language, Media_IDs=media
                )
                alike.append(key)
            keys.append(key)
        return SEPARATOR.join(keys)

    def settled(self) -> Draft:
        draft = self.draft
        draft.take(self.package.tags)
        if tag := draft.bound["Translated_Text"].lang:
            for values, _ in draft.rows:
                if "Translated_Text" in values:
                    values["Meta_Language_ID"] = self.package.language(tag)
        draft.settle(self.package.tags)
        return draft


def _in_example(slot: Slot) -> bool:
    return bool(slot.path) and slot.path[0][0] == "example"


def _values(several: list[Cells], name: str) -> list[str]:
    found = (
        text for cells in several for slot, texts in cells.items() if slot.name == name for text in texts
    )
    return list(dict.fromkeys(filter(None, found)))


def _meaning(sense: Cells, tags: tuple[str, ...]) -> str:
    """A gloss in the first language that has one, or failing that a definition."""
    preferred = (slot._replace(lang=tag) for tag in tags for slot in _MEANING)
    others = (slot for slot in sense if slot._replace(lang="") in _MEANING)
    return next(("; ".join(sense[slot]) for slot in (*preferred, *others) if slot in sense), UNKNOWN)
