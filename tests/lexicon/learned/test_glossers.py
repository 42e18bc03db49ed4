"""The project's glosser is never stale, and knows only what its reader's gate lets through."""

import io
import json
import sys

import pytest
from django.core.management import call_command

from lexicon.dictionary import store as dictionary
from lexicon.dictionary.models import Entry
from lexicon.documents.interlinear import Morph, Phrase, Word
from lexicon.exchange import undoing
from lexicon.exchange.models import Import
from lexicon.learned import evidence, glossers
from lexicon.learned.models import Build
from lexicon.texts import store
from lexicon.texts.models import Line
from workbench.errors import Refusal
from workbench.jobs import queueing, running
from workbench.jobs.models import Job
from workbench.projects import consents, erasure, sources
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Channel, Purpose

TEXT = """\\t watoto wanacheza
\\m wa-toto wa-na-cheza
\\g PL-child 3PL-PRS-play
\\l The children are playing.

\\t mtoto analala
\\m m-toto a-na-lala
\\g SG-child 3SG-PRS-sleep
\\l The child is sleeping.
"""


@pytest.fixture(autouse=True)
def text(bench):
    bench.load(TEXT, "interlinear", "text.txt")


def gloss(bench, word, reader=None):
    glosser = glossers.built(Gate(reader or bench.owner, Purpose.TRAIN), evidence.main_pair(bench.project))
    [[suggestion]] = glosser.gloss([(word, "")])
    return suggestion.word.glosses


def change(bench):
    return Change.objects.create(by=bench.owner, action="glossed")


def add_line(bench, form, meaning, made=None, **columns):
    phrase = Phrase(form, words=[Word(form, [Morph(form, meaning)])])
    line = store.new(Line.objects.first().document, phrase, 9, **columns)
    store.save([line], made or change(bench))
    return line


