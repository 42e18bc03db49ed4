"""Imports and snapshots are screened, nothing is deleted, and a linguist has the last word."""

from itertools import product

import pytest

from collection.tasks.campaigns import Ask
from collection.tasks.steps import Payload
from lexicon.corpus.models import Sentence
from lexicon.exchange import undoing
from lexicon.exchange.choices import Choices
from lexicon.exchange.importing import import_file, opened
from lexicon.exchange.models import Import
from lexicon.learned import drops
from lexicon.learned.models import Intake
from lexicon.learned.samples import Samples
from lexicon.screening.reasons import Reason
from tests.lexicon import invented
from training.snapshots.models import Snapshot
from workbench.projects import languages
from workbench.projects.gate import Gate
from workbench.projects.models import Dialect, Purpose
from workbench.projects.roles import Forbidden

OURS, THEIRS = invented.ours().sentences(130), invented.neighbour().sentences(60)
CLEAN, NEW = OURS[:100], OURS[100:]
SIGNS = "Mata $$ 12 %% 345 ## wino || 678 ** keli"


def load(bench, lines, trusted=False, **choices):
    return bench.load("\n".join(lines), "sentences", "text.txt", trusted, **choices)


def pairs(bench, rows):
    return bench.load(
        "\n".join(map("\t".join, rows)), "parallel", columns=["text", "translation"], trusted=False
    )


def dropped(bench):
    return {row.text for row in drops.find(bench.owner)[0]}


def test_an_import_names_its_drops_and_deletes_nothing(bench):
    assert load(bench, CLEAN)["screened"] == {"dropped": 0, "reasons": {}}
    dirty = [*NEW[:3], *THEIRS[:2], NEW[0].upper()]
    tried = Choices("sentences")
    report = import_file(
        opened("\n".join(dirty).encode(), "a.txt", tried), tried, by=bench.owner, dry_run=True
    )
    assert (report["screened"]["dropped"], Intake.objects.count()) == (3, 1)

    report = load(bench, dirty)
    assert (report["added"], report["screened"]["dropped"]) == (6, 3)
    assert report["screened"]["reasons"].items() >= {"language": 2, "near-duplicate": 1}.items()
    assert Gate(bench.owner, Purpose.TAKE_OUT).filter(Sentence.objects.all()).count() == 106
    assert bench.training_text() == {*CLEAN, *NEW[:3]}
    assert "; screening left out 3 (language 2" in Snapshot.objects.get().contents


def test_with_too_little_text_it_says_so_and_drops_only_rubbish(bench):
    report = load(bench, [*NEW[:3], THEIRS[0], SIGNS])
    assert "too little accepted text in sw" in report["notes"][0]
    assert dropped(bench) == {SIGNS}


def test_a_first_file_is_judged_by_itself_and_may_have_habits(bench):
    numbered = [f"{line} {n * 7919 * 10**40:,} {n * 3571 * 10**40:,}" for n, line in enumerate(CLEAN, 1)]
    load(bench, [*numbered, THEIRS[0]])
    assert dropped(bench) == {THEIRS[0]}


def test_a_file_that_is_mixed_teaches_nothing(bench):
    load(bench, CLEAN)
    load(bench, [*NEW, *THEIRS[:4]])
    assert bench.training_text() == {*CLEAN, *NEW}
    [sample] = Samples(Gate(bench.owner, Purpose.TRAIN)).of(own=True)
    assert sample.texts == {"": CLEAN}


def test_a_snapshot_screens_by_what_is_known_by_then(bench):
    load(bench, [NEW[0], THEIRS[0]])
    assert bench.training_text() == {NEW[0], THEIRS[0]}
    load(bench, CLEAN, trusted=True)
    assert bench.training_text() == {NEW[0], *CLEAN}
    bench.snapshot()
    assert Snapshot.objects.count() == 2
    undoing.undo(Import.objects.order_by("pk").last(), by=bench.owner)
    assert bench.training_text() == {NEW[0], THEIRS[0]}


def test_a_copy_gives_way_to_a_speakers_text_a_translated_line_and_a_test(bench):
    spoken, paired, tested, spare = NEW[:4]
    load(bench, [line.upper() for line in NEW[:4]])
    bench.give(bench.person(), "write", "water", spoken)
    pairs(bench, [(paired, THEIRS[0])])
    load(bench, [tested + " mata"], split="test")
    assert bench.training_text() == {spoken, paired, spare.upper()}


def test_dialects_do_not_repeat_or_outvote_each_other(bench):
    load(bench, CLEAN)
    languages.save_dialect(Dialect(), name="Coast", by=bench.owner)
    load(bench, [CLEAN[0].upper(), THEIRS[0]], dialect="Coast")
    bench.snapshot()
    assert dropped(bench) == set()


def test_a_pair_is_dropped_for_either_side_and_its_sentence_only_for_its_own(bench):
    load(bench, CLEAN, trusted=True)
    short = CLEAN[0].split()[0]
    good = [(NEW[0], THEIRS[0]), (NEW[0], THEIRS[1]), (short, "Yes")]
    report = pairs(bench, [*good, (NEW[1], NEW[1]), (NEW[2], THEIRS[2] * 9), (THEIRS[3], THEIRS[4])])
    assert report["screened"]["dropped"] == 3
    assert report["screened"]["reasons"].items() >= {"copied": 1, "length": 1, "language": 1}.items()
    assert [(row["text"], row["translation"]) for row in bench.snapshot()["parallel"]] == good
    assert bench.training_text() - set(CLEAN) == {*NEW[:3], short}

    assert drops.overrule(drops.find(bench.owner), by=bench.owner) == 3
    assert len(bench.snapshot()["parallel"]) == 6


