"""The Translate page, and corrections."""

import pytest

from collection.tasks.models import Contribution
from lexicon.corpus.models import Translation
from lexicon.dictionary.models import Entry
from lexicon.grammar import abbreviations
from tests.chat_server import chat_server, error
from tests.training.translating.making import STORY, add
from workbench.jobs import running
from workbench.jobs.models import Job
from workbench.projects import consents


def ask(project, client, text, task="from", **more):
    response = client.post(project.url("translate/"), {"task": task, "text": text, **more})
    if response.status_code != 302:
        return response
    running.run(Job.objects.get(kind="translate").pk)
    return client.get(response.url)


TASKS = [
    ("from", "mtoto anasoma", "A child reads <i & j.", "A child reads &lt;i &amp; j."),
    ("into", "A child reads.", "Mtoto anasoma.", "Mtoto anasoma."),
    ("respond", "mtoto anasoma", "2", "kitabu"),
    ("solve", "mtoto anasoma kitabu 2 na 3", "2 and 3.\nAnswer: 5", "5"),
    ("reorder", "anasoma mtoto", "mtoto anasoma", "mtoto anasoma"),
    ("keywords", "mtoto, kitabu", "Mtoto anasoma kitabu.", "Mtoto anasoma kitabu."),
]


def test_each_task_shows_its_result_beside_the_prompt(project):
    client = project.client(project.person())
    with chat_server(*(reply for _, _, reply, _ in TASKS)) as server:
        add(project, server.url, prompt_price=10**7)
        for task, text, _, answer in TASKS:
            page = ask(project, client, text, task, model="tiny", responses="mvua\r\nkitabu")
            assert f'dir="auto">{answer}</p>' in page.text and "Made by <bdi>tiny (tiny-1)" in page.text
            assert page.context["result"].messages == server.requests[-1]["messages"]
            assert "100 tokens sent, 10 received, USD\u00a00.001." in page.text


def test_lines_notes_and_abbreviations_link_to_their_pages(project):
    project.load(STORY, "interlinear", "story.txt")
    project.load("# Plurals\n\nNouns for people take wa- (PL) for more than one.", "grammar", "grammar.md")
    abbreviations.define({"PL": "plural"}, by=project.owner)
    evidence = ask(project, client := project.client(project.person()), "watoto").context["evidence"]
    for part, expected in (
        ("examples", "watoto"),
        ("grammar", "Nouns for people"),
        ("abbreviations", "plural"),
    ):
        assert expected in client.get(evidence[part][0]["url"], follow=True).text


def test_the_request_only_queues_and_takes_the_last_ones_place(project):
    with chat_server("A child.") as server:
        add(project, server.url)
        client = project.client(project.person())
        for text in ("mvua", "mtoto"):
            address = client.post(
                project.url("translate/"), {"task": "from", "text": text, "model": "tiny"}
            ).url
    assert server.requests == [] and Job.objects.get(kind="translate").queue == "remote"
    assert "Waiting" in client.get(address).text and project.client().get(address).status_code == 404


def test_with_no_model_it_is_word_by_word_with_linked_evidence(project):
    client = project.client()
    page = ask(project, client, "mtoto anasoma")
    assert "Word by word, not a translation" in page.text and ">child reads<" in page.text
    assert all(f"/dictionary/{entry.uuid}/" in page.text for entry in Entry.objects.filter(headword="mtoto"))
    assert "teacher reads" in client.get(page.context["evidence"]["examples"][0]["url"]).text
    refused = ask(project, client, "anasoma mtoto", "reorder")
    assert "needs a language model" in refused.text and "anasoma mtoto</textarea>" in refused.text


def test_a_failure_is_named_beside_the_prompt_and_cannot_be_corrected(project):
    with chat_server(error(401, "Incorrect API key")) as server:
        add(project, server.url)
        page = ask(project, client := project.client(), "mtoto", model="tiny")
    assert 'role="alert"' in page.text and "The exact prompt" in page.text and "Correct it" not in page.text
    sent = client.post(page.request["PATH_INFO"] + "correct/", {"corrected": "A child."})
    assert "no translation here" in sent.text


def test_the_page_says_what_was_left_out(project):
    pairs = "".join(
        f"mtoto anasoma kitabu {'sana ' * n}\tA child reads {'much ' * n}\n" for n in range(20, 30)
    )
    project.load("text\ttranslation\n" + pairs, "parallel")
    with chat_server("A child reads.") as server:
        add(project, server.url, context=700)
        page = ask(project, project.client(), "mtoto anasoma kitabu", model="tiny")
    assert "Left out to fit the model" in page.text and "<dt>Examples</dt>" in page.text


def test_an_outside_model_is_not_offered_or_taken_without_a_grant(project):
    add(project, "http://models.invalid", inside=False)
    client = project.client(project.person("linguist"))
    assert "tiny" not in client.get(project.url("translate/")).text
    assert ask(project, client, "mtoto", model="tiny").status_code == 400 and not Job.objects.exists()


def test_a_result_goes_when_its_evidence_is_withdrawn(project):
    speaker = project.person()
    project.give(speaker, "sentence", "My grandmother reads.", "Bibi yangu anasoma.")
    page = ask(project, client := project.client(), "anasoma bibi")
    consents.withdraw(speaker, by=speaker)
    assert "grandmother" in page.text and "grandmother" not in client.get(page.request["PATH_INFO"]).text


@pytest.mark.parametrize(
    ("task", "text", "corrected"),
    [("from", "mvua kubwa", "heavy rain"), ("into", "heavy rain", "mvua kubwa")],
)
def test_a_correction_joins_the_record_only_when_accepted(project, task, text, corrected):
    client = project.client(speaker := project.person(consent=None))
    address = ask(project, client, text, task).request["PATH_INFO"] + "correct/"
    refused = client.post(address, {"corrected": corrected})
    assert "only with your consent" in refused.text and f"{corrected}</textarea>" in refused.text
    consents.give(["train"], by=speaker)
    for _ in range(2):
        assert "gone to review" in client.post(address, {"corrected": corrected}, follow=True).text
    offered, pairs = Contribution.objects.get(), Translation.objects.filter(sentence__text="mvua kubwa")
    assert (offered.status, offered.flags, pairs.exists()) == ("pending", ["post-edit"], False)

    project.accept(offered)
    pair = pairs.get()
    assert (pair.translation.text, pair.source.machine, [*pair.source.people.all()]) == (
        "heavy rain",
        True,
        [speaker],
    )
    assert "post-edited machine output" in client.get(project.url("admin/sentences/?q=kubwa")).text
