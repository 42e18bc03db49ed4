"""A file that comes again, against all that the editor can have done meanwhile."""

import random

import pytest

from lexicon.corpus.models import Document
from lexicon.texts import documents, editing
from lexicon.texts.models import Line
from tests.lexicon.exchange.test_interlinear import RETURNING, STORY, export, glosses, lines, load, undo_last
from tests.lexicon.lines import blank, gloss, text
from workbench.projects import consents, erasure


def written():
    return [line.phrase.text for line in lines()]


def rivals():
    return [line.rival is not None for line in lines()]


def notes(bench, content, name="soko.txt", **choices):
    return " ".join(bench.load(content, "interlinear", name, **choices)["notes"])


def settle(bench, place, take):
    editing.settle(line := lines()[place], take=take, version=line.version, by=bench.owner)


class Editor:
    """Edits at random, in words that are each used once."""

    def __init__(self, bench, seed):
        self.bench, self.random = bench, random.Random(seed)

    def word(self):
        return "".join(self.random.choices("bcdfghjklmnpqrstvwxz", k=7))

    def file(self):
        sentences = [[self.word() for _ in range(3)] for _ in range(5)]
        return "".join(
            f"\\t {' '.join(s)}\n\\g {' '.join(s).upper()}\n\\l {self.word()}\n\n" for s in sentences
        )

    def edit(self):
        standing, by = lines(), self.bench.owner
        line = self.random.choice(standing)
        seen = {"version": line.version, "by": by}
        action = self.random.choice(
            ["gloss", "retype", "translate", "split", "join", "delete", "add", "back"]
        )
        if action == "gloss":
            gloss(self.bench, line, 0, "", self.word())
        elif action == "retype":
            editing.describe(line, {"text": f"{line.phrase.text} {self.word()}"}, **seen)
        elif action == "translate":
            editing.describe(line, {"translation:en": self.word()}, **seen)
        elif action == "split" and line.words > 1:
            editing.split(line, 1, **seen)
        elif action == "join" and line != standing[-1]:
            editing.join(line, **seen)
        elif action == "delete" and len(standing) > 3:
            editing.delete(line, **seen)
        elif action == "add":
            editing.add(
                line.document, {"text": f"{self.word()} {self.word()}"}, beside=line, before=False, by=by
            )
        elif action == "back":
            editing.restore(self.random.choice(list(Line.objects.order_by("pk"))), 1, by=by)


def content():
    return [
        (
            line.pk,
            line.phrase.text,
            line.phrase.translations,
            [w.glosses for w in line.phrase.words if w.glosses],
        )
        for line in lines()
    ]


@pytest.mark.parametrize("seed", [*range(5), 33, 36, 39])
def test_no_old_copy_reverts_doubles_or_brings_back_anything(bench, seed):
    editor, copies = Editor(bench, seed), []
    if seed % 3:
        load(bench, first := editor.file())
        copies.append(first.encode())
    else:
        text(bench, "\n".join(f"{editor.word()} {editor.word()}.\t{editor.word()}" for _ in range(5)))
    for turn in range(1, 5):
        for _ in range(4):
            editor.edit()
        before = content()
        if copies:
            load(bench, editor.random.choice(copies) + b"\n" * turn, "soko.txt")
        assert content() == before
        for place in (place for place, waits in enumerate(rivals()) if waits):
            settle(bench, place, take=False)
        copies.append(export(bench, editor.random.choice(RETURNING)))


@pytest.mark.parametrize("format_", RETURNING)
def test_an_older_export_brings_its_own_change_and_only_offers_what_was_corrected_since(bench, format_):
    text(bench, "Watoto wanacheza.\tThey play.\nMvua inanyesha.\tIt rains.")
    gloss(bench, lines()[0], 0, "wa-toto", "PL-infant")
    older = export(bench, format_).replace(b"They play", b"Kids play")
    gloss(bench, lines()[0], 0, "wa-toto", "PL-child")
    export(bench, format_)
    assert load(bench, older, "back") == (0, 1, 1)
    assert (glosses()[0].strip(), lines()[0].phrase.translations) == ("PL-child", {"en": "Kids play."})
    assert rivals() == [True, False]
    settle(bench, 0, take=False)
    load(bench, older + b"\n", "back")
    assert rivals() == [False, False]


