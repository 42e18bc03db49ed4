"""Finding the stored text, and its lines, that a file's story is a copy of."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.db.models.fields.json import KT
from rapidfuzz.fuzz import ratio

from lexicon.corpus.models import Document, Sentence
from lexicon.documents.interlinear import Phrase, Story
from lexicon.texts import stories
from lexicon.texts.models import Line
from workbench.projects.models import Record, Revision
from workbench.writing.text import fingerprints

DELETED = Record.Status.DELETED
NEAR = 5
"""Among so many lines after the last that was paired, a corrected sentence is looked for."""
ALIKE = 60
"""How similar, of 100, a corrected sentence is to what it was."""
SHARED_WITH_NAME = 0.3
SHARED_WITHOUT = 0.8
"""Of a file's sentences. The text can have grown since, so they need only be half of its own."""


class Known(NamedTuple):
    ids: set[str]
    texts: set[str]
    """As it stands, and as its file last had it."""
    former: set[str]
    deleted: bool

    def is_like(self, phrase: Phrase) -> bool:
        return any(ratio(text, phrase.text) >= ALIKE for text in self.texts | self.former)


def document(story: Story, key: str, among: QuerySet[Document]) -> Document | None:
    """A UUID settles it. Other ids and names recur between texts, so the sentences must agree too."""
    newest_first = among.order_by("status", "-pk")  # Deleted ones come last.
    if stories.is_uuid(story.id):
        named = list(newest_first.filter(Q(key__iexact=key) | Q(uuid=stories.named_by(story.id))))
        if named:
            return max(named, key=lambda each: _shared(story, each)) if named[1:] else named[0]
    shares = {each: _shared(story, each) for each in newest_first.filter(key=key)}
    for found in sorted(shares, key=lambda each: -shares[each]):
        if shares[found] >= SHARED_WITH_NAME and not all(_other_voices(story, found)):
            return found
    return _with_the_same_sentences(story, among)


def _shared(story: Story, found: Document) -> float:
    """The share of the shorter one's sentences that are like the other's."""
    known = _known(list(found.lines.order_by("position")))
    paired = _Pairing(story.phrases, known).run()
    alike = sum(known[index].is_like(story.phrases[place]) for place, index in paired.items())
    fewer = min(len(story.phrases), len(known))
    return alike / fewer if fewer else 1


def _with_the_same_sentences(story: Story, among: QuerySet[Document]) -> Document | None:
    prints = {fingerprints(phrase.text)[0] for phrase in story.phrases if phrase.text}
    sentences = Sentence.objects.filter(document__in=among, writing_system__own=True)
    live = sentences.filter(~Q(status=DELETED) | Q(document__status=DELETED))
    held = sentences.filter(fingerprint__in=prints).values_list("document", "fingerprint").distinct()
    counts = Counter(pk for pk, _ in held)
    likely = among.filter(pk__in=[pk for pk, shared in counts.most_common(3) if shared * 10 >= len(prints)])
    for found in sorted(likely, key=lambda each: (each.status, -counts[each.pk], -each.pk)):
        # Two ids in one format are two texts, however alike: as one list asked of two speakers.
        if story.id and found.header.get("id") and stories.is_uuid(story.id) == stories.is_uuid(found.key):
            continue
        ever = {text for line in _known(list(found.lines.all())) for text in line.texts | line.former}
        shared = len(prints.intersection(fingerprints(text)[0] for text in ever))
        size = live.filter(document=found).aggregate(size=Count("fingerprint", distinct=True))["size"]
        if shared >= max(SHARED_WITHOUT * len(prints), size / 2) and not any(_other_voices(story, found)):
            return found
    return None


def _other_voices(story: Story, found: Document) -> tuple[bool, bool]:
    """Whether the two name different recordings, and whether they name no speaker in common."""
    recordings = {
        PurePath(name).stem for name in (story.recording, found.header.get("recording", "")) if name
    }
    ours = set(found.lines.values_list("data__speaker", flat=True)) - {None}
    theirs = {phrase.speaker for phrase in story.phrases} - {""}
    return len(recordings) > 1, bool(ours and theirs and ours.isdisjoint(theirs))


def pairs(phrases: Sequence[Phrase], lines: Sequence[Line]) -> dict[int, Line]:
    """For the place of each phrase that is a line already, that line."""
    return {place: lines[index] for place, index in _Pairing(phrases, _known(lines)).run().items()}


class _Pairing:
    def __init__(self, phrases: Sequence[Phrase], known: Sequence[Known]) -> None:
        self.phrases, self.known = phrases, known
        self.found: dict[int, int] = {}
        self.taken: set[int] = set()

    def run(self) -> dict[int, int]:
        """Toolbox numbers its sentences afresh when one is added, so a like text counts before a short id."""
        self.by(lambda line: set(filter(stories.is_uuid, line.ids)), _id)
        self.by(lambda line: {(i, t) for i in line.ids for t in line.texts}, lambda p: (_id(p), p.text))
        self.by(lambda line: line.texts, lambda phrase: phrase.text)
        self.by(lambda line: line.former, lambda phrase: phrase.text)
        self.by(lambda line: line.ids, _id, alike=True)
        self.each(lambda phrase, after: self.like(phrase, range(after, min(after + NEAR, len(self.known)))))
        self.by(lambda line: set() if line.deleted else line.ids, _id)
        return self.found

    def each(self, choose: Callable[[Phrase, int], int | None]) -> None:
        """Offer every phrase that has no line yet, with the index that follows the last one paired."""
        after = 0
        for place, phrase in enumerate(self.phrases):
            if place not in self.found and (index := choose(phrase, after)) is not None:
                self.found[place] = index
                self.taken.add(index)
            after = self.found[place] + 1 if place in self.found else after

    def by(
        self, keys: Callable[[Known], set], key: Callable[[Phrase], Hashable], alike: bool = False
    ) -> None:
        holders = defaultdict[Hashable, list[int]](list)
        for index, line in enumerate(self.known):
            for each in keys(line) if index not in self.taken else ():
                holders[each].append(index)

        def choose(phrase: Phrase, after: int) -> int | None:
            """Of lines that repeat, the next one."""
            free = holders[key(phrase)]
            while free:
                at = min(bisect_left(free, after), len(free) - 1)
                if alike and not self.known[free[at]].is_like(phrase):
                    break
                if (index := free.pop(at)) not in self.taken:
                    return index
            return None

        self.each(choose)

    def like(self, phrase: Phrase, indexes: range) -> int | None:
        alike = [index for index in indexes if index not in self.taken and self.known[index].is_like(phrase)]
        return min(alike, key=lambda index: self.known[index].deleted, default=None)


def _id(phrase: Phrase) -> str:
    return phrase.id.lower()


def _known(lines: Sequence[Line]) -> list[Known]:
    former = defaultdict(set)
    past = Revision.objects.filter(record__in=[line.uuid for line in lines if line.version > 1])
    for uuid, text in past.values_list("record", KT("document__data__text")):
        former[uuid].add(text)
    known = []
    for line in lines:
        versions = [version for version in (line.data, line.base) if version]
        ids = {version.get("id", "").lower() for version in versions} - {""} | {stories.own_id(line)}
        known.append(
            Known(ids, {each["text"] for each in versions}, former[line.uuid], line.status == DELETED)
        )
    return known
