"""Merging a file's sentences into the lines that they are copies of.

A file does not say which version of a line it began from. So a value that the line once had is never
taken back from a file unasked: the file may only be old.
"""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import Q

from lexicon.corpus.models import Document
from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase
from lexicon.documents.line_merging import merge
from lexicon.formats.interlinear import files
from lexicon.formats.items import Options
from lexicon.texts import stories
from lexicon.texts.models import Line
from workbench.errors import Refusal
from workbench.projects.models import AuditEntry, Revision


@dataclass
class Update:
    line: Line
    theirs: Phrase
    base: Phrase
    """What the file is taken to have begun from."""
    known: list[Phrase] = field(default_factory=list)
    """Where the file agrees with one of these, it has no news."""
    former: list[Phrase] = field(default_factory=list)
    """Where it agrees with one of these, a person decides."""

    @property
    def merged(self) -> Phrase:
        return merge(self.base, self.line.phrase, self.theirs, self.known + self.former)[0]

    @property
    def offered(self) -> Phrase:
        """The line if the file had its way, as well as an earlier file that nobody has decided on."""
        start = interlinear.load(self.line.rival) if self.line.rival else self.line.phrase
        return merge(self.base, start, self.theirs, self.known, yielding=True)[0]

    @property
    def has_news(self) -> bool:
        return merge(self.base, self.line.phrase, self.theirs, self.known) != (self.line.phrase, False)


@dataclass
class Copy:
    """A file that holds a stored text."""

    document: Document
    format: str
    options: Options

    def updates(self, given: Mapping[Line, Phrase]) -> list[Update]:
        """For the lines of which it says something new."""
        differing = [
            Update(line, theirs, interlinear.load(line.base or line.data))
            for line, theirs in given.items()
            if interlinear.dump(theirs) != (line.base or line.data)
        ]
        if not differing:
            return []
        past = defaultdict(list)
        rows = Revision.objects.filter(record__in=[update.line.uuid for update in differing])
        for row in rows.select_related("change", "replaced_by").order_by("version"):
            past[row.record].append(row)
        exported = self._exported()
        for update in differing:
            self._recall(update, past[update.line.uuid], exported)
        self._add_readings([(update.line, update.known) for update in differing])
        news = [update for update in differing if update.has_news]
        self._add_readings([(update.line, update.former) for update in news])
        return news

    def _exported(self) -> datetime | None:
        holding = Q(details__texts=[]) | Q(details__texts__contains=[str(self.document.pk)])
        exports = AuditEntry.objects.filter(holding, action="exported", details__format=self.format)
        return exports.order_by("pk").values_list("at", flat=True).last()

    def _recall(self, update: Update, past: list[Revision], exported: datetime | None) -> None:
        line, known = update.line, []
        standing = list(_standing(past))
        if self.format != self.document.format or line.base == {}:
            # This is an export come back, with all that earlier copies of it have brought or offered.
            since = [row for row in past if exported is None or row.replaced_by.at > exported]
            update.base = interlinear.load(since[0].document["data"] if since else line.data)
            imported = [row for row in since if row in standing]
            known += [row.document["data"] for row in imported if row.change.action == "imported"]
            known += [row.document["rival"] for row in imported if row.document["rival"]]
        update.known = _distinct([update.base, line.phrase, *map(interlinear.load, known)])
        earlier = (interlinear.load(row.document["data"]) for row in standing)
        update.former = _distinct([phrase for phrase in earlier if phrase not in update.known])

    def _add_readings(self, versions: Sequence[tuple[Line, list[Phrase]]]) -> None:
        """Add to each list how its phrases look in this format, so that what that loses is no change."""
        sizes = [len(phrases) for _, phrases in versions]
        for depth in range(max(sizes, default=0)):
            layer = [each for each, size in zip(versions, sizes, strict=True) if depth < size]
            read = self._as_read([(line, phrases[depth]) for line, phrases in layer])
            for (_, phrases), found in zip(layer, read, strict=True):
                phrases += [found] if found else []

    def _as_read(self, phrases: list[tuple[Line, Phrase]]) -> Sequence[Phrase | None]:
        """None for one that the format cannot hold."""
        document = self.document
        files.write(self.format, [stories.story(document, phrases, self.format)], out := io.BytesIO())
        options = replace(
            self.options,
            encoding="",
            language=document.writing_system.tag,
            gloss_languages=(document.gloss_language.tag,),
        )
        try:
            found = files.module(self.format).read(out.getvalue(), document.title, options, {}).stories
        except Refusal:
            found = []
        if len(back := [phrase for story in found for phrase in story.phrases]) == len(phrases):
            return back
        half = len(phrases) // 2
        return [*self._as_read(phrases[:half]), *self._as_read(phrases[half:])] if half else [None]


def _standing(past: list[Revision]) -> Iterator[Revision]:
    """Without the versions that held an import which was then undone, since that may be made again."""
    until = 0
    for row in past:
        until = max(until, row.change.undone_by_id or 0)
        if row.change_id >= until:
            yield row


def _distinct(phrases: list[Phrase]) -> list[Phrase]:
    return [phrase for place, phrase in enumerate(phrases) if phrase not in phrases[:place]]
