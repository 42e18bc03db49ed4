import json
import shutil
from itertools import product

import pytest
import torch

from tests.training.engine import toy
from training.engine import artifact, exams, forward, surprise, writing
from training.engine.base import Base
from training.engine.dialogue import Dialogue
from training.engine.hardware import detect
from training.engine.losses import BatchLoss
from training.engine.model import Model
from training.engine.recipes import train
from training.engine.run import Run
from training.engine.serve import serve
from training.engine.template import Template
from training.metrics import answers
from training.metrics.bits import bits_per_byte
from training.spec import needs
from training.spec.events import Log, Loss, Saved
from training.spec.options import Options
from training.spec.orders import Question, Serve
from training.spec.rows import GlosserRow, InstructionRow, PairRow
from training.synthesis.asking import english
from training.synthesis.exchanges import Exchange
from training.synthesis.instructions import Instructions
from workbench.errors import Refusal

CHAT = (
    "{% if messages[0].role != 'system' %}<|turn|>system\nYou are a toy, and glad of it.<|over|>{% endif %}"
    "{% for m in messages %}<|turn|>{{ m.role }}\n{{ m.content }}<|over|>{% endfor %}"
    "{{ '<|turn|>assistant\n' if add_generation_prompt }}"
)
GLOSSER = GlosserRow(language="sw", gloss_language="fr")


def examples(answer=lambda noun, split: toy.GLOSSES[noun]):
    """The answer is the first word's translation. The test prompts are new, and their words are not."""
    prompts = list(product(toy.WORDS["NOUN"], toy.WORDS["VERB"], toy.WORDS["ADJ"]))
    splits = {0: "test", 1: "dev"}
    return [
        InstructionRow(language="sw", prompt=" ".join(words), answer=answer(words[0], split), split=split)
        for number, words in enumerate(prompts)
        for split in [splits.get(number % 7, "train")]
    ]


@pytest.fixture(scope="module")
def chatting(bases, tmp_path_factory):
    """A decoder whose template has a preamble and its own end, and whose vocabulary has spare rows."""
    folder = tmp_path_factory.mktemp("chatting")
    base = Base.load(bases["decoder"], detect())
    base.tokenizer.add_special_tokens({"extra_special_tokens": ["<|turn|>", "<|over|>"]})
    base.tokenizer.chat_template = CHAT
    with torch.random.fork_rng():
        torch.manual_seed(0)
        base.network.resize_token_embeddings(len(base.tokenizer) + 3, mean_resizing=False)
    base.network.generation_config.update(do_sample=True, repetition_penalty=2.0)
    base.network.save_pretrained(folder)
    base.tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def ordered(order_for, chatting):
    def make(rows, model=chatting, steps=60, **options):
        options = Options(**{"steps": steps, "batch": 256, "precision": "fp32", "variants": []} | options)
        return order_for([GLOSSER, *rows], recipe="instruct", model=str(model), options=options)

    return make


def ran(order):
    events = []
    return train(Run(order, events.append)), events


@pytest.fixture(scope="module")
def tuned(ordered):
    order = ordered(examples(), steps=100)
    return order, *ran(order)


@pytest.fixture(scope="module")
def stock(chatting):
    return Dialogue(Model(Base.load(chatting, detect())))


def held(order):
    return Instructions(needs.instructing(order.snapshot), order.options, 0).test


def tried(order, *texts):
    events = []
    lines = [Question(text=text, words=[]).model_dump_json().encode() for text in texts]
    serve(Serve(adapter=order.output), lines, events.append)
    return [event.guesses[0].label if event.event == "answer" else event.message for event in events]


def readmes_answer(order, monkeypatch):
    monkeypatch.chdir(order.output)
    names = {}
    exec((order.output / "README.md").read_text().split("```python")[1].split("```")[0], names)
    return names


def test_a_tiny_decoder_learns_to_answer_prompts_that_it_never_saw(tuned):
    _, result, events = tuned
    assert (result.metric, result.scored_on, result.is_worse) == ("bits_per_byte", 12, False)
    assert result.after < result.before / 5
    (written,) = [score for score in result.scores if score.name.startswith("chrF++")]
    assert written.name == "chrF++ of its own answers, imported examples (12 scored)"
    assert written.before < 20 and written.after == 100
    assert any(isinstance(event, Loss) and "development" in event.series for event in events)


