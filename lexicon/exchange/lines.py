"""Storing a file's interlinear texts. One that the project has is merged with it, a sentence at a time."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from django.db.models import Q

from lexicon.corpus.models import Document
from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase, Story
from lexicon.documents.line_merging import merge
from lexicon.exchange import line_matching
from lexicon.exchange.choices import Choices
from lexicon.exchange.models import Import
from lexicon.formats.interlinear import files
from lexicon.texts import store, stories
from lexicon.texts.models import Line
from workbench.errors import Refusal
from workbench.projects import held_out, languages, revisions
from workbench.projects.gate import Gate
from workbench.projects.models import (
    AuditEntry,
    Channel,
    HeldOutSet,
    Person,
    Purpose,
    Record,
    Revision,
    Split,
)
from workbench.writing.text import fingerprints

LACKING: dict[str, object] = {}


@dataclass
class Texts:
    imported: Import
    format: str
    choices: Choices
    by: Person
    outcomes: Counter[str] = field(default_factory=Counter)
    stored: list[int] = field(default_factory=list)

    def store(self, told: Sequence[Story], progress: Callable[[str, float], None]) -> Counter[str]:
        store.hold()
        self.gate = Gate(self.by, Purpose.SHOW)
        for number, story in enumerate(told):
            progress("Storing", number / len(told))
            self._story(story, several=len(told) > 1)
        return self.outcomes

    @property
    def notes(self) -> list[str]:
        sentences = {
            "clashes": "Sentences changed both here and in the file, for you to decide in their text",
            "lacking": "Sentences that the file no longer has, kept for you to decide in their text",
            "erased": "Sentences left out because they have been erased since the file was exported",
        }
        return [
            f"{what}: {self.outcomes[kind]:,}." for kind, what in sentences.items() if self.outcomes[kind]
        ]

    def _story(self, story: Story, *, several: bool) -> None:
        system = languages.writing_system(story.language, by=self.by)
        glossed_in = languages.writing_system(story.gloss_language, by=self.by)
        if not system.own or glossed_in.own:
            raise Refusal(
                f"An interlinear text is in the project's language ({self.by.project.language}) and glossed "
                f"in another, not in {system.tag} and glossed in {glossed_in.tag}: check the languages given."
            )
        name = PurePath(self.imported.name).stem
        key = story.id or (story.title if several else name)
        alike = Q(writing_system=system, gloss_language=glossed_in, source__machine=self.choices.machine)
        among = self.gate.filter(Document.objects.filter(alike)).exclude(pk__in=self.stored)
        if document := None if self.choices.separate else line_matching.document(story, key, among):
            self._update(document, story)
        else:
            document = Document(
                title=story.title or name,
                key=key,
                format=self.format,
                writing_system=system,
                gloss_language=glossed_in,
                dialect=languages.dialect(self.choices.dialect) if self.choices.dialect else None,
                header=stories.header(story),
                source_id=self.imported.source_id,
                visibility=self.choices.visibility,
            )
            revisions.add([document], self.imported.change)
            lines = [store.new(document, phrase, place) for place, phrase in enumerate(story.phrases)]
            store.save(lines, self.imported.change, from_file=True)
            self.outcomes.update(added=len(lines), noted=1)
        self.stored.append(document.pk)
        if self.choices.split != Split.TRAIN:
            texts = (fingerprints(phrase.text) for phrase in story.phrases if phrase.text)
            held = held_out.hold(
                texts, task=HeldOutSet.GLOSS, writing_system=system, split=self.choices.split
            )
            self.outcomes["noted"] += len(held)

    def _update(self, document: Document, story: Story) -> None:
        lines = list(document.lines.select_related("source").order_by("position"))
        paired = line_matching.pairs(story.phrases, lines)
        open_to = set(self.gate.filter(document.lines.all()).values_list("pk", flat=True))
        differing = {
            place: line
            for place, line in paired.items()
            if line.pk in open_to and interlinear.dump(story.phrases[place]) != (line.base or line.data)
        }
        bases = self._bases(list(differing.values()))
        views = [
            self._as_read(document, [(line, version(line)) for line in differing.values()])
            for version in (lambda line: bases[line.pk], lambda line: line.phrase)
        ]
        changed = []
        for index, (place, line) in enumerate(differing.items()):
            seen = [view[index] for view in views if view]
            if self._merge(line, bases[line.pk], story.phrases[place], seen):
                changed.append(line)
        self.outcomes["unchanged"] += len(paired) - len(differing)

        for place, phrase in enumerate(story.phrases):
            if place not in paired and stories.is_own_id(phrase.id):
                self.outcomes.update(erased=1, unchanged=1)
            elif place not in paired:
                paired[place] = store.new(document, phrase, place, source_id=self.imported.source_id)
                changed.append(paired[place])
                self.outcomes["added"] += 1
        in_file = {line.pk for line in paired.values()}
        for line in lines:
            lacks = line.pk in open_to and line.pk not in in_file and line.source.channel == Channel.IMPORT
            if lacks and LACKING not in (line.rival, line.base) and self.format == document.format:
                line.rival = LACKING
                changed.append(line)
                self.outcomes.update(lacking=1, noted=1)
        store.save(changed, self.imported.change, from_file=True)
        store.arrange(_in_order(lines, [paired[place] for place in sorted(paired)]))
        if self.format == document.format and document.header != (header := stories.header(story)):
            document.header = header
            revisions.revise([document], self.imported.change)
            self.outcomes["noted"] += 1

    def _merge(self, line: Line, base: Phrase, theirs: Phrase, seen: list[Phrase]) -> bool:
        """Whether the line must be stored."""
        merged, clashed = merge(base, line.phrase, theirs, seen)
        given, updated = interlinear.dump(theirs), merged != line.phrase
        self.outcomes["updated" if updated else "unchanged"] += 1
        if clashed:
            news = line.rival != given
            self.outcomes.update(clashes=1, noted=news)
            line.base, line.rival = line.base or line.data, given
        elif updated:
            # A copy in another format says nothing of what the text's own file holds.
            line.base = given if self.format == line.document.format else line.base or line.data
            line.rival = None
        if line.source.channel != Channel.IMPORT:
            line.base = None
        line.phrase = merged
        return updated or (clashed and news)

    def _bases(self, lines: list[Line]) -> dict[int, Phrase]:
        """What each line's file last said or, for one written here, what it was when last exported."""
        exports = AuditEntry.objects.filter(action="exported", details__kind="interlinear")
        since = {"replaced_by__at__gt": last.at} if (last := exports.order_by("pk").last()) else {}
        written_here = [
            line.uuid for line in lines if line.source.channel != Channel.IMPORT or line.base == LACKING
        ]
        past = Revision.objects.filter(record__in=written_here, **since).order_by("-version")
        exported = dict(past.values_list("record", "document__data"))
        return {
            line.pk: interlinear.load(exported.get(line.uuid) or line.base or line.data) for line in lines
        }

    def _as_read(self, document: Document, phrases: list[tuple[Record, Phrase]]) -> list[Phrase]:
        """These phrases as they would come back in the file's format, if each does."""
        if not phrases:
            return []
        files.write(self.format, [stories.story(document, phrases, self.format)], out := io.BytesIO())
        tags = {"language": document.writing_system.tag, "gloss_languages": (document.gloss_language.tag,)}
        options = replace(self.choices.for_reader(self.by.project), encoding="", **tags)  # type: ignore[arg-type]
        try:
            found = files.module(self.format).read(out.getvalue(), self.imported.name, options, {})
        except Refusal:
            return []
        back = [phrase for story in found.stories for phrase in story.phrases]
        return back if len(back) == len(phrases) else []


def _in_order(before: Sequence[Line], in_file: Sequence[Line]) -> list[Line]:
    """The file's order. A line that it lacks stays behind the one that it followed."""
    places = {line.pk: (place, 0) for place, line in enumerate(in_file)}
    last = (-1, 0)
    for line in before:
        last = places.setdefault(line.pk, (last[0], last[1] + 1))
    return sorted({line.pk: line for line in (*before, *in_file)}.values(), key=lambda line: places[line.pk])
