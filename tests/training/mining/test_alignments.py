"""Showing alignments, and taking out the labels that they project."""

import pytest

from lexicon.corpus.models import Annotation, Sentence, Translation
from lexicon.formats import conllu
from tests.training.mining import making
from tests.training.mining.making import HIDDEN, MEANINGS, mine, sentences, told, waiting
from tests.training.runs.making import words
from training.mining import aligning
from training.mining.models import Alignment
from workbench.errors import Refusal
from workbench.projects import consents, grants
from workbench.projects.models import AuditEntry, Project

A, B, C = list(MEANINGS)[-3:]
TEXT, TRANSLATION = f"{C} Juma {A} {B}", f"Juma {MEANINGS[A]} {MEANINGS[B]} {MEANINGS[C]}"


def tag(bench, task, *sentences):
    """Each sentence is a list of its words with their tags."""
    blocks = ("\n".join(map(" ".join, rows)) for rows in sentences)
    bench.load("\n\n".join(blocks), "labelled", f"{task}.conll", task=task, language="en")


@pytest.fixture
def labelled(project):
    tag(project, "pos", zip(TRANSLATION.split(), ["PROPN", "VERB", "ADJ", "NOUN"], strict=True))
    tree = {"heads": [2, 0, 4, 2], "relations": ["nsubj", "root", "amod", "obj"]}
    Annotation.objects.update(data=Annotation.objects.get().data | tree)
    tag(project, "ner", zip(TRANSLATION.split(), ["B-PER", "O", "O", "O"], strict=True))
    return project


def test_a_typed_pair_is_drawn_with_its_translations_labels_for_its_asker_alone(labelled):
    linguist, address = labelled.person("linguist"), labelled.url("mining/align/")
    client = labelled.client(linguist)
    assert "Each side needs" in words(client.post(address, {"text": TEXT, "translation": "word " * 201}))
    address = client.post(address, {"text": TEXT, "translation": TRANSLATION}).url
    making.work()
    [(_, _, picture)] = client.get(address).context["rows"]
    assert [word[:5] for word in picture.own.words] == [
        (C, "NOUN", "", "obj", A),
        ("Juma", "PROPN", "B-PER", "nsubj", A),
        (A, "VERB", "", "root", ""),
        (B, "ADJ", "", "amod", C),
    ]
    assert picture.lines[0] == (125, 875, True) and len(picture.own.arcs) == 3
    assert labelled.client().get(address).status_code == 404

    assert "have not granted" in words(client.get(f"{address}download/", follow=True))
    grants.approve("take_out", linguist, by=labelled.owner)
    [sentence] = conllu.sentences(client.get(f"{address}download/").getvalue().decode())
    assert (sentence.text, sentence.heads) == (TEXT, (3, 3, 0, 1))
    assert AuditEntry.objects.filter(action="exported", person=linguist).exists()


def test_a_mined_or_accepted_pair_is_aligned_until_its_speaker_withdraws(project):
    [(text, translation)], speaker, client = sentences(1, "given"), project.person(), project.client()
    project.give(speaker, "sentence", translation, text)
    mine("pairs")
    assert text in client.get(project.url("mining/align/"), {"q": translation[:12]}).text
    for shown, chosen in {
        HIDDEN[0][0]: {"mined": waiting(project)[HIDDEN[0][0]].pk},
        text: {"accepted": Translation.objects.get().pk},
    }.items():
        address = client.post(project.url("mining/align/stored/"), chosen).url
        making.work()
        assert shown in (page := words(client.get(address))) and "no labels to project" in page
    assert Alignment.objects.count() == 1

    consents.withdraw(speaker, by=speaker)
    assert text not in client.get(address).text + client.get(project.url("mining/align/")).text
    assert client.post(project.url("mining/align/stored/"), chosen).status_code == 404


def test_all_accepted_pairs_are_projected_with_a_taggers_help(project):
    with pytest.raises(Refusal, match="No sentence is translated"):
        told("align")
    loose = "Habari gani leo rafiki.", HIDDEN[2][1]
    making.parallel(project, [*HIDDEN[:2], loose])
    making.parallel(project, HIDDEN[3:4], split="test")
    with pytest.raises(Refusal, match="import tagged sentences"):
        told("align", "--conllu")

    tags = {gloss: ("NOUN", "VERB")[at % 2] for at, gloss in enumerate(MEANINGS.values())}
    tagged = (text.rstrip(".").split() for _, text in sentences(110, "tagged"))
    tag(project, "pos", *([(word, tags[word]) for word in each] for each in tagged))
    found = list(conllu.sentences(told("align", "--conllu")[0]))
    assert [each.text for each in found] == [text for text, _ in HIDDEN[:2]]
    given = {word: tag for each in found for word, tag in zip(each.tokens, each.tags, strict=True)}
    listed = given.keys() & MEANINGS.keys() - set(making.MISSING)
    assert len(listed) > 5 and all(given[word] == tags[MEANINGS[word]] for word in listed)


def test_the_command_prints_links(labelled):
    assert told("align", TEXT, TRANSLATION)[0] == f"{TEXT}\t{TRANSLATION}\t0-3 1-0 2-1 3-2\n"
    found = mine("align", TEXT, TRANSLATION)
    assert found["own"]["names"] == ["O", "B-PER", "O", "O"] and found["close"] and not found["guessed"]


def test_all_pairs_go_out_only_by_grant_and_only_while_they_stand(project):
    making.parallel(project, pairs := sentences(3, "standing"))
    told("align")
    Translation.objects.filter(sentence__text=pairs[0][0]).update(status="deleted")
    Sentence.objects.filter(text=pairs[1][0]).update(text="Changed.")
    shown = aligning.shown(aligning.own(project.owner).get(), by=project.owner)
    assert [row.text for row in shown] == [pairs[2][0]]
    Project.objects.update(approvals_needed=2)
    with pytest.raises(Refusal, match="granted"):
        told("align")