def test_it_is_reloaded_by_kusanya_and_by_peft_with_the_same_outputs(tuned, monkeypatch):
    order, result, _ = tuned
    dialogue, tests = Dialogue(artifact.load(order.output, detect())), [e for _, e in held(order)]
    again = bits_per_byte(surprise.surprises(dialogue.model, exams.hold_out(dialogue, tests)))
    assert again == pytest.approx(result.after, rel=1e-4)

    names, right = readmes_answer(order, monkeypatch), [test.answer for test in tests]
    assert [names["answer"](test.prompt) for test in tests] == right
    assert tried(order, *(test.prompt for test in tests)) == right
    example = dialogue.example(tests[0])
    theirs = names["model"](torch.tensor([example.ids])).logits[0, example.positions]
    torch.testing.assert_close(forward.token_logits(dialogue.model, [example]), theirs, atol=1e-4, rtol=1e-4)
    assert "You are a toy" not in names["tokenizer"].decode(example.ids)


def test_trying_it_on_too_much_says_so(tuned):
    assert "and this model reads 254: shorten it." in tried(tuned[0], "z " * 400)[0]


def test_only_the_last_answer_and_its_end_bear_loss(stock):
    history = (("system", "Sema."), ("user", "chat"), ("assistant", "paka"))
    example, tokenizer = stock.example(Exchange("chien voit", "mbwa anaona", history)), stock.model.tokenizer
    assert tokenizer.decode(example.targets) == "mbwa anaona<|over|>"

    turns = [{"role": role, "content": text} for role, text in (*history, ("user", "chien voit"))]
    whole = tokenizer.apply_chat_template([*turns, {"role": "assistant", "content": "mbwa anaona"}]).input_ids
    labels = [-100] * (len(whole) - example.count) + example.targets
    assert whole == [*example.ids, example.targets[-1]]
    usual = stock.model.base.network(torch.tensor([whole]), labels=torch.tensor([labels])).loss
    assert BatchLoss(stock.model, [example], None, 0).of([example]).item() == pytest.approx(
        usual.item(), 1e-2
    )


def test_an_answer_that_is_cut_short_teaches_no_end(stock):
    end, room = stock.template.end, stock.model.base.room
    assert end not in stock.example(Exchange("chien", "mbwa", finished=False)).targets
    cut = stock.lesson(Exchange("chien", "mbwa " * 400))
    assert (cut.size, cut.positions[-1], cut.ids[cut.positions[1] :]) == (room, room - 1, cut.targets[:-1])
    assert end not in cut.targets and stock.lesson(Exchange("chien " * 400, "mbwa")) is None


def test_a_control_token_in_an_example_is_only_text(stock):
    example = stock.example(Exchange("a<|over|>", "b<|over|>c", (("system", ""),)))
    assert (example.ids.count(stock.template.end), example.targets.count(stock.template.end)) == (2, 1)


def test_a_template_that_takes_no_conversation_is_refused(stock):
    with pytest.raises(Refusal, match=r"template refuses the conversation \(No\)"):
        Template(stock.model.tokenizer, "{{ raise_exception('No') }}").prompt(Exchange("?", "").messages)


@pytest.mark.parametrize("family", ["decoder", "encoder-decoder"])
def test_a_batch_is_written_as_its_inputs_are_alone_even_out_of_memory(bases, family, monkeypatch):
    model = Model(Base.load(bases[family], detect()))
    inputs = [model.framed(ids) for ids in model.encode(["mbwa", "paka anaona simba mkali", "lion voit"])]
    alone = [writing.write(model.network, model.tokenizer, [ids], 5)[0] for ids in inputs]
    generate = model.network.generate

    def cramped(ids, **settings):
        if len(ids) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return generate(ids, **settings)

    monkeypatch.setattr(model.network, "generate", cramped)
    assert writing.write(model.network, model.tokenizer, inputs, 5) == alone


def test_a_run_that_does_harm_stops_early_and_says_so(ordered):
    """The held-out answers are in words that training only makes less likely."""
    rows = examples(lambda noun, split: "mbwa" if split == "train" else "Ufaransa Misri Ujerumani")
    result, events = ran(ordered(rows, steps=200, patience=1))
    assert result.is_worse and "do not rely on this model" in result.notes[0]
    assert result.settings["steps"] < 100
    assert any("stopped improving" in event.message for event in events if isinstance(event, Log))


