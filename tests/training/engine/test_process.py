"""The engine as its parent sees it, and the adapter as a stranger does."""

import json
import subprocess
import sys

import pytest

from tests.training.engine import toy
from training.engine.serve import serve
from training.metrics.labels import accuracy, name_f1
from training.spec.events import EVENT, Answer, Failure, Loss, Result
from training.spec.orders import Question, Serve


def command(order, folder):
    (folder / "order.json").write_text(order.model_dump_json())
    return [sys.executable, "-m", "training.engine", str(folder / "order.json")]


def events_of(done):
    return [EVENT.validate_json(line) for line in done.stdout.splitlines()]


def question(text):
    return Question(text=text, words=text.split()).model_dump_json().encode() + b"\n"


def ask(order, *texts):
    events = []
    serve(Serve(adapter=order.output), map(question, texts), events.append)
    return events


def test_a_run_by_hand_prints_only_events_and_ends_with_its_result(order_for, tmp_path):
    order = order_for(toy.task_rows("pos"), "pos")
    done = subprocess.run(command(order, tmp_path), stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert isinstance(events_of(done)[-1], Result)
    assert (order.output / "adapter_model.safetensors").is_file()


def test_a_foreseeable_problem_is_one_sentence(order_for, tmp_path):
    done = subprocess.run(command(order_for([]), tmp_path), stdin=subprocess.DEVNULL, capture_output=True)
    (failure,) = events_of(done)
    assert "--as sentences" in failure.message
    assert (done.returncode, done.stderr) == (1, b"")


def test_the_engine_ends_when_its_parent_does(order_for, tmp_path):
    order = order_for(toy.DICTIONARY + toy.labelled("pos", "fr", "train", 10_000), "pos")
    with subprocess.Popen(command(order, tmp_path), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        next(line for line in child.stdout if isinstance(EVENT.validate_json(line), Loss))
        child.stdin.close()
        assert b'"result"' not in child.stdout.read()
    assert child.returncode == 1
    assert list(order.output.parent.iterdir()) == [order.snapshot]


def test_serving_answers_each_line_and_outlives_a_bad_one(trained, tmp_path):
    lines = b"nonsense\n" + question("") + question("mbwa anakula .")
    order = Serve(adapter=trained["pos"][0].output)
    done = subprocess.run(command(order, tmp_path), input=lines, capture_output=True)
    events = events_of(done)
    assert [type(event) for event in events] == [Failure, Failure, Answer]
    tags = [(guess.piece, guess.label) for guess in events[2].guesses]
    assert tags == [("mbwa", "NOUN"), ("anakula", "VERB"), (".", "PUNCT")]
    assert done.returncode == 0


def test_every_word_of_a_long_or_odd_sentence_gets_a_tag(trained):
    words = ["mbwa", "\u200d", "ߒߞߏ", "a" * 90] * 40
    (answer,) = ask(trained["pos"][0], " ".join(words))
    assert [guess.piece for guess in answer.guesses] == words


def test_a_classifier_ranks_its_labels_for_a_text_of_any_length(trained):
    for answer in ask(
        trained["classify"][0], "simba mkali anaona Misri .", "simba mkali anaona Misri . " * 50
    ):
        assert [guess.label for guess in answer.guesses] == ["bad", "good"]
        assert sum(guess.confidence for guess in answer.guesses) == pytest.approx(1)


def test_a_pretrained_model_fills_blanks_and_asks_for_one(trained):
    one, far, none = ask(trained[None][0], "mtoto ___ samaki mzuri .", "___ " + "paka " * 99 + "___", "mtoto")
    assert "anakula" in [guess.label for guess in one.guesses]
    assert [guess.piece for guess in far.guesses] == ["___ 1"] * 5 + ["___ 2"] * 5
    assert "Type ___" in none.message


STRANGER = """
import json, os, sys
answers = []
for folder, function, inputs in json.load(sys.stdin):
    os.chdir(folder)
    names = {}
    exec(open("README.md", encoding="utf-8").read().split("```python")[1].split("```")[0], names)
    answers.append([names[function](given) for given in inputs])
assert not any(name.startswith("training") for name in sys.modules)
print(json.dumps(answers))
"""


def test_the_readmes_code_gives_the_reported_scores_in_a_clean_process(trained):
    tests = {task: toy.labelled(task, "sw", "test", 40) for task in ("pos", "ner", "classify")}
    blanks = ["mtoto ___ samaki mzuri .", "simba mkali anafuata ___ ."]
    jobs = [
        (str(trained["pos"][0].output), "tag", [row.tokens for row in tests["pos"]]),
        (str(trained["ner"][0].output), "tag", [row.tokens for row in tests["ner"]]),
        (str(trained["classify"][0].output), "classify", [row.text for row in tests["classify"]]),
        (str(trained[None][0].output), "fill", blanks),
    ]
    done = subprocess.run(
        [sys.executable, "-I", "-c", STRANGER], input=json.dumps(jobs), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    tags, names, classes, fillers = json.loads(done.stdout)
    gold = {task: [row.labels for row in rows] for task, rows in tests.items()}
    assert accuracy(gold["pos"], tags) == trained["pos"][2].after
    assert name_f1(gold["ner"], names) == trained["ner"][2].after
    assert accuracy(gold["classify"], [[label] for label in classes]) == trained["classify"][2].after
    assert fillers == [[answer.guesses[0].label] for answer in ask(trained[None][0], *blanks)]
