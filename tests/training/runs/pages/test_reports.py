import json

import pytest
from django.utils.html import escape

from tests.tiny import tiny_model
from tests.training.runs.making import base_model, command, sample, words
from training.snapshots.models import Snapshot
from workbench.errors import Refusal
from workbench.jobs import running
from workbench.jobs.models import Job
from workbench.projects import consents, erasure
from workbench.projects.models import HeldOut

TAGGED = "".join(f"the DET\ndog NOUN\nsaw VERB\n{number} NUM\n\n" for number in range(12))


def previewed(bench, **given):
    client = bench.client()
    sent = client.post(bench.url("admin/runs/add/"), {"minutes": 7, "preview": 1, **given}, follow=True)
    assert "Cancel" in words(sent)
    running.run(sent.context["job"].pk)
    return client.get(bench.url("admin/runs/preview/"))


def test_a_preview_shows_coverage_and_samples_for_as_long_as_consent_lasts(bench):
    speaker = bench.person()
    bench.give(speaker, "word", "dog", "mbwa")
    bench.load(TAGGED, "labelled", "en.conll", task="pos", language="en")
    shown = previewed(bench, recipe="dictionary", task="pos", transfer="translate-train")
    assert "mbwa NOUN" in words(shown) and "saw (12)" in words(shown)
    assert "Transfer: translate-train Overridden" in words(shown)
    assert "minutes=7&amp;transfer=translate-train" in shown.text
    assert bench.client(bench.person("researcher")).get(bench.url("admin/runs/preview/")).status_code == 302

    printed = json.loads(command("preview", "--recipe", "dictionary", "--task", "pos", "--json"))
    assert {each["word"] for each in printed["coverage"][0]["missing"]} == {"the", "saw"}
    assert "mbwa/NOUN" in command("preview", "--recipe", "dictionary", "--task", "pos")
    assert Job.objects.filter(kind="preview").count() == 1

    consents.withdraw(speaker, by=speaker)
    said = words(bench.client().get(bench.url("admin/runs/preview/")))
    assert "has since withdrawn their consent" in said and "mbwa" not in said
    erasure.apply(speaker)
    assert not Job.objects.filter(kind="preview").exists()


def test_a_preview_of_pretraining_keeps_no_snapshot_and_draws_no_test_set(bench):
    bench.load(sample("sentences.txt"), "sentences", "a.txt")
    previewed(bench, recipe="pretrain")
    report = previewed(bench, recipe="pretrain", texts=["own", "replay"]).context["report"]
    assert [text.kind for text in report.texts] == ["own", "replay"]
    assert report.texts[0].samples[0][:20] in " ".join(sample("sentences.txt").split())
    assert "(own, " in command("preview", "--recipe", "pretrain")
    assert (Snapshot.objects.count(), HeldOut.objects.count(), Job.objects.count()) == (0, 0, 1)


def test_a_preview_of_instruction_tuning_shows_requests_with_their_answers(bench):
    bench.load(sample("dictionary.tsv"), "dictionary")
    shown = previewed(bench, recipe="instruct", variants="none")
    definitions, look_ups = shown.context["report"].requests
    assert definitions.share + look_ups.share == pytest.approx(1)
    assert all(escape(prompt) in shown.text for prompt, _ in look_ups.samples)
    assert f"→ {look_ups.samples[0][1].split()[0]}" in command(
        "preview", "--recipe", "instruct", "--set", "variants=none"
    )


def test_a_preview_without_data_says_what_to_import(bench):
    assert "import a word list." in words(previewed(bench, recipe="dictionary", task="ner"))
    with pytest.raises(Refusal, match="needs a task"):
        command("preview", "--recipe", "dictionary")


def test_the_tokenizer_report_recommends_a_model_to_start_with(with_text, model, tmp_path, in_process):
    fluent, foreign = model, str(tiny_model(tmp_path / "foreign", ["the dog saw it"]))
    printed = json.loads(command("tokenizers", "--model", foreign, "--model", fluent, "--json"))
    unknown = {reading["model"]: reading["unknown"] for reading in printed["readings"]}
    assert printed["recommended"] == fluent and unknown[fluent] == 0 < unknown[foreign]
    shown = with_text.client().get(with_text.url("tokenizers/"))
    assert f"{fluent} Recommended" in words(shown) and f"recipe=pretrain&amp;model={fluent}" in shown.text
    assert (Snapshot.objects.count(), HeldOut.objects.count()) == (0, 0)


def test_a_report_on_a_model_that_no_run_could_use_is_refused_before_the_queue(bench, tmp_path):
    def asked(others, person=None):
        return bench.client(person).post(bench.url("tokenizers/"), {"others": others}, follow=True)

    assert "which Kusanya cannot train" in words(asked(base_model(tmp_path, "whisper")))
    assert "from a folder on it" in words(asked(base_model(tmp_path), bench.person("researcher")))
    assert "Choose from 1 to 8 models" in words(asked(""))
    assert not Job.objects.exists()
    assert "Waiting" in words(asked(base_model(tmp_path)))
    assert "is already being made" in words(asked(base_model(tmp_path)))