def test_taking_the_files_keeps_what_its_format_lacks_and_what_was_edited_meanwhile(bench):
    load(bench, STORY)
    left = export(bench, "backslash").replace(b"PRS-play", b"PRS-dance")
    gloss(bench, lines()[0], 1, "wa-na-cheza", "3PL-PRS-frolic")
    load(bench, left, "back")
    gloss(bench, lines()[0], 0, "wa-toto", "PL-kid")
    settle(bench, 0, take=True)
    assert (glosses()[0], lines()[0].phrase.start, lines()[0].phrase.id) == ("PL-kid 3PL-PRS-dance", 500, "1")


def test_elans_own_numbering_is_no_difference_to_decide(bench):
    load(bench, STORY)
    first = export(bench, "elan")
    undo_last(bench)
    load(bench, first)
    for _ in range(3):
        added = editing.add(
            Document.objects.last(), {"text": "a b"}, beside=lines()[0], before=True, by=bench.owner
        )
        load(bench, export(bench, "elan"))
        editing.split(added, 1, version=lines()[0].version, by=bench.owner)
        load(bench, export(bench, "elan"))
    assert rivals() == [False] * 9


def test_an_undecided_difference_outlasts_the_files_next_change(bench):
    load(bench, STORY)
    gloss(bench, lines()[0], 1, "wa-na-cheza", "3PL-PRS-frolic")
    load(bench, changed := STORY.replace("PRS- play", "PRS- dance"))
    load(bench, changed.replace("are playing", "dance"))
    settle(bench, 0, take=True)
    assert (glosses()[0], lines()[0].phrase.translations["en"]) == (
        "PL-child 3PL-PRS-dance",
        "The children dance.",
    )


def test_a_sentence_retyped_in_a_copy_without_glosses_keeps_those_of_its_other_words(bench):
    load(bench, STORY)
    load(bench, "\\t watoto wanacheza leo\n\n\\t mtoto analala\n\n\\t mvua inanyesha\n")
    assert (written()[0], glosses()[0]) == ("watoto wanacheza leo", "PL-child 3PL-PRS-play ")


def test_a_sentence_that_the_file_has_again_is_no_longer_offered_for_deletion(bench):
    load(bench, STORY)
    load(bench, STORY[: STORY.index("\\ref 3")])
    load(bench, STORY + "\n")
    assert rivals() == [False] * 3


def test_a_change_to_a_sentence_that_was_joined_here_is_reported(bench):
    load(bench, STORY)
    editing.join(lines()[1], version=1, by=bench.owner)
    assert "deleted or joined here: 1." in notes(bench, STORY.replace("Rain is falling", "It rains"))
    assert len(lines()) == 2


def test_a_new_sentence_with_a_corrected_ones_number_does_not_take_its_line(bench):
    load(bench, STORY)
    gloss(bench, lines()[2], 0, "mvua", "shower")
    added = "\\ref 3\n\\tx jua\n\\mb jua\n\\ge sun\n\n\\ref 4"
    load(bench, STORY.replace("\\ref 3", added).replace("tx mvua inanyesha", "tx mvua inanyeshaa"))
    assert glosses()[2:] == ["sun", "shower 9-PRS-fall"]


def test_a_repeated_sentence_is_paired_by_its_place(bench):
    file = "".join(f"\\t {each}\n\n" for each in ("moja", "ndiyo", "mbili", "ndiyo", "tatu"))
    load(bench, file)
    load(bench, file.replace("\\t ndiyo\n\n", "", 1))
    assert (written(), rivals()) == (["moja", "ndiyo", "mbili", "ndiyo", "tatu"], [False, True, *[False] * 3])


def test_what_an_undone_import_brought_can_be_imported_again(bench):
    load(bench, STORY)
    gloss(bench, lines()[1], 0, "m-toto", "SG-kid")
    undo_last(bench)
    assert load(bench, STORY) == (2, 0, 1)
    for _ in range(2):
        assert load(bench, STORY.replace("PRS- play", "PRS- dance")) == (0, 1, 2)
        undo_last(bench)
    assert glosses() == ["PL-child 3PL-PRS-play", "SG-kid 3SG-PRS-sleep", "rain 9-PRS-fall"]


