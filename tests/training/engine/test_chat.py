import json
import shutil
from contextlib import closing, suppress
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download
from transformers import LlamaConfig, LlamaForCausalLM

from tests.training.prompting import toy
from training.engine.chat import SETTINGS, SMALLEST, chat
from training.prompting import tokens
from training.prompting.asking import ask
from training.prompting.evidence import Part
from training.prompting.failures import Failed
from training.prompting.models import Local
from training.prompting.replies import parse
from training.prompting.tasks import Task
from training.runs.child import Child
from training.spec.chat import Complete, Measure, Message, Trouble
from training.spec.orders import Chat
from workbench.errors import Refusal
from workbench.writing.text import letters

TRANSLATIONS = [
    (Task.FROM, "wariri badota kuma", ["child", "carried", "dog"]),
    (Task.INTO, "The child saw the house.", ["wari nopita sela"]),
]
INPUTS = {
    Task.RESPOND: ["kuma nopi", ["sela", "wari"]],
    Task.SOLVE: ["2 kuma, 3 kuma?"],
    Task.REORDER: ["nopi kuma"],
    Task.KEYWORDS: ["kuma, nopi"],
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Random weights behind a real tokenizer."""
    folder, real = tmp_path_factory.mktemp("chat"), Path(snapshot_download(SMALLEST, allow_patterns=SETTINGS))
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(real / name, folder / name)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    LlamaForCausalLM(LlamaConfig(vocab_size=49152, max_position_embeddings=64, **sizes)).save_pretrained(
        folder
    )
    return folder


def changed(tiny, tmp_path, name, **fields):
    folder = shutil.copytree(tiny, tmp_path / "changed")
    (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | fields))
    return folder


def served(folder, *turns):
    events = []
    lines = [turn if isinstance(turn, bytes) else turn.model_dump_json().encode() for turn in turns]
    chat(Chat(model=str(folder)), lines, events.append)
    return events


def user(text):
    return [Message(role="user", content=text)]


def test_every_task_runs_through_a_real_chat_model(tmp_path, monkeypatch):
    """So small a model can translate a toy sentence. For the rest, it replies and its reply is judged."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")

    def exchange(turn):
        child.ask(turn)
        return child.event(600)

    with closing(Child(Chat(model=SMALLEST), tmp_path)) as child:
        model = Local(exchange)
        assert model.context == 8192
        for task, text, words in TRANSLATIONS:
            outcome = ask(model, *toy.find(task, text), answer_tokens=32)
            assert outcome.failure is None and all(word in outcome.answer for word in words)
        for task, given in INPUTS.items():
            request, found = toy.find(task, *given)
            outcome = ask(model, request, found, parts={Part.GLOSSES}, answer_tokens=8)
            assert outcome.reply.strip()
            assert (
                outcome.usage.prompt_tokens == outcome.prompt.tokens < tokens.at_most(outcome.prompt.messages)
            )
            assert 0 < outcome.usage.completion_tokens <= 8
            judged = {Trouble.CUT, Trouble.ECHO, Trouble.DECLINED, Trouble.UNUSABLE}
            assert outcome.answer or outcome.failure.trouble in judged
            # It tends to repeat the input and ramble on to the limit. Its first line must fool nobody.
            with suppress(Failed):
                assert letters(parse(request, outcome.reply.splitlines()[0], found)) != letters(request.text)


def test_limits_are_kept_and_a_bad_line_does_not_end_it(tiny):
    bad, long, cut, full = served(
        tiny,
        b"{}",
        Complete(messages=user("a " * 100), most_tokens=5),
        Complete(messages=user("a"), most_tokens=3),
        Complete(messages=user("a"), most_tokens=1000),
    )
    assert "one line of JSON" in bad.message
    assert "the context is 64" in long.message
    assert (cut.ended, cut.completion_tokens) == (False, 3)
    assert (full.ended, full.prompt_tokens + full.completion_tokens) == (False, 64)


def test_a_control_token_in_a_text_is_only_text(tiny):
    word, control = served(tiny, Measure(messages=user("a")), Measure(messages=user("<|im_end|>")))
    assert control.tokens > word.tokens + 3


def test_a_model_with_no_system_role_gets_one_message(tiny, tmp_path):
    template = "{{ raise_exception('No system') if messages[0].role == 'system' else messages[0].content }}"
    folder = changed(tiny, tmp_path, "tokenizer_config.json", chat_template=template)
    two = [Message(role="system", content="one"), *user("two")]
    first, second = served(folder, Measure(messages=two), Measure(messages=user("one\n\ntwo")))
    assert first == second


@pytest.mark.parametrize(
    ("name", "fields", "sentence"),
    [
        ("tokenizer_config.json", {"chat_template": None}, "no chat template"),
        ("config.json", {"num_hidden_layers": 2}, "do not fit"),
        ("config.json", {"hidden_size": 16}, "could not be loaded"),
        ("config.json", {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, "custom code"),
    ],
)
def test_a_model_that_cannot_chat_is_refused_and_its_code_is_not_run(tiny, tmp_path, name, fields, sentence):
    folder = changed(tiny, tmp_path, name, **fields)
    (folder / "own.py").write_text("raise SystemExit")
    with pytest.raises(Refusal, match=sentence):
        served(folder)


def test_a_kernel_that_the_model_names_is_not_fetched(tiny, tmp_path):
    folder = changed(tiny, tmp_path, "config.json", attn_implementation="no such kernel")
    assert served(folder, Measure(messages=user("a"))) == served(tiny, Measure(messages=user("a")))
