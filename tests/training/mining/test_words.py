"""Proposing words, from text or from ready vectors."""

from io import BytesIO

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from collection.tasks.models import Prompt
from lexicon.corpus.models import Sentence
from lexicon.dictionary.models import Entry
from tests.training.mining import making
from tests.training.mining.making import MEANINGS, MISSING, WORDS, mine, sentences, texts, waiting
from tests.training.runs.making import words as said
from training.crosslingual import proposing, vectors
from training.crosslingual.known import Known
from training.mining import words
from training.mining.models import Proposal, Search
from workbench.errors import Refusal
from workbench.projects.models import Project


def test_a_word_enters_the_dictionary_once_a_speaker_accepts_it(bench):
    making.dictionary(bench)
    making.parallel(bench, sentences(330, "known"))
    making.load(bench, [f"Siri siri siri {word}." for word in MISSING], "test.txt", split="test")
    found = mine("words", "--send", 2)
    assert texts(found) == {(word, MEANINGS[word]) for word in MISSING}
    assert all(row["text"] in row["example"] and row["count"] > 10 for row in found["proposals"])
    page = said(bench.client().get(bench.url("mining/")))
    assert f"right for {found['trial']['at_1']:.0%}" in page and "too few words to go by" in page

    first, second = (prompt.shown.text for prompt in Prompt.objects.order_by("pk"))
    assert [first, second] == [row["text"] for row in found["proposals"][:2]]
    assert not Entry.objects.filter(headword__in=MISSING).exists()
    speaker = bench.person()
    for judgement in ("right", "wrong"):
        bench.accept(bench.answer(speaker, {"judgement": judgement}))
    learnt = {row["headword"]: row["gloss"] for row in bench.snapshot()["dictionary"]}
    assert learnt[first] == MEANINGS[first] and second not in learnt

    third, fourth = (row["text"] for row in mine("words", "--most", 2)["proposals"])
    assert {first, second, third, fourth} == set(MISSING)
    bench.load(f"headword\tgloss\n{third}\tthing", "dictionary", "more.tsv", separate=True)
    assert list(waiting(bench, WORDS)) == [fourth]


def test_an_uploaded_file_stands_in_for_text_and_is_not_kept(bench, django_capture_on_commit_callbacks):
    making.dictionary(bench)
    making.load(bench, [text for text, _ in sentences(330, "own")], "own.txt", visibility="team")
    making.load(bench, [shared := f"{MISSING[0]} kweli."], "shared.txt")
    client, numbers = bench.client(), np.random.default_rng(0).normal(size=(len(MEANINGS), 8))
    rows = (" ".join([gloss, *map(str, row)]) for gloss, row in zip(MEANINGS.values(), numbers, strict=True))

    def propose(content=None):
        upload = {"vectors": SimpleUploadedFile("en.vec", content)} if content else {}
        client.post(bench.url("mining/"), {"most": 10, **upload})
        with django_capture_on_commit_callbacks(execute=True):
            making.work()
        return said(client.get(bench.url("mining/")))

    assert "no text in English" in propose()
    assert "Line 1 of the word vectors" in propose(b"\x00\xff no vectors")
    page = propose("\n".join(rows).encode())
    assert "the vectors in en.vec" in page and page.count("Team only") == len(MISSING) - 1
    assert waiting(bench, WORDS)[MISSING[0]].sentence.text == shared
    assert default_storage.listdir(f"projects/{bench.project.pk}/vectors")[1] == []


def test_the_languages_vectors_are_taken_out_only_by_grant(bench, tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="words of text"):
        making.told("vectors")
    making.load(bench, [text for text, _ in sentences(330, "own")], "own.txt")
    making.load(bench, ["Siri siri siri."], "test.txt", split="test")
    monkeypatch.setattr(proposing, "MOST_SENTENCES", 300)
    (file := tmp_path / "sw.vec").write_text(making.told("vectors")[0])
    assert vectors.read(file).keys() == MEANINGS.keys()
    Project.objects.update(approvals_needed=2)
    with pytest.raises(Refusal, match="have not granted"):
        making.told("vectors")


def test_too_large_a_request_is_refused_at_once(bench, monkeypatch):
    monkeypatch.setattr(words, "MAX_UPLOAD", 3)
    (upload := BytesIO(b"too long")).name = "en.vec"
    assert "first lines" in said(bench.client().post(bench.url("mining/"), {"most": 10, "vectors": upload}))
    with pytest.raises(Refusal, match="Ask for 1 to"):
        mine("words", "--most", 0)
    assert not Search.objects.exists()


@pytest.mark.parametrize(
    ("word", "text", "example"),
    [
        ("na", "Ana NA (na)", ("Ana ", "NA", " (na)")),
        ("ข้าว", "ฉันกินข้าวแล้ว", ("ฉันกิน", "ข้าว", "แล้ว")),
        ("b", f"{'a' * 99} a b c {'c' * 99}", ("…a ", "b", " c…")),
    ],
)
def test_an_example_marks_the_word(word, text, example):
    assert Proposal(project_id=1, text=word, sentence=Sentence(project_id=1, text=text)).example == example


def test_paired_text_counts_once_and_an_apostrophe_can_be_a_letter():
    pairs = [(text, other.replace(MEANINGS[MISSING[0]], "ng'ombe")) for text, other in sentences(300, "both")]
    listed = [pair for pair in MEANINGS.items() if pair[0] not in MISSING]
    found = proposing.propose(*zip(*pairs, strict=True), Known(listed, pairs, gloss_elides=False))
    [word] = [each for each in found.words if each.word == MISSING[0]]
    assert (word.glosses[0][0], word.count) == ("ng'ombe", sum(MISSING[0] in text for text, _ in pairs))
