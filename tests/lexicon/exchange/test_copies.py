"""Telling which file, which entry and which version a record comes from."""

import re

import pytest

from lexicon.dictionary import editing
from lexicon.dictionary.duplicates import merging
from lexicon.documents.parts import Field, copy
from lexicon.exchange import undoing
from lexicon.exchange.models import Decision, Import
from tests.lexicon.entries import document, entry, headwords, retype, texts
from tests.lexicon.exchange.test_exchanging import FILES, WORDS, decide, each_format, export, lift, load, undo
from workbench.errors import Refusal
from workbench.projects import consents

sheet, toolbox = FILES["tsv"], FILES["toolbox"]
OTHERS = [("nyota", "star", "far"), ("jua", "sun", "big")]


def annotate(bench, headword, place):
    stored = entry(headword)
    list((edited := copy(stored.whole)).walk())[place].fields.append(Field("note", "ours", "en"))
    editing.save(stored, edited, version=stored.version, by=bench.owner)


@each_format
def test_one_persons_copy_does_not_undo_anothers(bench, format_):
    load(bench, lift(WORDS))
    left = export(bench, format_)
    load(bench, left.replace(b"water", b"rain"))
    assert load(bench, left.replace(b"fire", b"flame")) == (0, 1, 1)
    assert (texts("maji"), texts("moto")) == (["rain"], ["flame"])


@each_format
def test_the_original_file_does_not_undo_what_an_export_brought_back(bench, format_):
    load(bench, original := FILES[format_](WORDS))
    retype(bench.owner, "maji", "cold", "cool")
    load(bench, export(bench, format_).replace(b"stone", b"rock"), "back")
    load(bench, original.replace("fire", "flame"))
    assert (texts("maji", "note"), texts("jiwe"), texts("moto")) == (["cool"], ["rock"], ["flame"])


@each_format
def test_an_edit_made_on_both_sides_is_not_made_again(bench, format_):
    load(bench, lift(WORDS))
    retype(bench.owner, "maji", "cold", "cool")
    theirs = export(bench, format_).replace(b"water", b"rain")
    retype(bench.owner, "maji", "water", "rain")
    load(bench, theirs)
    retype(bench.owner, "maji", "rain", "water")
    load(bench, theirs.replace(b"fire", b"flame"))
    assert texts("maji") == ["water"]


@each_format
def test_withdrawn_work_does_not_come_back_in_an_earlier_export(bench, format_):
    load(bench, lift(WORDS))
    bench.give(speaker := bench.person(), "word", "sap", "maji")
    left = export(bench, format_)
    consents.withdraw(speaker, by=speaker)
    load(bench, left.replace(b"cold", b"cool"), "back")
    assert b"sap" not in export(bench, format_)


@pytest.mark.parametrize(
    ("format_", "record"),
    [("lift", r"<entry (?:(?!</entry>).)*>mti<.*?</entry>"), ("toolbox", r"\\lx mti.*")],
)
def test_an_entry_deleted_from_an_export_is_offered_once(bench, format_, record):
    for word, gloss, _ in WORDS:
        editing.save(None, document(word, gloss), by=bench.owner)
    without = re.sub(record, "", export(bench, format_).decode(), flags=re.S)
    assert (load(bench, without), load(bench, without + "\n")) == ((0, 0, 1), (0, 0, 0))


def test_an_export_finds_its_entries_whatever_files_and_terms_they_came_by(bench):
    load(bench, toolbox(WORDS), "a")
    bench.load(toolbox(OTHERS), "dictionary", "b", visibility="team")
    assert load(bench, export(bench, "toolbox").replace(b"star", b"planet"), "back") == (0, 1, 0)
    assert (entry("nyota").visibility, export(bench, "toolbox")) == ("team", export(bench, "toolbox"))


def test_renumbered_rows_stay_with_their_entries(bench):
    def numbered(words):
        return "id\theadword\tgloss\n" + "".join(f"{n}\t{w}\t{g}\n" for n, (w, g, _) in enumerate(words, 1))

    load(bench, numbered(WORDS))
    annotate(bench, "maji", 0)
    assert load(bench, numbered(OTHERS + WORDS))[::2] == (2, 0)
    assert (texts("maji"), texts("maji", "note")) == (["water"], ["ours"])


def test_a_namesake_that_shares_a_word_or_is_said_to_be_separate_only_adds(bench):
    load(bench, sheet(WORDS))
    load(bench, sheet([("moto", "heat", "warm"), *OTHERS]))
    bench.load(sheet(WORDS).replace("water", "rain"), "dictionary", "words", separate=True)
    assert (texts("moto"), texts("maji"), Decision.objects.count()) == (
        ["fire", "heat"],
        ["water", "rain"],
        0,
    )