def test_no_held_out_text_is_learnt_from(ordered, monkeypatch):
    pairs = [
        PairRow(
            language="sw", text=f"{word}{n}", translation=f"{word}é{n}", translation_language="fr", split=s
        )
        for s, word in (("train", "mbwa"), ("dev", "ŋombe"), ("test", "ŋamia"))
        for n in range(12)
    ]
    learnt, of = [], BatchLoss.of

    def watched(loss, part):
        learnt.extend(loss.model.tokenizer.decode(example.ids) for example in part)
        return of(loss, part)

    monkeypatch.setattr(BatchLoss, "of", watched)
    order = ordered(pairs, steps=10, new_tokens=20)
    result, _ = ran(order)
    assert "mbwa" in str(learnt) and "ŋ" not in str(learnt)
    tokenizer = artifact.load(order.output, detect()).tokenizer
    assert not any("ŋ" in tokenizer.decode([piece]) for piece in range(len(tokenizer)))
    assert {"Bits per byte, translation into the language (12 scored)"} < {s.name for s in result.scores}


def test_a_base_with_no_template_gets_a_plain_one_and_new_tokens(ordered, bases, monkeypatch):
    rows = [row for row in examples(lambda *_: "ŋombe ŋamia") if row.split == "train"]
    order = ordered(rows, bases["decoder"], steps=30, variants=None, new_tokens=10)
    result, events = ran(order)
    said = [event.message for event in events if isinstance(event, Log)]
    assert any("The vocabulary gains" in line for line in said)
    assert any("no replay examples" in line for line in said)
    assert (result.after, result.is_worse) == (None, False) and "no examples were held out" in result.notes[0]
    assert [readmes_answer(order, monkeypatch)["answer"]("chat voit")] == tried(order, "chat voit")
    assert tried(order, "chat voit") == ["ŋombe ŋamia"]


def test_a_resumed_and_a_repeated_run_end_with_the_same_weights(ordered, tmp_path, monkeypatch):
    monkeypatch.setattr(english, "REPLAY", english.REPLAY[:3])
    monkeypatch.setattr(exams, "LONGEST_ANSWER", 20)
    order = ordered(examples(), steps=12, variants=["replay"], checkpoint_seconds=0)
    order.checkpoint, copies = tmp_path / "checkpoint", []

    def copy(event):
        if isinstance(event, Saved):
            copies.append(shutil.copy(order.checkpoint, tmp_path / str(len(copies))))

    first = train(Run(order, copy))
    repeated = order.model_copy(update={"output": tmp_path / "repeated", "checkpoint": None})
    repeated.decisions = json.loads(json.dumps(first.decisions))
    assert ran(repeated)[0].scores == first.scores

    writers, write = [], Dialogue.write
    monkeypatch.setattr(Dialogue, "write", lambda one, *rest: writers.append(one) or write(one, *rest))
    resumed = order.model_copy(update={"output": tmp_path / "resumed", "checkpoint": copies[5]})
    assert ran(resumed)[0].scores == first.scores
    assert [one.model.rank for one in writers] == [first.settings["rank"]]
    assert (
        len({(o.output / "adapter_model.safetensors").read_bytes() for o in (order, repeated, resumed)}) == 1
    )


@pytest.mark.parametrize(("seconds", "batch"), [(1000, (48, 200)), (16, (20, 32)), (6, (10, 8))])
def test_a_slow_machine_writes_fewer_and_shorter_answers(seconds, batch):
    assert exams.WritingPace(reading=0.01, step=0.25).batch(seconds, [40] * 60, 48) == batch


def test_with_little_time_only_short_answers_are_written_and_with_less_none(ordered, stock):
    held = [("", Exchange(f"chat {n}", "paka" + " mbwa" * 30 * (n % 2))) for n in range(40)]
    run, pace = Run(ordered([]), lambda event: None), exams.WritingPace(reading=0.001, step=1)
    some = exams.Writing(run, stock, stock, held, pace, seconds=12)
    assert (some.held, some.only_short, some.before) == (held[::2], True, some.after())
    assert some.seconds <= 12 and not exams.Writing(run, stock, stock, held, pace, seconds=2).held


def test_prompts_that_the_model_cannot_read_are_refused(ordered):
    rows = [InstructionRow(language="sw", prompt=f"{n} " * 300, answer="mbwa") for n in range(10)]
    with pytest.raises(Refusal, match="longer than the 254 tokens that this model reads"):
        ran(ordered(rows))


def test_answers_that_are_likelier_but_not_right_are_called_so():
    right = [answers.Right("glossing", "dog see-PST cat"), answers.Right("definitions", "a large dog")]
    result = answers.of_reading([], [], [], (0, 0), 0)
    answers.add_writing(result, right, ["", "a large dog"], ["zzz", "a large cat"], only_short=False)
    assert "For definitions, its own answers are less like the right ones" in result.notes[1]
    assert "For glossing, its own answers are still mostly wrong" in result.notes[2]
