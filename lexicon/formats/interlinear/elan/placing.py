"""Phrases on tiers and in time: none overlap on a tier, and each child lies within its parent."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from lexicon.documents.interlinear import Phrase, Story
from lexicon.formats.interlinear.elan import fields, model
from lexicon.formats.interlinear.elan.building import Builder
from lexicon.formats.interlinear.elan.model import Annotation, Span, Tier, kept

_INVENTED_LENGTH = 3000


class Placer:
    def __init__(self, story: Story, builder: Builder, origin: int) -> None:
        self.builder, self.layout, self.origin = builder, builder.layout, origin
        self.roots = [Annotation.load(row) for row in (kept(story) or {}).get("loose", [])]
        self.invented: list[tuple[Annotation, tuple[int | None, int | None]]] = []
        self.fillers: list[Annotation] = []
        self._busy: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._shared = {(root.tier, root.id): root for root in self.roots}
        self._orders: dict[tuple[str, str], dict[str, int]] = {}
        self._missing: Counter[tuple[str, str]] = Counter()
        self._place(story.phrases)

    def _place(self, phrases: list[Phrase]) -> None:
        anchors = [self.builder.load(own["own"]) if (own := kept(phrase)) else None for phrase in phrases]
        anchors = [one if one and self.layout.tiers[one.tier].anchor else None for one in anchors]
        staying = [self._stays(*pair) for pair in zip(phrases, anchors, strict=True)]
        for phrase, anchor, stays, span in zip(phrases, anchors, staying, self._spans(phrases), strict=True):
            own = kept(phrase) if anchor else {}
            beside = [one for row in own.get("beside", []) if (one := self.builder.load(row))]
            if anchor and stays:
                self._hang(anchor, own.get("above", []))
            else:
                tier = self._tier(phrase, anchor, span)
                anchor = self.layout.adopt(anchor or Annotation(tier.name), tier)
                anchor.span = list(span)
                self.roots.append(anchor)
                if phrase.start is None or phrase.end is None:
                    start, end = self._span(phrase)
                    self.invented.append(
                        (anchor, (span[0] if start is None else None, span[1] if end is None else None))
                    )
            self.builder.phrase(phrase, anchor, beside)
            if anchor.span != own.get("span") or fields.outline(phrase.words) != own.get("outline"):
                self._fit(anchor)
            self.roots += beside
        for key in +self._missing:
            self._silence(self._shared[key])
        for key, order in self._orders.items():
            self._shared[key].children.sort(key=lambda child: order.get(child.id, len(order)))
            self._close_gaps(self._shared[key])

    def _span(self, phrase: Phrase) -> Span:
        return [None if time is None else max(0, time - self.origin) for time in (phrase.start, phrase.end)]

    def _speaks(self, tier: Tier, phrase: Phrase) -> bool:
        return tier.speaker == phrase.speaker or bool(
            phrase.speaker and self.layout.find(tier, model.SPEAKER)
        )

    def _stays(self, phrase: Phrase, anchor: Annotation | None) -> bool:
        start, end = span = self._span(phrase)
        own = kept(phrase)
        if not anchor or span != own["span"]:
            return False
        if phrase.speaker != own["speaker"] and not self._speaks(self.layout.tiers[anchor.tier], phrase):
            return False
        if start is None or end is None:
            return "above" in own
        insort(self._busy[anchor.tier], (start, end))
        return True

    def _spans(self, phrases: list[Phrase]) -> Iterator[tuple[int, int]]:
        """ELAN needs times, so phrases that lack them share the gap before the next that has one."""
        spans = [self._span(phrase) for phrase in phrases]
        timed = [index for index, span in enumerate(spans) if span[0] is not None]
        begun = reached = 0
        for index, (start, end) in enumerate(spans):
            following = bisect_left(timed, index + 1)
            limit = spans[timed[following]][0] if following < len(timed) else None
            if start is None:
                start = min(reached, max(begun, limit - 1)) if limit is not None else reached
                start = start if end is None else min(start, max(0, end - 1))
            if end is None:
                room = _INVENTED_LENGTH if limit is None else (limit - start) // (timed[following] - index)
                end = start + max(1, min(room, _INVENTED_LENGTH))
            begun, reached = start, max(start, end)
            yield start, reached

    def _tier(self, phrase: Phrase, anchor: Annotation | None, span: tuple[int, int]) -> Tier:
        families = [tier for tier in self.layout.tiers.values() if tier.anchor]
        families.sort(key=lambda tier: anchor is None or tier.name != anchor.tier)
        for tier in families:
            busy = self._busy[tier.name]
            at = bisect_left(busy, span)
            clash = any(start < span[1] and span[0] < end for start, end in busy[max(0, at - 1) : at + 1])
            if not tier.parent and not clash and self._speaks(tier, phrase):
                break
        else:
            tier = self.layout.family(phrase.speaker, self.layout.tiers[anchor.tier] if anchor else None)
        insort(self._busy[tier.name], span)
        return tier

    def _hang(self, anchor: Annotation, above: list[list[Any]]) -> None:
        siblings = self.roots
        for count, row, *order in above:
            self._orders.setdefault(key := (row[0], row[1]), {id: place for place, id in enumerate(order)})
            if key not in self._shared:
                self._shared[key] = Annotation.load(row)
                self._missing[key] = count
                siblings.append(self._shared[key])
            if key in self._missing:
                self._missing[key] -= 1
            siblings = self._shared[key].children
        siblings.append(anchor)

    def _silence(self, holder: Annotation) -> None:
        """A paragraph that has lost a phrase must not quote it."""
        holder.say("")
        holder.children = [
            child
            for child in holder.children
            if self.layout.tiers[child.tier].anchor or (child.tier, child.id) in self._shared
        ]

    def _close_gaps(self, holder: Annotation) -> None:
        if all(None not in child.span for child in holder.children if child.span):
            holder.children.sort(key=lambda child: (child.span or [0])[0] or 0)
        for tier, row in self._rows(holder):
            if tier.kind == model.TIME_SUBDIVISION and holder.span:
                edges = [holder.span[0], *(time for one in row for time in one.span or ()), holder.span[1]]
                for index in reversed(range(len(row) + 1)):
                    start, end = edges[index * 2 : index * 2 + 2]
                    if start is not None and end is not None and start < end:
                        at = holder.children.index(row[index]) if index < len(row) else len(holder.children)
                        self.fillers.append(Annotation(tier.name, span=[start, end]))
                        holder.children.insert(at, self.fillers[-1])

    def _rows(self, parent: Annotation) -> list[tuple[Tier, list[Annotation]]]:
        rows = defaultdict(list)
        for child in parent.children:
            if child.span:
                rows[child.tier].append(child)
        return [(self.layout.tiers[name], row) for name, row in rows.items()]

    def _fit(self, parent: Annotation) -> None:
        """After an edit, keep the inner times that still make sense, and drop or share out the rest."""
        start, end = parent.span or (None, None)
        for tier, row in self._rows(parent):
            times = [time for one in row for time in one.span or ()]
            edges: Span = [start]
            if tier.kind == model.TIME_SUBDIVISION or start is None or end is None:
                last = start or 0
                for time in times[2::2]:
                    fits = time is not None and last < time and (end is None or time < end)
                    edges.append(time if fits else None)
                    last = edges[-1] or last
            else:
                known = [time for time in times if time is not None]
                if len(known) == len(times) and sorted(whole := [start, *known, end]) == whole:
                    continue
                edges += [start + (end - start) * index // len(row) for index in range(1, len(row))]
            for one, span in zip(row, pairwise([*edges, end]), strict=True):
                one.span = list(span)
        for child in parent.children:
            if child.span:
                self._fit(child)
