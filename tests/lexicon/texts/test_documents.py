import pytest

from lexicon.corpus.models import Document, Sentence
from lexicon.texts import documents, editing
from lexicon.texts.models import Line
from tests.lexicon.lines import blank, lines, text, written
from workbench.errors import Refusal
from workbench.projects import consents
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose, WritingSystem
from workbench.projects.roles import Forbidden


def test_pasted_lines_are_split_unless_they_are_translated(bench):
    story = text(bench, "“Njoo!” alisema. Nilikuja. saa 1.5?\r\n\nNdiyo. Hapana.\tYes. No.\n你好。再见。")
    assert written(story) == [
        "“Njoo!” alisema.",
        "Nilikuja.",
        "saa 1.5?",
        "Ndiyo. Hapana.",
        "你好。",
        "再见。",
    ]
    assert lines(story)[3].phrase.translations == {"en": "Yes. No."}


def test_a_letter_of_the_alphabet_ends_no_sentence(bench):
    WritingSystem.objects.filter(own=True).update(alphabet=["a", "!"])
    assert written(text(bench, "a! !a. aa")) == ["a! !a.", "aa"]


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (" \n", "is empty"),
        ("a\nb\tc\td", "Line 2 has more"),
        ("a" * 5001, "over 5,000"),
        ("a\n" * 5001, "Up to"),
    ],
    ids=["empty", "tabs", "long", "many"],
)
def test_a_text_that_cannot_be_taken_is_refused_whole(bench, pasted, cause):
    with pytest.raises(Refusal, match=cause):
        text(bench, pasted)
    assert not Document.objects.exists()


def test_only_those_who_curate_make_texts(bench):
    with pytest.raises(Forbidden):
        documents.from_pasted(blank(bench), "Habari.", by=bench.person("reviewer"))


def test_a_speakers_line_keeps_their_consent_and_never_gets_wider(bench):
    speaker = bench.person()
    bench.give(speaker, "sentence", "I am reading.", "Ninasoma.")
    bench.load("Habari za leo.", "sentences", "a.txt", visibility="public")
    story = documents.from_sentences(blank(bench, visibility="team"), 10, by=bench.owner)
    spoken, filed = lines(story)
    assert spoken.phrase.translations == {"en": "I am reading."}
    assert list(spoken.source.people.all()) == [speaker]
    assert (spoken.visibility, filed.visibility) == ("team", "team")
    with pytest.raises(Refusal, match="No such sentence"):
        documents.from_sentences(blank(bench), 10, by=bench.owner)

    documents.describe(story, title="Open", dialect=None, visibility="public", by=bench.owner)
    assert [(line.visibility, line.sentence.visibility) for line in lines(story)] == [
        ("members", "members"),
        ("public", "public"),
    ]
    joined = editing.join(lines(story)[0], version=2, by=bench.owner)
    assert (joined.visibility, joined.widest) == ("members", "members")
    consents.withdraw(speaker, by=speaker)
    assert not Gate(bench.owner, Purpose.SHOW).filter(Line.objects.all()).exists()


def test_files_sentences_can_be_left_out(bench):
    bench.load("Habari za leo.", "sentences", "a.txt")
    bench.give(bench.person(), "sentence", "I am reading.", "Ninasoma.")
    story = documents.from_sentences(blank(bench), 10, speakers_only=True, by=bench.owner)
    assert written(story) == ["Ninasoma."]


def test_a_restored_text_has_the_lines_that_were_deleted_with_it(bench):
    story = text(bench, "Moja.\tOne.\nMbili.")
    editing.delete(lines(story)[1], version=1, by=bench.owner)
    documents.delete(story, by=bench.owner)
    assert not Sentence.objects.exclude(status="deleted").exists()
    documents.restore(Document.objects.get(), by=bench.owner)
    assert written(story) == ["Moja."]
    assert sorted(Sentence.objects.filter(status="accepted").values_list("text", flat=True)) == [
        "Moja.",
        "One.",
    ]