def test_a_deletion_and_an_addition_elsewhere_are_not_an_edit(bench):
    crab, sit, coal = ("kaa", "crab", "animal"), ("kaa", "sit", "verb"), ("kaa", "coal", "fuel")
    senses = "\\lx pia\n\\sn 1\n\\ge {}\n\\sn 2\n\\ge {}\n"
    load(bench, toolbox([*WORDS, crab, sit]) + senses.format("top", "also"))
    annotate(bench, "pia", 1)
    assert load(bench, toolbox([*WORDS, sit, coal]) + senses.format("also", "all")) == (1, 1, 2)
    assert [sense.text("gloss") for sense in entry("pia").whole.parts if sense.text("note")] == ["top"]


def test_a_word_list_takes_back_only_the_sense_that_it_added(bench):
    load(bench, lift(WORDS), "a")
    load(bench, sheet([("maji", "sap", ""), *OTHERS]))
    load(bench, sheet(OTHERS))
    decide(bench, take_theirs=True)
    assert texts("maji") == ["water"]


@each_format
def test_what_waits_follows_the_latest_copy(bench, format_):
    load(bench, first := FILES[format_](WORDS))
    retype(bench.owner, "maji", "water", "juice")
    load(bench, FILES[format_](WORDS[:3]).replace("water", "rain"))
    load(bench, first.replace("water", "snow"))
    assert decide(bench, take_theirs=True) == 1
    assert (texts("maji"), len(headwords())) == (["snow"], 4)


def test_a_value_that_is_back_in_the_file_is_not_deleted(bench):
    load(bench, first := toolbox(WORDS))
    load(bench, first.replace("\\nt cold\n", ""))
    load(bench, first + "\n")
    assert not Decision.objects.exists()


@each_format
def test_changes_to_a_merged_entry_reach_the_one_that_stayed(bench, format_):
    load(bench, first := FILES[format_]([*WORDS, ("majii", "liquid", "wet")]))
    merging.merge(entry("maji"), entry("majii"), by=bench.owner)
    with pytest.raises(Refusal, match="undo those merges"):
        undo(bench)
    assert load(bench, first.replace("liquid", "fluid").replace("water", "rain")) == (0, 2, 0)
    assert texts("maji") == ["rain", "fluid"]


def test_a_record_that_two_files_gave_belongs_to_both(bench):
    load(bench, toolbox(WORDS), "a")
    load(bench, second := toolbox([WORDS[0], *OTHERS]), "b")
    undoing.undo(Import.objects.earliest("pk"), by=bench.owner)
    assert load(bench, second.replace("cold", "cool"), "b") == (0, 1, 0)
    assert headwords() == ["jua", "maji", "nyota"]


def test_undoing_an_import_undoes_the_decisions_that_took_its_side(bench):
    load(bench, toolbox(WORDS))
    load(bench, toolbox(WORDS[:3]))
    decide(bench, take_theirs=True)
    undo(bench)
    assert "mti" in headwords()


def test_a_copy_that_is_cut_short_or_on_other_terms_is_refused(bench):
    load(bench, whole := toolbox(WORDS))
    with pytest.raises(Refusal, match="cut short"):
        load(bench, whole[: whole.index("ard")])
    with pytest.raises(Refusal, match="whose visibility is “members”"):
        bench.load(whole.replace("water", "rain"), "dictionary", visibility="public")
    assert (texts("jiwe", "note"), len(headwords())) == (["hard"], 4)


def test_a_record_copied_with_its_stamp_is_a_new_entry(bench):
    load(bench, toolbox(WORDS))
    before, left = entry("moto").pk, export(bench, "toolbox").decode()
    record = left[left.index("\\lx moto") : left.index("\\lx mti")]
    copied = record.replace("moto", "baridi").replace("fire", "chill")
    assert load(bench, left.replace(record, copied + record), "back") == (1, 0, 0)
    assert entry("moto").pk == before


def test_a_headword_corrected_there_meets_a_gloss_corrected_here(bench):
    load(bench, first := toolbox(WORDS))
    retype(bench.owner, "mti", "tree", "wood")
    assert load(bench, first.replace("mti", "m-ti")) == (0, 1, 0)
    assert texts("m-ti") == ["wood"]


def test_what_flex_keeps_from_publication_is_not_made_public(bench):
    marked = lift(WORDS).replace("<sense>", '<trait name="do-not-publish-in" value="Main"/><sense>', 1)
    bench.load(marked, "dictionary", visibility="public")
    assert (entry("maji").visibility, entry("moto").visibility) == ("members", "public")
