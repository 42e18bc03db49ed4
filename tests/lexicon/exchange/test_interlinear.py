"""Interlinear texts in, out and back in."""

import io
import zipfile

import pytest

from lexicon.corpus.models import Document, Sentence, Translation
from lexicon.exchange import exporting, undoing
from lexicon.exchange.models import Import
from lexicon.learned import evidence
from lexicon.texts import store
from lexicon.texts.models import Line
from workbench.errors import Refusal
from workbench.projects import consents, erasure, sources
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Channel, Purpose

RETURNING = ["flextext", "elan", "toolbox", "backslash"]
STORY = r"""\id soko
\ref 1
\ELANBegin 0.500
\ELANEnd 2.250
\ELANParticipant A
\tx watoto    wanacheza
\mb wa- toto  wa-  na-  cheza
\ge PL- child 3PL- PRS- play
\ft The children are playing.

\ref 2
\tx mtoto     analala
\mb m-  toto  a-   na-  lala
\ge SG- child 3SG- PRS- sleep
\ft The child is sleeping.

\ref 3
\tx mvua inanyesha
\mb mvua i- na-  nyesha
\ge rain 9- PRS- fall
\ft Rain is falling.
"""


def load(bench, text, name="soko.txt", **choices):
    report = bench.load(text, "interlinear", name, **choices)
    return report["added"], report["updated"], report["unchanged"]


def export(bench, format_, kind="interlinear"):
    exporting.export(format_, out := io.BytesIO(), by=bench.owner, kind=kind)
    return out.getvalue()


def lines():
    return list(Line.objects.filter(status="accepted").order_by("document", "position"))


def glosses():
    return [" ".join(word.glosses for word in line.phrase.words) for line in lines()]


def regloss(bench, place, word, gloss):
    line = lines()[place]
    line.phrase.words[word].morphs[-1].gloss = gloss
    store.save([line], Change.objects.create(by=bench.owner, action="glossed"))


def undo_last(bench):
    return undoing.undo(Import.objects.filter(change__undone_by=None).latest("pk"), by=bench.owner)


def test_a_text_is_stored_with_its_times_and_mirrored_as_sentences_and_translations(bench):
    assert load(bench, STORY) == (3, 0, 0)
    first = lines()[0].phrase
    assert (first.speaker, first.start, first.end) == ("A", 500, 2250)
    assert glosses()[0] == "PL-child 3PL-PRS-play"
    pairs = Translation.objects.order_by("pk").values_list("sentence__text", "translation__text")
    assert pairs[1] == ("mtoto analala", "The child is sleeping.")
    assert "mvua inanyesha" in bench.training_text()


def test_a_repeated_sentence_keeps_each_of_its_places(bench):
    again = STORY + STORY[STORY.index("\\ref 2") : STORY.index("\\ref 3")].replace("ref 2", "ref 4")
    assert load(bench, again) == (4, 0, 0)
    assert load(bench, again.replace("\n", "\r\n")) == (0, 0, 4)


def test_a_changed_copy_updates_by_id_and_keeps_edits_made_here(bench):
    load(bench, STORY)
    regloss(bench, 0, 0, "kid")
    changed = STORY.replace("PRS- play", "PRS- dance").replace("is sleeping", "sleeps")
    assert load(bench, changed, "renamed.txt") == (0, 2, 1)
    assert glosses()[0] == "PL-kid 3PL-PRS-dance"
    assert Document.objects.count() == 1
    assert Sentence.objects.filter(text="The child sleeps.").exists()
    assert not Sentence.objects.filter(text="The child is sleeping.").exists()

    assert undo_last(bench).endswith("2 taken back.")
    assert glosses()[0] == "PL-kid 3PL-PRS-play"
    assert lines()[1].phrase.translations == {"en": "The child is sleeping."}


def test_what_both_sides_changed_stands_as_it_is_here_and_waits_for_a_decision(bench):
    load(bench, STORY)
    regloss(bench, 0, 1, "frolic")
    report = bench.load(STORY.replace("PRS- play", "PRS- dance"), "interlinear", "soko.txt")
    assert "changed both here and in the file" in report["notes"][-1]
    assert glosses()[0] == "PL-child 3PL-PRS-frolic"
    assert lines()[0].rival["words"][1]["morphs"][2]["gloss"] == "dance"


def test_a_file_cut_short_deletes_nothing(bench):
    load(bench, STORY)
    assert load(bench, STORY[: STORY.index("\\ref 3")]) == (0, 0, 2)
    assert [line.rival for line in lines()] == [None, None, {}]


def test_a_sentence_added_in_the_middle_takes_its_place_though_the_rest_are_renumbered(bench):
    load(bench, STORY)
    regloss(bench, 1, 0, "kid")
    added = "\\ref 2\n\\tx jua\n\\mb jua\n\\ge sun\n\\ft The sun.\n\n\\ref 3"
    assert load(bench, STORY.replace("ref 3", "ref 4").replace("\\ref 2", added))[0] == 1
    assert glosses()[1:3] == ["sun", "SG-kid 3SG-PRS-sleep"]


