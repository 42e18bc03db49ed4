"""Speakers checking a machine's proposed meanings and translations."""

from uuid import uuid4

import pytest

from collection.tasks import assigning, outcomes
from collection.tasks.campaigns import Ask
from collection.tasks.models import Contribution
from collection.tasks.steps import Payload
from collection.tasks.submitting import Submission, submit
from lexicon.corpus.models import Sentence, Translation
from lexicon.dictionary.models import Entry
from lexicon.documents.reading import glosses
from tests.collection.managing.making import refusal, send, shown, start, uploads
from workbench.errors import Refusal
from workbench.projects import consents, erasure, languages
from workbench.projects.gate import Gate
from workbench.projects.models import Channel, Dialect, Purpose

RIGHT, WRONG = {"judgement": "right"}, {"judgement": "wrong"}
both_kinds = pytest.mark.parametrize("kind", ["check-word", "check-pair"])


def fix(meaning):
    return {"judgement": "fix", "meaning": meaning}


def propose(bench, kind, ask=None, **terms):
    ask = ask or Ask(Payload("maji", note="water", note_language="en"))
    return bench.campaign(kind, ask, asked_in="sw", answered_in="en", machine=True, **terms)


def say(bench, answer, person=None):
    return bench.accept(bench.answer(person or bench.person(), answer))


def learnt(bench):
    """Each word or sentence with each of its meanings, as often as a model would meet them."""
    gate = Gate(bench.owner, Purpose.TRAIN)
    pairs = gate.filter(Translation.objects.all()).values_list("sentence__text", "translation__text")
    entries = gate.filter(Entry.objects.all())
    return sorted(
        [*pairs, *((each.headword, gloss) for each in entries for gloss in glosses(each.shown(gate)))]
    )


def sentences(bench):
    return sorted(
        Gate(bench.owner, Purpose.SHOW).filter(Sentence.objects.all()).values_list("text", flat=True)
    )


def outcome(bench, campaign):
    [found] = outcomes.of(campaign, Gate(bench.owner, Purpose.SHOW))
    return found.state, list(found.meanings)


@both_kinds
def test_a_proposal_follows_the_majority_and_agreement_makes_one_record(bench, kind):
    campaign = propose(bench, kind, answers_wanted=9)
    waiting = bench.answer(bench.person(), RIGHT)
    assert (outcome(bench, campaign), learnt(bench)) == (("waiting", []), [])
    bench.accept(waiting)
    for answer, state, meanings in [
        (WRONG, "refused", []),
        (fix("water"), "confirmed", ["water"]),
        (WRONG, "refused", []),
        (fix("juice"), "corrected", ["juice"]),
        (fix("Juice."), "corrected", ["juice"]),
    ]:
        say(bench, answer)
        assert outcome(bench, campaign) == (state, meanings)
        assert learnt(bench) == [("maji", meaning) for meaning in meanings]
        assert sentences(bench) == (sorted(["maji", *meanings]) if meanings and kind == "check-pair" else [])


@both_kinds
def test_it_outlasts_one_speakers_going_but_not_the_last(bench, kind):
    propose(bench, kind, answers_wanted=2)
    first, second = (say(bench, RIGHT).author for _ in range(2))
    consents.withdraw(first, by=first)
    assert learnt(bench) == [("maji", "water")]
    consents.withdraw(second, by=second)
    assert (learnt(bench), sentences(bench)) == ([], [])
    consents.give([Purpose.TRAIN], by=first)
    erasure.apply(second)
    assert learnt(bench) == [("maji", "water")]
    erasure.apply(first)
    assert not (Sentence.objects.exists() or Entry.objects.exclude(headword="").exists())


def test_stored_sentences_are_reused_and_the_pair_rests_on_their_author_too(bench):
    author = bench.person()
    ours = Sentence.objects.get(uuid=bench.give(author, "write", "rain", "Mvua inanyesha.").record)
    bench.load("It  rains.", "sentences", "a.txt", language="en")
    theirs = Sentence.objects.exclude(pk=ours.pk).get()
    ask = Ask(
        Payload(ours.text, note=theirs.text), origin=ours.uuid, sources=[ours.source_id, theirs.source_id]
    )
    campaign = propose(bench, "check-pair", ask, drawn_from="sentence")
    given = say(bench, RIGHT)
    pair = Translation.objects.get(uuid=given.record, sentence=ours, translation=theirs)
    assert (pair.source.channel, pair.source.machine) == (Channel.POST_EDIT, True)
    assert (set(pair.source.people.all()), Sentence.objects.count()) == ({author, given.author}, 2)
    assert len(bench.snapshot()["parallel"]) == 1
    erasure.apply(author)
    assert (learnt(bench), outcomes.of(campaign, Gate(bench.owner, Purpose.SHOW))) == ([], [])


@both_kinds
def test_being_outvoted_leaves_what_was_stored_and_wrong_is_paid(bench, kind):
    bench.load("maji\tjuice", "dictionary", columns=["headword", "gloss"])
    bench.load("maji\twater", "parallel", "pairs.tsv", columns=["text", "translation"])
    before = learnt(bench), sentences(bench)
    bench.pay(propose(bench, kind, answers_wanted=3), "5")
    for answer in (RIGHT, WRONG, WRONG):
        assert say(bench, answer).assignment.earned == 5_000_000
    assert (learnt(bench), sentences(bench)) == before
    assert Entry.objects.get().part_sources == [Entry.objects.get().source_id]


def test_agreement_among_homographs_makes_one_entry_and_no_dialect_is_outvoted(bench):
    bench.load("\\lx maji\n\\hm 1\n\\ge a\n\n\\lx maji\n\\hm 2\n\\ge b\n", "dictionary", "words.db")
    propose(bench, "check-word", answers_wanted=5)
    amu, mvita = (languages.save_dialect(Dialect(), name=name, by=bench.owner) for name in ("Amu", "Mvita"))
    for dialect, answer in [(amu, RIGHT), (amu, RIGHT), *[(mvita, WRONG)] * 3]:
        person = bench.person()
        person.dialect = dialect
        person.save()
        say(bench, answer, person)
    assert learnt(bench) == [("maji", "a"), ("maji", "b"), ("maji", "water")]


def test_a_speaker_counts_once_and_whatsapps_terms_still_bind(bench):
    propose(bench, "check-pair")
    task = assigning.next_task(person := bench.person()).pk
    for attempt, answer in enumerate([RIGHT, fix("juice")]):
        submit([Submission(uuid4(), task, answer, attempt)], by=person, channel=Channel.WHATSAPP)
        given = bench.accept(Contribution.objects.get(attempt=attempt))
    source = Translation.objects.get(uuid=given.record).source
    assert (learnt(bench), source.channel, source.machine) == ([("maji", "juice")], Channel.WHATSAPP, True)


def test_a_coordinator_types_or_uploads_proposals(bench):
    typed = start(bench, "check-word", typed="maji = water", checks="moto = ice = wrong")
    assert shown(typed) == [Payload("moto", "ice", "en"), Payload("maji", "water", "en")]
    assert typed.prompts.order_by("pk")[0].known == ["wrong"]
    table = start(bench, "check-pair", **uploads({"a.csv": b"Swahili,English\nNjoo.,Come.\n"}))
    assert shown(table) == [Payload("Njoo.", "Come.", "en")]
    assert "lacks a proposed translation into English" in refusal(send(bench, "check-word", typed="maji"))
    assert "longer than 200" in refusal(send(bench, "check-word", typed="maji = " + "a" * 201))
    with pytest.raises(Refusal, match="meanings in a gloss language"):
        bench.campaign("check-word", "maji")
