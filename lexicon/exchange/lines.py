"""Storing a file's interlinear texts. One that the project has is merged with it, a sentence at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from msgspec.structs import replace

from lexicon.corpus.models import Document
from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase, Story
from lexicon.documents.line_merging import look_alike
from lexicon.exchange import line_matching
from lexicon.exchange.choices import Choices
from lexicon.exchange.line_updating import Copy, Update
from lexicon.exchange.models import Import
from lexicon.texts import store, stories, terms
from lexicon.texts.models import LACKING, Line
from workbench.errors import Refusal
from workbench.projects import held_out, languages, revisions
from workbench.projects.gate import Gate
from workbench.projects.models import HeldOutSet, Person, Purpose, Record, Split
from workbench.writing.text import fingerprints

DELETED = Record.Status.DELETED
UNDONE = Q(status=DELETED, source__imported__change__undone_by__isnull=False)
"""Went when its import was undone, so a file can bring it again."""
NOTES = {
    "clashes": "Sentences changed both here and in the file, for you to decide in their text",
    "lacking": "Sentences that the file no longer has, kept for you to decide in their text",
    "gone": "Sentences changed in the file, but left out because they were deleted or joined here",
    "withheld": "Sentences left out because they have been withheld or erased since the file was exported",
    "deleted": "Texts left out because they were deleted here, until you restore them",
}


@dataclass
class Texts:
    imported: Import
    format: str
    choices: Choices
    by: Person
    outcomes: Counter[str] = field(default_factory=Counter)
    stored: list[int] = field(default_factory=list)
    spoken: dict[str, Line] = field(default_factory=dict)
    """The speakers' lines that the story in hand is an export of, by its ids for them."""

    def store(self, told: Sequence[Story], progress: Callable[[str, float], None]) -> Counter[str]:
        store.hold()
        self.gate = Gate(self.by, Purpose.SHOW, with_deleted=True)
        for number, story in enumerate(told):
            progress("Storing", number / len(told))
            self._story(story, several=len(told) > 1)
        return self.outcomes

    @property
    def notes(self) -> list[str]:
        return [f"{what}: {self.outcomes[kind]:,}." for kind, what in NOTES.items() if self.outcomes[kind]]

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
        among = self.gate.filter(Document.objects.filter(alike)).exclude(UNDONE).exclude(pk__in=self.stored)
        document = None if self.choices.separate else line_matching.document(story, key, among)
        story = self._allowed(story, document)
        if document and document.status == DELETED:
            self.outcomes.update(deleted=1, unchanged=len(story.phrases))
        elif document:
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
            lines = [self._new(document, phrase, place) for place, phrase in enumerate(story.phrases)]
            store.save(lines, self.imported.change)
            self.outcomes.update(added=len(lines), noted=1)
        self.stored.append(document.pk)
        if self.choices.split != Split.TRAIN:
            texts = (fingerprints(phrase.text) for phrase in story.phrases if phrase.text)
            held = held_out.hold(
                texts, task=HeldOutSet.GLOSS, writing_system=system, split=self.choices.split
            )
            self.outcomes["noted"] += len(held)

    def _allowed(self, story: Story, document: Document | None) -> Story:
        """Without what left here in an export and may not come back."""
        uuids = {phrase.id: uuid for phrase in story.phrases if (uuid := stories.named_by(phrase.id))}
        left = Line.objects.filter(uuid__in=uuids.values())
        passing = self.gate.filter(left).only("uuid", "source", "widest")
        people = Exists(Person.objects.filter(sources=OuterRef("source")))
        self.spoken = {stories.own_id(line): line for line in passing.filter(people)}
        # An id that names no line is an erased one's, unless the text came from another project.
        ids = document.lines.values_list(KT("data__id"), flat=True) if document else ()
        named = stories.named_by(story.id)
        made_here = named and Document.objects.filter(uuid=named).exists()
        ours = made_here or (document and not any(stories.named_by(each or "") for each in ids))
        barred = (set(uuids.values()) if ours else _uuids(left)) - _uuids(passing)
        allowed = [phrase for phrase in story.phrases if uuids.get(phrase.id) not in barred]
        self.outcomes.update(dict.fromkeys(("withheld", "unchanged"), len(story.phrases) - len(allowed)))
        return replace(story, phrases=allowed)

    def _new(self, document: Document, phrase: Phrase, place: int) -> Line:
        """A copy of a speaker's line still rests on their consent."""
        columns: dict[str, Any] = {"source_id": self.imported.source_id}
        if line := self.spoken.get(phrase.id.lower()):
            visibility = terms.narrowest(document.visibility, line.widest)
            columns = {"source_id": line.source_id, "visibility": visibility, "widest": line.widest}
        base = LACKING if document.format not in ("", self.format) else None
        return store.new(document, phrase, place, base=base, **columns)

    def _update(self, document: Document, story: Story) -> None:
        lines = list(document.lines.exclude(UNDONE).order_by("position"))
        paired = line_matching.pairs(story.phrases, lines)
        open_to = set(self.gate.filter(document.lines.all()).values_list("pk", flat=True))
        own_format, in_file = self.format == document.format, set(paired.values())
        changed = set()
        for line in lines if own_format else ():
            lacks = line not in in_file and line.base != LACKING
            if line.pk in open_to and line.status != DELETED and lacks != (line.rival == LACKING):
                line.rival = LACKING if lacks else None
                changed.add(line)
                self.outcomes.update(lacking=lacks, noted=1)

        given = {line: story.phrases[place] for place, line in paired.items() if line.pk in open_to}
        updates = Copy(document, self.format, self.choices.for_reader(self.by.project)).updates(given)
        self.outcomes["unchanged"] += len(paired) - len(updates)
        changed.update(update.line for update in updates if self._apply(update, own_format))
        added = {n: self._new(document, each, n) for n, each in enumerate(story.phrases) if n not in paired}
        self.outcomes["added"] += len(added)
        store.save([*changed, *added.values()], self.imported.change)
        store.arrange(_in_order(lines, [line for _, line in sorted((paired | added).items())]))
        if own_format and document.header != (header := stories.header(story)):
            document.header = header
            revisions.revise([document], self.imported.change)
            self.outcomes["noted"] += 1

    def _apply(self, update: Update, own_format: bool) -> bool:
        """Whether the line must be stored."""
        line = update.line
        if line.status == DELETED:
            self.outcomes.update(gone=1, unchanged=1)
            return False
        merged, offered = update.merged, update.offered
        if not own_format and look_alike(merged, line.phrase):
            merged = line.phrase
        updated, earlier = merged != line.phrase, line.rival
        if clashed := not look_alike(offered, merged):
            line.rival = interlinear.dump(offered)
        elif line.rival:
            line.rival = None
        self.outcomes["updated" if updated else "unchanged"] += 1
        self.outcomes.update(clashes=clashed, noted=line.rival != earlier)
        if own_format:  # A copy in another format says nothing of what the text's own file holds.
            line.base = interlinear.dump(update.theirs)
        line.phrase = merged
        return updated or line.rival != earlier


def _uuids(lines: QuerySet[Line]) -> set[UUID]:
    return set(lines.values_list("uuid", flat=True))


def _in_order(before: Sequence[Line], in_file: Sequence[Line]) -> list[Line]:
    """The file's order. A line that it lacks stays behind the one that it followed."""
    places = {line.pk: (place, 0) for place, line in enumerate(in_file)}
    last = (-1, 0)
    for line in before:
        last = places.setdefault(line.pk, (last[0], last[1] + 1))
    return sorted({line.pk: line for line in (*before, *in_file)}.values(), key=lambda line: places[line.pk])
