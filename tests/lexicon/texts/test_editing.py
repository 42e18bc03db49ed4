import pytest

from lexicon.corpus.models import Document, Sentence
from lexicon.documents.interlinear import Word
from lexicon.texts import editing, store
from tests.lexicon.lines import gloss, glosses, lines, text, written
from tests.servers import at_once
from workbench.errors import Refusal
from workbench.projects.revisions import EditConflict

FILE = r"""\t Watoto wanasoma.
\m wa-toto wa-na-soma
\g PL-child 3PL-PRS-read
\l Children read.

\t Ndiyo.
"""


def describe(bench, line, **changed):
    return editing.describe(line, changed, version=line.version, by=bench.owner)


def imported(bench, content=FILE):
    bench.load(content, "interlinear", "story.txt")
    return Document.objects.get()


def test_retyping_keeps_the_analyses_of_the_words_that_stay(bench):
    line = lines(imported(bench))[0]
    describe(bench, line, text="Leo wanasoma watoto, sana.")
    assert [pair for pair in glosses(line) if pair[1]] == [
        ("wanasoma", "3PL-PRS-read"),
        ("watoto", "PL-child"),
    ]
    line = describe(bench, lines(line.document)[0], text="Leo wanaandika watoto")
    assert glosses(line) == [("Leo", ""), ("wanaandika", ""), ("watoto", "PL-child")]
    assert line.sentence.text == "Leo wanaandika watoto"


def test_words_spelt_otherwise_than_the_text_outlive_retyping_and_splitting(bench):
    [line] = lines(text(bench, "Нэлки эдӯ балдычам."))
    line.phrase.words = [
        Word("nəlki", gloss="spring"),
        Word("ədū", gloss="here"),
        Word("baldičam", gloss="born"),
    ]
    store.save([line], line.change)
    line = describe(bench, line, text="Нэлки би эдӯ балдычам.")
    assert glosses(line) == [("nəlki", "spring"), ("би", ""), ("ədū", "here"), ("baldičam", "born")]
    second = editing.split(line, 3, version=line.version, by=bench.owner)
    assert (second.phrase.text, glosses(second)) == ("балдычам.", [("baldičam", "born")])


def test_two_editors_changes_to_one_sentence_both_stand(committed):
    [line] = lines(text(committed, "Mama anapika chakula."))
    at_once(
        lambda: gloss(committed, line, 0, "mama", "mother"),
        lambda: gloss(committed, line, 2, "ch-akula", "CL7-food"),
        lambda: describe(committed, line, text="Leo mama anapika chakula."),
        lambda: describe(committed, line, **{"translation:en": "Mother cooks."}),
    )
    assert glosses(line) == [
        ("Leo", ""),
        ("mama", "mother"),
        ("anapika", ""),
        ("chakula", "CL7-food"),
        (".", ""),
    ]
    assert lines(line.document)[0].phrase.translations == {"en": "Mother cooks."}


def test_a_change_to_what_another_just_changed_is_refused(bench):
    [stale] = lines(text(bench, "Mama anapika."))
    describe(bench, gloss(bench, stale, 0, "mama", "mother"), text="Mama.", speaker="A")
    for act, said in [
        (lambda: gloss(bench, stale, 0, "mama", "mum"), "as “mother”"),
        (lambda: gloss(bench, stale, 1, "anapika", "cooks"), "taken “anapika” out"),
        (lambda: describe(bench, stale, speaker="B"), "speaker"),
        (lambda: editing.delete(stale, version=1, by=bench.owner), "just changed"),
    ]:
        with pytest.raises(EditConflict, match=said):
            act()
    assert gloss(bench, stale, 0, "mama", "mother").version == 3


def test_splitting_and_joining_lose_nothing(bench):
    story = text(bench, "Alisema “njoo hapa”.\tHe said come here.\nMwisho.")
    line = gloss(bench, describe(bench, lines(story)[0], start=0, end=900, speaker="A"), 2, "njoo", "come")
    before = line.phrase
    second = editing.split(line, 2, version=line.version, by=bench.owner)
    assert written(story) == ["Alisema", "“njoo hapa”.", "Mwisho."]
    assert glosses(second)[1] == ("njoo", "come")
    assert [(each.phrase.start, each.phrase.end) for each in lines(story)[:2]] == [(0, None), (None, 900)]
    mirrors = Sentence.objects.filter(writing_system__own=True).order_by("position")
    assert [sentence.text for sentence in mirrors] == written(story)
    first = lines(story)[0]
    assert editing.join(first, version=first.version, by=bench.owner).phrase == before
    assert len(lines(story)) == 2


def test_what_makes_no_sense_is_refused(bench):
    [line] = lines(text(bench, "Moja mbili"))
    for act, said in [
        (lambda: describe(bench, line, text=""), "needs its text"),
        (lambda: describe(bench, line, start=5, end=5), "end before"),
        (lambda: describe(bench, line, note="a" * 5001), "up to 5,000"),
        (lambda: editing.split(line, 0, version=1, by=bench.owner), "first word"),
        (lambda: editing.join(line, version=1, by=bench.owner), "last sentence"),
        (lambda: editing.restore(line, 9, by=bench.owner), "no version 9"),
    ]:
        with pytest.raises(Refusal, match=said):
            act()


def test_adding_deleting_and_restoring_keep_the_order(bench):
    story = text(bench, "B.\nD.")
    b, _ = lines(story)
    for letter, beside, before in [("A.", b, True), ("C.", b, False), ("E.", None, False)]:
        editing.add(story, {"text": letter}, beside=beside, before=before, by=bench.owner)
    editing.delete(describe(bench, b, text="Be."), version=2, by=bench.owner)
    assert written(story) == ["A.", "C.", "D.", "E."]
    editing.restore(b, 1, by=bench.owner)
    assert written(story) == ["A.", "B.", "C.", "D.", "E."]


@pytest.mark.parametrize(("take", "word", "count"), [(True, "PL-kid", 1), (False, "CL2-child", 2)])
def test_a_settled_difference_is_not_raised_again(bench, take, word, count):
    story = imported(bench)
    gloss(bench, lines(story)[0], 0, "wa-toto", "PL-infant")
    gloss(bench, lines(story)[0], 0, "wa-toto", "CL2-child")
    changed = FILE.replace("PL-child", "PL-kid").partition("\n\n")[0]
    imported(bench, changed)
    for line in lines(story):
        editing.settle(line, take=take, version=line.version, by=bench.owner)
    imported(bench, changed + "\n")
    assert [line.rival for line in lines(story)] == [None] * count
    assert glosses(lines(story)[0])[0] == ("Watoto", word)


def test_a_file_that_comes_again_leaves_added_and_split_lines_alone(bench):
    story = imported(bench)
    editing.split(lines(story)[0], 1, version=1, by=bench.owner)
    editing.add(story, {"text": "Mwisho."}, beside=None, before=False, by=bench.owner)
    imported(bench, FILE + "\n")
    assert written(story) == ["Watoto", "wanasoma.", "Ndiyo.", "Mwisho."]
    assert [line.rival for line in lines(story)] == [None] * 4
