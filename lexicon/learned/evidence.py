"""Reading the records, through the gate, as what a glosser or a translator learns from."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet
from langcodes import tag_is_valid

from lexicon.corpus.models import Document, Sentence
from lexicon.dictionary.models import Entry, Form
from lexicon.documents import interlinear, reading
from lexicon.documents.interlinear import BOUNDARIES
from lexicon.documents.parts import Field, Part
from lexicon.glossing.evidence import Evidence, Lexeme
from lexicon.learned.models import Analyser
from lexicon.texts.models import Line
from workbench.errors import Refusal
from workbench.projects.gate import Gate
from workbench.projects.models import Project, Record, WritingSystem
from workbench.writing import tags

SIGNED = {
    "prefix": "{}-",
    "suffix": "-{}",
    "infix": "-{}-",
    "proclitic": "{}=",
    "enclitic": "={}",
    "pfx": "{}-",
    "sfx": "-{}",
}


class Pair(NamedTuple):
    """The project's language in one writing system, and a language that it is glossed in."""

    system: WritingSystem
    glossed_in: WritingSystem

    def own(self, fields: list[Field]) -> list[str]:
        return [field.text for field in fields if tags.same_writing(field.lang, self.system.tag)]

    def other(self, fields: list[Field]) -> list[str]:
        return [field.text for field in fields if _same(field.lang, self.glossed_in.tag)]

    @property
    def systems(self) -> list[WritingSystem]:
        """Files spell one writing system's tag in several ways."""
        return [row for row in WritingSystem.objects.all() if tags.same_writing(row.tag, self.system.tag)]

    @property
    def gloss_languages(self) -> list[WritingSystem]:
        return [row for row in WritingSystem.objects.all() if _same(row.tag, self.glossed_in.tag)]


class Example(NamedTuple):
    text: str
    translation: str
    sources: frozenset[int]


@lru_cache(maxsize=1024)
def _same(tag: str, other: str) -> bool:
    return tag.lower() == other.lower() or (tag_is_valid(tag) and tags.same_language(tag, other))


def entries(gate: Gate) -> QuerySet[Entry]:
    return gate.filter(Entry.objects.all()).order_by("pk")


def lines(gate: Gate, pair: Pair) -> QuerySet[Line]:
    """Those with any word that a person has glossed, in the order of their texts."""
    ours = Line.objects.filter(
        document__writing_system__in=pair.systems, document__gloss_language__in=pair.gloss_languages
    )
    return gate.filter(ours.filter(confirmed__gt=0)).order_by("document", "position")


def lexemes(entry: Entry, gate: Gate, pair: Pair) -> Iterator[Lexeme]:
    for word in (part for part in entry.shown(gate).walk() if part.kind in ("entry", "subentry")):
        if not (forms := _forms(word, pair)):
            continue
        for sense in (sense for top in word.of_kind("sense") for sense in reading.senses(top)):
            glosses, definitions = (pair.other(sense.named(name)) for name in ("gloss", "definition"))
            pos = sense.text("pos")
            if glosses or definitions:
                yield Lexeme(
                    entry=str(entry.uuid),
                    sense=sense.id,
                    forms=[_signed(form, kind or pos) for form, kind in forms.items()],
                    gloss="; ".join(glosses),
                    definition="; ".join(definitions),
                    pos=pos,
                    homograph=entry.homograph,
                )


def examples(entry: Entry, gate: Gate, pair: Pair) -> Iterator[Example]:
    """The entry's translated examples."""
    for part in (part for part in entry.shown(gate).walk() if part.kind == "example"):
        texts, translations = pair.own(part.named("form")), pair.other(part.named("translation"))
        if texts and translations:
            sources = gate.sources.intersection(pk for field in part.fields for pk in field.sources)
            yield Example(texts[0], translations[0], sources)


def _forms(word: Part, pair: Pair) -> dict[str, str]:
    """Each form, with its type of morpheme."""
    kind = word.text("morph-type")
    forms = dict.fromkeys(pair.own(word.named("citation") + word.named("lexeme")), kind)
    for variant in word.of_kind("variant"):
        for form in pair.own(variant.named("form")):
            forms.setdefault(form, variant.text("morph-type") or kind)
    return forms


def _signed(form: str, kind: str) -> str:
    """FLEx leaves the sign off an affix, and says by its type where it goes."""
    return SIGNED.get(kind.lower(), "{}").format(form) if form.strip(BOUNDARIES) == form else form


def main_pair(project: Project) -> Pair:
    """The project's first writing system and first gloss language, passing over any that has no records."""
    systems = list(WritingSystem.objects.all())
    if not (others := [row for row in systems if not row.own]):
        raise Refusal("The project has no gloss language: add one on the Writing systems page.")
    own = sorted((row for row in systems if row.own), key=lambda row: row.tag != project.language)
    return Pair(
        _first_used(own, tags.same_writing, "writing_system"), _first_used(others, _same, "gloss_language")
    )


def _first_used(
    candidates: list[WritingSystem], same: Callable[[str, str], bool], side: str
) -> WritingSystem:
    """One with entries or texts comes before one with only sentences."""
    texts, sentences = (model.objects.filter(status=Record.Status.ACCEPTED) for model in (Document, Sentence))
    glossing = [(texts, side), (Form.objects.all(), "writing_system")]
    for tables in (glossing, [(sentences, "writing_system")]) if len(candidates) > 1 else ():
        for candidate in candidates:
            alike = [row for row in candidates if same(row.tag, candidate.tag)]
            if any(rows.filter(**{f"{column}__in": alike}).exists() for rows, column in tables):
                return candidate
    return candidates[0]


def pair_of(project: Project, language: str = "", gloss_language: str = "") -> Pair:
    """The main pair, but for the sides that a user named."""

    def named(tag: str, own: bool) -> WritingSystem:
        systems = list(WritingSystem.objects.filter(own=own))
        wanted = tags.clean(tag)
        alike = sorted((row for row in systems if _same(row.tag, wanted)), key=lambda row: row.tag != wanted)
        if not alike or (own and alike[0].tag != wanted):
            side = "writing system" if own else "gloss language"
            raise Refusal(f"The project has no {side} “{tag}”: it has {', '.join(s.tag for s in systems)}.")
        return alike[0]

    system, glossed_in = main_pair(project)
    return Pair(
        named(language, True) if language else system,
        named(gloss_language, False) if gloss_language else glossed_in,
    )


def analyser(gate: Gate, pair: Pair) -> Analyser | None:
    return gate.filter(Analyser.objects.filter(writing_system__in=pair.systems)).order_by("pk").last()


def exists(gate: Gate, pair: Pair) -> bool:
    return entries(gate).exists() or lines(gate, pair).exists() or analyser(gate, pair) is not None


def gather(gate: Gate, pair: Pair) -> Evidence:
    return gather_with_sources(gate, pair)[0]


def gather_with_sources(gate: Gate, pair: Pair) -> tuple[Evidence, set[int]]:
    found = Evidence(pair.glossed_in.tag, letters=pair.system.alphabet, confusables=pair.system.confusables)
    sources = set[int]()
    for entry in entries(gate).iterator(2000):
        found.lexemes += lexemes(entry, gate, pair)
        sources |= gate.sources.intersection(entry.part_sources)
    for data, source in lines(gate, pair).values_list("data", "source").iterator(2000):
        found.phrases.append(interlinear.load(data))
        sources.add(source)
    if machine := analyser(gate, pair):
        found.analyser = bytes(machine.content)
        sources.add(machine.source_id)
    return found, sources