def test_another_text_with_the_same_name_and_id_is_another_text(bench):
    load(bench, STORY)
    other = "\\id soko\n\\ref 1\n\\tx jua kali\n\\mb jua kali\n\\ge sun hot\n\\ft The sun is hot.\n"
    assert load(bench, other) == (1, 0, 0)
    assert Document.objects.count() == 2


@pytest.mark.parametrize("format_", RETURNING)
def test_an_export_comes_back_unchanged_and_an_edit_to_it_changes_only_that(bench, format_):
    load(bench, STORY)
    regloss(bench, 2, 0, "shower")
    before, left = [line.phrase for line in lines()], export(bench, format_)
    assert load(bench, left, "back") == (0, 0, 3)
    assert load(bench, left.replace(b"play", b"romp", 1), "back") == (0, 1, 2)
    after = [line.phrase for line in lines()]
    assert (after[1:], after[0].start, after[0].speaker) == (before[1:], 500, "A")
    assert "romp" in glosses()[0] + after[0].translations["en"]
    assert not any(line.rival is not None for line in lines())


def test_a_copy_with_no_glosses_or_no_morphemes_takes_nothing_away(bench):
    whole = "\\t watoto wanacheza\n\\m wa-toto wa-na-cheza\n\\g PL-child 3PL-PRS-play\n\\l They play.\n"
    load(bench, whole)
    assert load(bench, whole.replace("\\m wa-toto wa-na-cheza\n", "")) == (0, 0, 1)
    assert load(bench, whole.replace("PL-child 3PL-PRS-play", ""))[0] == 0
    assert [morph.gloss for morph in lines()[0].phrase.words[0].morphs] == ["PL", "child"]


def test_a_misaligned_line_is_reported_and_its_sentence_kept(bench):
    text = "\\t mtoto analala\n\\m m-toto a-na-lala\n\\g SG-child\n\\l The child sleeps.\n"
    report = bench.load(text, "interlinear", "a.txt")
    assert (report["read"], report["added"], len(report["skipped"])) == (1, 1, 1)
    assert (lines()[0].confirmed, export(bench, "backslash").decode().strip()) == (0, text.strip())


def test_undoing_an_import_keeps_the_sentences_that_were_edited(bench):
    load(bench, STORY)
    regloss(bench, 1, 0, "kid")
    assert "2 taken back. 1 stay" in undo_last(bench)
    assert glosses() == ["SG-kid 3SG-PRS-sleep"]
    assert bench.training_text() == {"mtoto analala"}


def test_a_test_set_is_not_learnt_from_even_when_it_comes_later(bench):
    load(bench, STORY)
    bench.load("mtoto analala\tA child sleeps.\nkuna mvua\tRain is falling.", "parallel", **TEST_PAIRS)
    found = evidence.gather(Gate(bench.owner, Purpose.TRAIN), evidence.main_pair(bench.project))
    assert [phrase.text for phrase in found.phrases] == ["watoto wanacheza"]


TEST_PAIRS = {"split": "test", "columns": ["text", "translation"]}


def spoken(bench, speaker):
    line = lines()[0]
    line.phrase.text, line.phrase.id, line.phrase.words = "siri yangu kubwa", "", []
    source = sources.of(speaker, Channel.WEB)
    change = Change.objects.create(by=bench.owner, action="added")
    store.save([store.new(line.document, line.phrase, 3, source_id=source.pk)], change)


def test_a_speakers_line_leaves_only_with_their_consent_and_does_not_return_once_erased(bench):
    load(bench, STORY)
    spoken(bench, speaker := bench.person())
    left = export(bench, "flextext")
    assert b"siri yangu" in left
    consents.withdraw(speaker, by=speaker)
    assert b"siri" not in export(bench, "flextext")
    erasure.apply(speaker)
    assert "erased" in bench.load(left, "interlinear", "back.flextext")["notes"][-1]
    assert not Sentence.objects.filter(text__contains="siri").exists()


def test_several_texts_go_to_elan_as_a_zip_that_comes_back(bench):
    load(bench, STORY)
    load(bench, "\\t jua kali\n\\g sun hot\n\\l The sun is hot.\n", "jua.txt")
    left = export(bench, "elan")
    assert zipfile.ZipFile(io.BytesIO(left)).namelist() == ["001-soko.eaf", "002-jua.eaf"]
    assert load(bench, left, "back.zip") == (0, 0, 4)


@pytest.mark.parametrize("format_", ["csv", "tsv", "xlsx"])
def test_translations_leave_as_text_and_come_back_the_same(bench, format_):
    bench.load("text\ttranslation\n- Ndiyo, mama\t=Yes, mother\nMvua inanyesha\tIt rains", "parallel")
    left = export(bench, format_, "parallel")
    assert format_ == "xlsx" or b"'=Yes" in left
    report = bench.load(left, "parallel", f"back.{format_}")
    assert (report["added"], report["unchanged"]) == (0, 2)
    assert export(bench, "txt", "sentences") == b"- Ndiyo, mama\nMvua inanyesha\n"


def test_an_export_of_nothing_or_in_the_wrong_format_is_refused(bench):
    with pytest.raises(Refusal, match="no sentences to export"):
        export(bench, "flextext")
    with pytest.raises(Refusal, match="choose flextext, elan"):
        export(bench, "lift")