def test_a_deleted_text_stays_deleted_and_a_renamed_one_keeps_its_name(bench):
    load(bench, STORY)
    documents.describe(
        Document.objects.get(), title="Market", dialect=None, visibility="team", by=bench.owner
    )
    documents.delete(Document.objects.get(), by=bench.owner)
    changed = STORY.replace("PRS- play", "PRS- dance")
    assert "deleted here, until you restore them: 1." in notes(bench, changed)
    documents.restore(Document.objects.get(), by=bench.owner)
    assert load(bench, changed) == (0, 1, 2)
    assert Document.objects.get().title == "Market"


@pytest.mark.parametrize("format_", RETURNING)
def test_an_export_of_many_texts_comes_back_to_each(bench, format_):
    load(bench, STORY)
    load(bench, "\\t jua kali\n\\g sun hot\n", "jua.txt")
    text(bench, "Habari za leo.\nNzuri sana.")
    assert load(bench, export(bench, format_), "back") == (0, 0, 6)


def test_texts_that_share_an_id_each_come_back_to_their_own(bench):
    one = (
        '<interlinear-text guid="3f2a1c9e-0b7d-4e55-9a10-6c1d2e3f4a5b"><paragraphs><paragraph><phrases>'
        '<phrase><item type="txt" lang="sw">{}</item></phrase></phrases></paragraph></paragraphs>'
        "</interlinear-text>"
    )
    file = f"<document>{one.format('jua kali')}{one.format('mvua inanyesha')}</document>"
    load(bench, file)
    assert load(bench, file + "\n") == (0, 0, 2)


def test_one_list_asked_of_two_speakers_is_two_texts_though_the_files_share_a_name(bench):
    file = (
        '<document><interlinear-text><paragraphs><paragraph><phrases><phrase speaker="{0}">'
        '<item type="txt" lang="sw">jua kali</item></phrase></phrases></paragraph></paragraphs>'
        '<media-files><media guid="1" location="{0}.wav"/></media-files></interlinear-text></document>'
    )
    assert [load(bench, file.format(speaker)) for speaker in "AB"] == [(1, 0, 0)] * 2
    assert load(bench, file.format("A") + "\n") == (0, 0, 1)


def test_a_copy_of_a_speakers_lines_rests_on_their_consent_and_never_returns_without_it(bench):
    bench.give(speaker := bench.person(), "sentence", "I am reading.", "Ninasoma.")
    documents.from_sentences(blank(bench), 1, by=bench.owner)
    left = export(bench, "flextext")
    load(bench, left, "copy", separate=True, visibility="public")
    assert [(line.source.people.get(), line.visibility) for line in lines()] == [(speaker, "members")] * 2
    consents.withdraw(speaker, by=speaker)
    assert "withheld or erased" in notes(bench, left + b"\n", separate=True)
    erasure.apply(speaker)
    assert "withheld or erased" in notes(bench, left + b"\n\n", separate=True)
    assert not Line.objects.exists()


def test_another_projects_export_brings_its_new_sentences(bench):
    phrase = (
        '<phrase guid="3f2a1c9e-0b7d-8e55-9a10-6c1d2e3f4a5{}"><item type="txt" lang="sw">{}</item></phrase>'
    )
    file = "<document><interlinear-text><paragraphs><paragraph><phrases>{}</phrases></paragraph></paragraphs>"
    file += "</interlinear-text></document>"
    load(bench, file.format(first := phrase.format(1, "jua kali")))
    assert load(bench, file.format(first + phrase.format(2, "mvua inanyesha"))) == (1, 0, 1)


def test_lines_of_two_imports_keep_a_files_licence_when_joined(bench):
    load(bench, STORY[: STORY.index("\\ref 3")], licence="CC BY 4.0")
    load(bench, STORY, licence="CC BY 4.0")
    assert editing.join(lines()[1], version=1, by=bench.owner).source.licence == "CC BY 4.0"
