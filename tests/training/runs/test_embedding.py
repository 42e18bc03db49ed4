"""Vectors in a job, from a real child process."""

import numpy as np
import pytest

from tests.training.runs.making import engines, finished
from training.runs import embedding
from workbench.errors import Refusal
from workbench.jobs.models import Job
from workbench.jobs.running import Claim, Stopped
from workbench.projects.roles import Forbidden


def test_a_job_gets_vectors_in_order_with_progress_until_it_is_cancelled(bench, model, monkeypatch):
    monkeypatch.setattr(embedding, "AT_ONCE", 2)
    monkeypatch.setattr(type(bench.owner), "runs_server", True)
    claim = Claim(Job.objects.create(kind="try", by=bench.owner), lambda news: None)
    with pytest.raises(Stopped), embedding.encoder(claim, model) as encoder:
        texts = encoder.sentences(["mtoto anasoma", "maji", "kitabu kizuri sana", "maji"], (0.5, 0.9))
        assert (texts.shape, claim.fraction) == ((4, 64), pytest.approx(0.7))
        assert (texts @ texts[1]).argsort()[-2:].tolist() in ([1, 3], [3, 1])
        words = encoder.words([["mtoto", "anasoma"], [], ["mtoto", "anasoma"]])
        assert [len(rows) for rows in words] == [2, 0, 2]
        assert np.allclose(words[0], words[2], atol=0.01)
        assert (encoder.words([]), encoder.sentences([]).shape) == ([], (0, 64))
        claim.lost.set()
        encoder.sentences(["maji"])
    assert not engines()


def test_only_a_usable_pretrain_run_or_an_allowed_model_gives_vectors(bench, model):
    pretrained = finished(bench, recipe="pretrain", task="")
    embedding.require(pretrained, by=bench.owner)
    with pytest.raises(Refusal, match="is not pretraining"):
        embedding.require(finished(bench), by=bench.owner)
    with pytest.raises(Forbidden):
        embedding.require(pretrained, by=bench.person())
    with pytest.raises(Forbidden, match="runs the server"):
        embedding.require(model, by=bench.person("researcher"))
    pretrained.artifact = ""
    with pytest.raises(Refusal, match="has no adapter"):
        embedding.require(pretrained, by=bench.owner)
