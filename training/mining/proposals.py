"""The proposals that a person may see, and those that are not to be made again."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from collection.tasks.models import Campaign, Prompt
from lexicon.corpus.models import Translation
from lexicon.dictionary.models import Entry
from training.mining import searches
from training.mining.models import Proposal, Search
from training.mining.reading import FOR_MEMBERS
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, Record
from workbench.writing.text import letters

TASKS: dict[str, str] = {Search.Kind.WORDS: "check-word", Search.Kind.PAIRS: "check-pair"}
SENDABLE = Q(sentence__visibility__in=FOR_MEMBERS) & (Q(other=None) | Q(other__visibility__in=FOR_MEMBERS))
"""Contributors may see all that it was drawn from."""


class Past:
    """What speakers have been asked between a search's two languages, and what was set aside."""

    def __init__(self, search: Search) -> None:
        ours, theirs = search.pair.systems, search.pair.gloss_languages
        asking = campaigns(search.kind).filter(prompt_language__in=ours, writing_system__in=theirs)
        sent = Prompt.objects.filter(campaign__in=asking).exclude(payload={})
        aside = Proposal.objects.filter(
            set_aside=True, search__kind=search.kind, search__system__in=ours, search__glossed_in__in=theirs
        )
        rows = [
            *((shown["text"], shown["note"]) for shown in sent.values_list("payload", flat=True)),
            *aside.values_list("text", "translation"),
        ]
        self.words = {text.casefold() for text, _ in rows}
        self.pairs = {(letters(text), letters(translation)) for text, translation in rows}

    def has_word(self, word: str) -> bool:
        """With any gloss: speakers could correct the one that they were shown."""
        return word.casefold() in self.words

    def has_pair(self, text: str, translation: str) -> bool:
        return (letters(text), letters(translation)) in self.pairs


def campaigns(kind: str) -> QuerySet[Campaign]:
    return Campaign.objects.filter(kind=TASKS[kind]).order_by("-pk")


def waiting(search: Search, threshold: float = 0, *, by: Person) -> QuerySet[Proposal]:
    """Best first. Like a model, a search lasts no longer than the consent of those that it learnt from."""
    searches.require_reader(by)
    (gate := Gate(by, Purpose.TRAIN)).require(search.sources)
    rows = Proposal.objects.filter(
        searches.passing(gate), search=search, set_aside=False, score__gte=threshold
    )
    if search.kind == Search.Kind.WORDS:
        # The search passed over the words that had a gloss then.
        entered = Entry.objects.filter(glossed=True, change__at__gt=search.job.created_at)
        rows = rows.alias(word=Lower("text")).exclude(
            word__in=gate.filter(entered).values(word=Lower("headword"))
        )
    else:
        into = Translation.objects.filter(Record.passing(gate), translation__writing_system=search.glossed_in)
        rows = rows.filter(text=F("sentence__text"), translation=F("other__text"))
        for side, ours in (("sentence", "sentence"), ("translation", "other")):
            rows = rows.exclude(Exists(into.filter(Translation.KEPT, **{side: OuterRef(ours)})))
    return _ordered(rows)


def aside(kind: str, *, by: Person) -> QuerySet[Proposal]:
    searches.require_reader(by)
    gate = Gate(by, Purpose.TRAIN)
    rows = Proposal.objects.filter(searches.passing(gate), search__kind=kind, set_aside=True)
    return _ordered(rows)


@transaction.atomic
def set_aside(search: Search, chosen: Collection[int], *, by: Person) -> int:
    searches.hold()
    count = Proposal.objects.filter(pk__in=waiting(search, by=by).filter(pk__in=chosen)).update(
        set_aside=True
    )
    audit.record(by, "set proposals aside", search, proposals=count)
    return count


@transaction.atomic
def restore(kind: str, chosen: Collection[int], *, by: Person) -> int:
    """One of an earlier search is only forgotten, so that the next can find it."""
    searches.hold()
    rows = Proposal.objects.filter(
        pk__in=list(aside(kind, by=by).filter(pk__in=chosen).values_list("pk", flat=True))
    )
    count = rows.update(set_aside=False)
    rows.exclude(search=searches.current(kind)).delete()
    audit.record(by, "restored proposals", by.project, proposals=count)
    return count


def _ordered(rows: QuerySet[Proposal]) -> QuerySet[Proposal]:
    """With the search's languages, and without its long list of sources."""
    named = {"tag": F("search__system__tag"), "other_tag": F("search__glossed_in__tag")}
    return (
        rows.annotate(sendable=SENDABLE, **named).select_related("sentence", "other").order_by("-score", "pk")
    )
