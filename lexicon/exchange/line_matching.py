"""Finding the stored text, and its lines, that a file's story is a copy of."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from django.db.models import Count, QuerySet
from rapidfuzz.fuzz import ratio

from lexicon.corpus.models import Document, Sentence
from lexicon.documents.interlinear import Phrase, Story
from lexicon.texts import stories
from lexicon.texts.models import Line
from workbench.projects.models import Record
from workbench.writing.text import fingerprints

ALIKE = 60
"""How similar, of 100, a corrected sentence is to what it was."""
SHARED_WITH_NAME = 0.3
SHARED_WITHOUT = 0.8


class Known(NamedTuple):
    ids: set[str]
    texts: set[str]


def document(story: Story, key: str, among: QuerySet[Document]) -> Document | None:
    """A UUID settles it. Other ids and names recur between texts, so the sentences must agree too."""
    if stories.is_uuid(story.id):
        named = among.filter(key__iexact=key).last()
        ours = (row for row in among.defer("header") if stories.own_id(row) == story.id.lower())
        if found := named or next(ours, None):
            return found
    texts = [phrase.text for phrase in story.phrases if phrase.text]
    for named in among.filter(key=key).order_by("-pk"):
        lines = list(named.lines.order_by("position"))
        paired = [(line, story.phrases[place]) for place, line in pairs(story.phrases, lines).items()]
        alike = sum(_alike(_known(line), phrase) for line, phrase in paired)
        if alike >= SHARED_WITH_NAME * min(len(texts), len(lines)):
            return named
    return _with_the_same_sentences(story, texts, among)


def _with_the_same_sentences(story: Story, texts: list[str], among: QuerySet[Document]) -> Document | None:
    prints = {fingerprints(text)[0] for text in texts}
    live = Sentence.objects.filter(
        document__in=among, writing_system__own=True, status=Record.Status.ACCEPTED
    )
    held = live.filter(fingerprint__in=prints).values_list("document", "fingerprint").distinct()
    for pk, shared in Counter(pk for pk, _ in held).most_common(1):
        size = live.filter(document=pk).aggregate(size=Count("fingerprint", distinct=True))["size"]
        found = among.get(pk=pk)
        # Two ids in one format are two texts, however alike: as one list asked of two speakers.
        named = (
            story.id and found.header.get("id") and stories.is_uuid(story.id) == stories.is_uuid(found.key)
        )
        if shared >= SHARED_WITHOUT * max(size, len(prints)) and not named and _same_voices(story, found):
            return found
    return None


def _same_voices(story: Story, found: Document) -> bool:
    recordings = {story.recording, found.header.get("recording", "")} - {""}
    ours = set(found.lines.values_list("data__speaker", flat=True)) - {None}
    theirs = {phrase.speaker for phrase in story.phrases} - {""}
    return len(recordings) < 2 and (not ours or not theirs or ours == theirs)


def pairs(phrases: Sequence[Phrase], lines: Sequence[Line]) -> dict[int, Line]:
    """For the place of each phrase that is a line already, that line."""
    known = [_known(line) for line in lines]
    found: dict[int, int] = {}

    def pair_by(keys: Callable[[Known], set], key: Callable[[Phrase], Hashable]) -> None:
        taken, free = set(found.values()), defaultdict[Hashable, deque[int]](deque)
        for index, line in enumerate(known):
            for each in keys(line) if index not in taken else ():
                free[each].append(index)
        for place, phrase in enumerate(phrases):
            waiting = free.get(key(phrase)) if place not in found else None
            while waiting and place not in found:
                if (index := waiting.popleft()) not in taken:
                    found[place] = index
                    taken.add(index)

    # Toolbox numbers its sentences afresh when one is added, so an equal text counts before a short id.
    pair_by(lambda line: set(filter(stories.is_uuid, line.ids)), lambda phrase: phrase.id.lower())
    pair_by(lambda line: {(i, t) for i in line.ids for t in line.texts}, lambda p: (p.id.lower(), p.text))
    pair_by(lambda line: line.texts, lambda phrase: phrase.text)
    pair_by(lambda line: line.ids, lambda phrase: phrase.id.lower())
    taken, after = set(found.values()), 0
    for place, phrase in enumerate(phrases):
        if place not in found:
            near = (index for index in range(after, min(after + 5, len(lines))) if index not in taken)
            if (index := next((i for i in near if _alike(known[i], phrase)), None)) is not None:
                found[place] = index
                taken.add(index)
        after = found[place] + 1 if place in found else after
    return {place: lines[index] for place, index in found.items()}


def _known(line: Line) -> Known:
    versions = [version for version in (line.data, line.base) if version]
    ids = {version.get("id", "").lower() for version in versions} - {""}
    return Known(ids | {stories.own_id(line)}, {version["text"] for version in versions})


def _alike(line: Known, phrase: Phrase) -> bool:
    return any(ratio(text, phrase.text) >= ALIKE for text in line.texts)
