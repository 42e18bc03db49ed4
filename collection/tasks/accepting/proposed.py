"""Putting a checked proposal into the dictionary or the texts, and taking it out when it is outvoted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Q
from msgspec.structs import replace

from collection.tasks.accepting.work import Work
from collection.tasks.flags import alike
from lexicon.corpus.models import Sentence, Translation
from lexicon.dictionary import store, words
from lexicon.dictionary.erasing import without
from lexicon.dictionary.models import Entry
from lexicon.documents import provenance
from lexicon.documents.parts import Field, Part
from workbench.projects import revisions, sources
from workbench.projects.models import Channel, Record, Source, Visibility, WritingSystem
from workbench.writing.text import fingerprints, typed

ACCEPTED, DELETED = Record.Status.ACCEPTED, Record.Status.DELETED
OPEN = Q(status=ACCEPTED, visibility__in=[Visibility.MEMBERS, Visibility.PUBLIC])


@dataclass(eq=False)
class Claim:
    """What one accepted answer says that the prompt means."""

    work: Work
    meaning: str

    @property
    def record(self) -> UUID | None:
        return self.work.contribution.record

    @record.setter
    def record(self, record: UUID | None) -> None:
        self.work.contribution.record = record

    @cached_property
    def source(self) -> Source:
        """It rests on the speaker and on whoever gave the prompt. A machine's proposal is now post-edited."""
        work = self.work
        if not work.campaign.source.machine:
            return work.derived
        edited = sources.of(work.contribution.author, Channel.POST_EDIT, machine=True)
        return sources.joint(edited, [work.source.pk, *work.prompt.sources])


@dataclass
class Keeper:
    claims: Sequence[Claim]
    """All that were made of one prompt."""
    standing: Sequence[Claim]
    consenting: frozenset[int]
    """The ids of the sources that may be used."""

    def finish(self) -> None:
        pass


class Meanings(Keeper):
    """A sense names each speaker who gave it, so it stands while any of them consents."""

    def add(self, claim: Claim) -> UUID:
        work, campaign = claim.work, claim.work.campaign
        return words.add(
            Field("lexeme", work.prompt.shown.text, campaign.prompt_language.tag),
            Field("gloss", claim.meaning, campaign.writing_system.tag),
            into=[each.record for each in self.claims if each.record],
            dialect=work.dialect,
            source=claim.source,
            change=work.change,
        ).uuid

    def remove(self, claim: Claim) -> None:
        """What others gave stays, and so does a gloss that an editor has since rewritten."""
        store.hold()
        if not (entry := Entry.objects.exclude(status=DELETED).filter(uuid=str(claim.record)).first()):
            return
        whole, theirs = entry.whole, frozenset([claim.source.pk])

        def left(part: Part) -> Part:
            claimed = any(alike(gloss.text, claim.meaning) for gloss in part.named("gloss"))
            return without(part, theirs) if claimed else part

        kept = [part for part in map(left, whole.parts) if part.sources]
        if kept == whole.parts:
            return
        remains = replace(whole, parts=kept)
        if not any(theirs & provenance.sources(part) for part in kept):
            remains = without(remains, theirs)
        if remains.sources:
            entry.whole = remains
        else:
            entry.status = DELETED
        store.save([entry], claim.work.change)


class Pairs(Keeper):
    """A pair has one source, so it rests on the first speaker who gave it, or the next if that one goes."""

    def add(self, claim: Claim) -> UUID:
        for other in self.claims:
            if other.record and other.meaning == claim.meaning and self._pair(other):
                return other.record
        work, campaign = claim.work, claim.work.campaign
        ours = work.origin(Sentence) or self._sentence(
            work.prompt.shown.text, campaign.prompt_language, claim
        )
        theirs = self._sentence(claim.meaning, campaign.writing_system, claim)
        stored = Translation.objects.filter(OPEN, Translation.KEPT, sentence=ours, translation=theirs)
        known = stored.filter(source__in=self.consenting).first()
        return (known or work.add(Translation(sentence=ours, translation=theirs, source=claim.source))).uuid

    def remove(self, claim: Claim) -> None:
        """With the sentences that were stored only for it."""
        pair, ours = self._pair(claim), {each.source.pk for each in self.claims}
        if not pair or pair.source_id not in ours or any(s.record == pair.uuid for s in self.standing):
            return
        pair.status = DELETED
        revisions.revise([pair], claim.work.change)
        brought = [
            side for side in self._brought(pair, ours) if Sentence.unused().filter(pk=side.pk).exists()
        ]
        for sentence in brought:
            sentence.status = DELETED
        revisions.revise(brought, claim.work.change)

    def finish(self) -> None:
        """Hand each pair that still has a speaker behind it over to them."""
        backing = {claim.source.pk for claim in self.standing}
        gone = {claim.source.pk for claim in self.claims if claim.meaning} - backing
        for claim in self.standing if gone else ():
            if pair := self._pair(claim):
                for record in (pair, *self._brought(pair, gone)):
                    if record.source_id in gone:
                        record.source = claim.source
                        revisions.revise([record], claim.work.change)

    def _pair(self, claim: Claim) -> Translation | None:
        live = Translation.objects.exclude(status=DELETED).select_related("sentence", "translation")
        return live.filter(uuid=str(claim.record)).first()

    def _brought(self, pair: Translation, by: set[int]) -> list[Sentence]:
        """Those of its sentences that these sources stored in answering."""
        answering = by - set(self.claims[0].work.prompt.sources)
        return [side for side in (pair.sentence, pair.translation) if side.source_id in answering]

    def _sentence(self, text: str, system: WritingSystem, claim: Claim) -> Sentence:
        """A stored one if there is any: first the one that the prompt was made from, then a file's."""
        work = claim.work
        ours = [each.source.pk for each in self.claims if each.record]
        usable = Q(source__in=[*work.prompt.sources, *ours]) | (OPEN & Q(source__in=self.consenting))
        same = Sentence.objects.filter(usable, fingerprint=fingerprints(text)[0], writing_system=system)
        found = [each for each in same.exclude(status=DELETED).order_by("pk") if typed(each.text) == text]
        if not found:
            return work.sentence(text, system, claim.source)
        return min(found, key=lambda s: (s.source_id not in work.prompt.sources, s.source.people.exists()))