def command(monkeypatch, given, *options):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
    call_command("gloss", "swahili", *options, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue().split("\n")[:-1]


def test_an_import_counts_at_once_and_so_does_its_undoing(bench):
    assert gloss(bench, "kiboko") == ""
    bench.load("headword\tgloss\nkiboko\thippo", "dictionary")
    assert gloss(bench, "kiboko") == "hippo"
    undoing.undo(Import.objects.latest("pk"), by=bench.owner)
    assert gloss(bench, "kiboko") == ""


def test_a_correction_lies_on_top_of_the_stored_build(bench):
    assert gloss(bench, "mtoto") == "SG-child"
    build, line = Build.objects.get().pk, Line.objects.get(position=1)
    line.phrase.words[0].morphs[1].gloss = "kid"
    store.save([line], change(bench))
    assert (gloss(bench, "mtoto"), Build.objects.get().pk) == ("SG-kid", build)


def test_a_change_that_commits_after_a_later_one_is_not_missed(bench):
    slow = change(bench)
    late, _ = slow.pk, slow.delete()
    change(bench)
    gloss(bench, "mtoto")
    add_line(bench, "kiboko", "hippo", Change.objects.create(pk=late, by=bench.owner, action="glossed"))
    assert gloss(bench, "kiboko") == "hippo"


def test_a_deleted_entry_is_forgotten(bench):
    bench.load("headword\tgloss\nkiboko\thippo", "dictionary")
    assert gloss(bench, "kiboko") == "hippo"
    (entry := Entry.objects.get()).status = "deleted"
    dictionary.save([entry], change(bench))
    assert gloss(bench, "kiboko") == ""


def test_members_get_nothing_from_what_is_now_for_the_team(bench):
    member, line = bench.person(), add_line(bench, "kiboko", "hippo")
    assert gloss(bench, "kiboko", member) == "hippo"
    line.visibility = "team"
    store.save([line], change(bench))
    assert (gloss(bench, "kiboko", member), gloss(bench, "kiboko")) == ("", "hippo")


def test_it_follows_a_speakers_consent_and_is_deleted_with_their_work(bench):
    speaker = bench.person()
    add_line(bench, "kiboko", "hippo", source_id=sources.of(speaker, Channel.WEB).pk)
    assert gloss(bench, "kiboko") == "hippo"
    consents.withdraw(speaker, by=speaker)
    assert gloss(bench, "kiboko") == ""
    consents.give([Purpose.TRAIN], by=speaker)
    assert gloss(bench, "kiboko") == "hippo"
    erasure.apply(speaker)
    assert not Build.objects.exists()


def test_text_that_is_held_out_later_is_unlearnt(bench):
    assert gloss(bench, "analala") == "3SG-PRS-sleep"
    bench.load("mtoto analala", "sentences", "test.txt", split="test")
    assert "sleep" not in gloss(bench, "analala")


def test_a_page_of_a_large_project_waits_for_one_job_and_a_cancelled_one_stands(bench, monkeypatch):
    monkeypatch.setattr(glossers, "TRAINED_IN_A_REQUEST", 1)
    gate, pair = Gate(bench.owner, Purpose.TRAIN), evidence.main_pair(bench.project)
    job = glossers.ready(gate, pair)
    assert glossers.ready(gate, pair) == job
    running.run(job.pk)
    assert not isinstance(glossers.ready(gate, pair), Job)

    bench.load("headword\tgloss\nkiboko\thippo", "dictionary")
    gate = Gate(bench.owner, Purpose.TRAIN)
    queueing.cancel(glossers.ready(gate, pair), by=bench.owner)
    assert glossers.ready(gate, pair).status == "cancelled"


def test_the_command_answers_each_line_with_a_gloss_for_each_word(bench, monkeypatch):
    bench.load("headword\tgloss\nkiboko\triver horse", "dictionary")
    given = "\ufeffWatoto wanalala.\r\n\r\nkiboko xqzzx\r\nmtoto\tThe child\r\n".encode()
    expected = ["PL-child 3PL-PRS-sleep", "", "river.horse ???", "SG-child"]
    assert command(monkeypatch, given) == expected
    assert command(monkeypatch, b"m-toto a-na-cheza", "--segmented") == ["SG-child 3SG-PRS-play"]
    [[word]] = map(json.loads, command(monkeypatch, b"mtoto", "--json"))
    assert (word["segments"], word["origin"]) == ("m-toto", "text")


def test_the_command_says_what_is_wrong_with_its_input(bench, monkeypatch):
    with pytest.raises(Refusal, match="Line 2 of the input is not UTF-8"):
        command(monkeypatch, b"mtoto\ncaf\xe9 mtoto")
    with pytest.raises(Refusal, match="no gloss language “fr”: it has en"):
        command(monkeypatch, b"mtoto", "--gloss-language", "fr")


def test_an_imported_analyser_glosses_until_it_is_undone(bench):
    arcs = [*zip("simba", "simba", strict=True), ("@0@", "+N"), ("@0@", "+Sg")]
    att = "".join(f"{n}\t{n + 1}\t{a}\t{b}\n" for n, (a, b) in enumerate(arcs)) + f"{len(arcs)}\n"
    assert bench.load(att, "analyser", "sw.att")["added"] == 1
    assert "SG" in gloss(bench, "simba").upper()
    undoing.undo(Import.objects.latest("pk"), by=bench.owner)
    assert gloss(bench, "simba") == ""


def test_a_tag_with_a_region_is_the_same_writing_but_a_phonetic_one_is_not(bench):
    bench.load("headword\tgloss\nkiboko\thippo", "dictionary", language="sw-Latn-KE")
    bench.load("headword\tgloss\ntembo\telephant", "dictionary", "ipa.tsv", language="sw-fonipa")
    assert (gloss(bench, "kiboko"), gloss(bench, "tembo")) == ("hippo", "")


def test_a_gloss_language_with_no_records_is_passed_over(bench):
    undoing.undo(Import.objects.get(), by=bench.owner)
    bench.load("headword\tgloss\nkiboko\thippopotame", "dictionary", gloss_language="fr")
    assert gloss(bench, "kiboko") == "hippopotame"
