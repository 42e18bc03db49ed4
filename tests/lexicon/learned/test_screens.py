"""`kusanya screen` learns from what the gate lets through, and answers every line."""

import io
import json

import pytest
from django.core.management import call_command

from lexicon.corpus.models import Sentence
from lexicon.exchange import undoing
from lexicon.exchange.models import Import
from lexicon.learned.models import Build
from lexicon.learned.samples import Samples
from tests.lexicon import invented
from workbench.errors import Refusal
from workbench.projects import consents, erasure
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose

OURS, THEIRS = invented.ours().sentences(110), invented.neighbour().sentences(5)


def load(bench, lines, **choices):
    bench.load("\n".join(lines), "sentences", "text.txt", **choices)


def run(bench, lines, *options):
    (file := bench.folder / "input.txt").write_text("\n".join(lines) + "\n")
    call_command(
        "screen", "swahili", file, *options, stdout=(out := io.StringIO()), stderr=(err := io.StringIO())
    )
    return out.getvalue().splitlines(), err.getvalue()


def keeps(bench, *lines):
    return [json.loads(line)["keep"] for line in run(bench, lines)[0]]


def test_each_line_gets_a_verdict_and_each_reason_a_count(bench):
    load(bench, OURS[:100])
    lines = [OURS[100], "", OURS[100], OURS[0]]
    printed, told = run(bench, lines)
    assert list(map(json.loads, printed)) == [
        {"keep": True, "reasons": []},
        {"keep": False, "reasons": ["empty"]},
        {"keep": False, "reasons": ["duplicate"]},
        {"keep": True, "reasons": []},
    ]
    assert told.endswith("Kept 2 of 4 lines. Reasons: empty 1, duplicate 1.\n")
    assert run(bench, lines, "--kept")[0] == [OURS[100], OURS[0]]


def test_the_build_is_kept_until_the_records_change(bench):
    assert "too little accepted text in sw" in run(bench, THEIRS)[1]
    build = Build.objects.get().pk
    assert (keeps(bench, THEIRS[0]), Build.objects.get().pk) == ([True], build)
    load(bench, OURS[:100])
    assert keeps(bench, THEIRS[0], OURS[100]) == [False, True]
    undoing.undo(Import.objects.get(), by=bench.owner)
    assert keeps(bench, THEIRS[0]) == [True]


def test_a_dictionary_alone_teaches_it(bench):
    rows = [f"{word}\tthing" for word in invented.ours().words[:300]]
    bench.load("\n".join(["headword\tgloss", *rows]), "dictionary")
    assert keeps(bench, THEIRS[0], OURS[0]) == [False, True]


def test_a_cousin_is_told_apart_once_the_project_has_some_of_its_text(bench):
    cousin = invented.cousin().sentences(130)
    load(bench, OURS[:100])
    load(bench, cousin[:100], language="rw")
    assert keeps(bench, *cousin[100:], *OURS[100:]) == [False] * 30 + [True] * 10


def test_pairs_are_held_to_the_lengths_of_the_accepted_ones(bench):
    bench.load("text\ttranslation\n" + "\n".join(f"{t}\t{'so ' * len(t)}" for t in OURS[:100]), "parallel")
    line = OURS[100]
    printed, _ = run(bench, [f"{line}\t{'so ' * len(line)}", f"{line}\t{'x' * len(line)}", line], "--pairs")
    assert [json.loads(each)["reasons"] for each in printed] == [[], ["length"], ["empty"]]


def test_it_learns_no_test_text_and_none_from_a_machine(bench):
    load(bench, OURS[:3])
    load(bench, OURS[2:4], split="test")
    load(bench, OURS[4:6], machine=True)
    [sample] = Samples(Gate(bench.owner, Purpose.TRAIN)).of(own=True)
    assert sample.texts == {"": OURS[:2]}


def test_it_follows_a_speakers_consent_and_is_deleted_with_their_work(bench):
    bench.give(speaker := bench.person(), "sentence", "The children play.", OURS[0])
    run(bench, THEIRS)
    source = Sentence.objects.get(text=OURS[0]).source_id
    assert source in Build.objects.get().sources
    consents.withdraw(speaker, by=speaker)
    run(bench, THEIRS)
    assert source not in Build.objects.get().sources
    consents.give([Purpose.TRAIN], by=speaker)
    run(bench, THEIRS)
    erasure.apply(speaker)
    assert not Build.objects.exists()


@pytest.mark.parametrize("option", ["--language", "--dialect", "--gloss-language"])
def test_what_the_project_lacks_is_refused(bench, option):
    with pytest.raises(Refusal, match="The project has no"):
        run(bench, THEIRS, option, "yo")


def test_it_can_name_each_lines_language(bench):
    load(bench, OURS[:100])
    printed = map(json.loads, run(bench, [OURS[100], THEIRS[0], "12345"], "--identify")[0])
    assert [(line["language"], line["confidence"]) for line in printed] == [("sw", 1), ("und", 0), ("und", 0)]