def test_what_a_person_stands_behind_is_never_dropped(bench):
    load(bench, CLEAN, trusted=True)
    load(bench, THEIRS[:4])
    assert "screened" not in load(bench, [THEIRS[0], THEIRS[9]], trusted=True)
    bench.load(f"text\tlabel\n{THEIRS[1]}\tgood\n", "labelled", task="classify")
    bench.give(bench.person(), "write", "water", THEIRS[10])
    assert bench.training_text() - set(CLEAN) == {*THEIRS[:2], *THEIRS[9:11]}
    load(bench, THEIRS[:4], trusted=True)
    assert dropped(bench) == set()


def test_a_linguist_overrules_on_the_page_and_can_take_it_back(bench):
    load(bench, CLEAN, trusted=True)
    load(bench, [THEIRS[0], THEIRS[1], "<b>Mata</b> " + SIGNS])
    linguist, url = bench.client(bench.person("linguist")), bench.url("corpus/dropped/")
    assert "&lt;b&gt;Mata" in linguist.get(url + "?reason=symbols").text
    first = {"line": [Sentence.objects.get(text=THEIRS[0]).pk, "x"]}
    assert bench.client(bench.person("researcher")).post(url, first).status_code == 403
    with pytest.raises(Forbidden):
        drops.find(bench.person())

    linguist.post(url, first)
    assert [row["own"] for row in linguist.get(url + "?overruled").context["rows"]] == [THEIRS[0]]
    assert bench.training_text() - set(CLEAN) == {THEIRS[0]}
    linguist.post(url + "?overruled", {"all": ""})
    assert bench.training_text() == set(CLEAN)


def test_a_file_in_a_contact_language_is_never_learnt_as_the_projects(bench):
    load(bench, THEIRS[:40], language="en")
    assert "looks like English" in load(bench, invented.neighbour().sentences(100)[60:])["notes"][0]
    load(bench, CLEAN)
    assert bench.training_text() == set(CLEAN)


def test_a_machines_copy_gives_way_to_a_persons(bench):
    load(bench, [line.upper() for line in NEW[:3]], machine=True)
    load(bench, NEW[:3])
    assert bench.training_text() == set(NEW[:3])


def test_short_lines_are_copies_only_if_their_letters_are_the_same(bench):
    lines = ["".join(letters) for letters in product("ሀለመሰረቀ", repeat=4)][1:-1]
    load(bench, [*lines, lines[0] + "!"])
    assert dropped(bench) == {lines[0] + "!"}


def test_digits_that_mark_tones_are_not_rubbish(bench):
    toned = invented.Invented("m n k t w nd s l x y", "a1 e3 i4 o3 u1 a14 i13 a3 a4", seed=3).sentences(300)
    assert "symbols" not in load(bench, toned)["screened"]["reasons"]


def test_a_persons_word_outlasts_what_screening_learns_later(bench):
    pairs(bench, [(THEIRS[0], THEIRS[0]), (THEIRS[1], THEIRS[2] * 9)])
    drops.overrule(drops.find(bench.owner, reason=Reason.COPIED), by=bench.owner)
    checked = Ask(Payload(text=THEIRS[1], note=THEIRS[2] * 9))
    bench.give(bench.person(), "check-pair", checked, {"judgement": "right"}, asked_in="sw", answered_in="en")
    load(bench, THEIRS[3:4])
    line = Sentence.objects.get(text=THEIRS[3])
    judged = Ask(Payload(text=line.text), origin=line.uuid, sources=[line.source_id])
    bench.give(bench.person(), "judge", judged, {"judgement": "right"}, asked_in="sw", drawn_from="sentence")
    load(bench, CLEAN, trusted=True)
    assert [row["text"] for row in bench.snapshot()["parallel"]] == THEIRS[:2]
    assert THEIRS[3] in bench.training_text()


def test_keeping_a_foreign_file_costs_no_good_text_and_can_be_taken_back(bench):
    load(bench, CLEAN[:40])
    foreign = invented.cyrillic().sentences(200)
    assert "unlike the project's earlier text" in load(bench, foreign)["notes"][0]
    drops.overrule(drops.find(bench.owner), by=bench.owner)
    assert bench.training_text() >= set(CLEAN[:40])
    assert drops.overrule(drops.find(bench.owner, overruled=True), keep=False, by=bench.owner) == 200
    assert bench.training_text() == set(CLEAN[:40])


def test_a_translation_must_be_text_in_its_language(bench):
    pairs(bench, zip(CLEAN[:50], THEIRS[:50], strict=True))
    bad = [NEW[9], invented.cyrillic().sentences(1)[0], SIGNS]
    pairs(bench, zip(NEW, [THEIRS[50], *bad], strict=False))
    assert {row.translation.text for row in drops.find(bench.owner, reason=Reason.TRANSLATION)[1]} == set(bad)
