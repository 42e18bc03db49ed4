import json
import re
import subprocess
import sys
from collections import Counter

import pytest

from lexicon.glossing.glosser import Glosser
from tests.tiny import tiny_t5
from tests.training import bilingual
from tests.training.spec.writing import write_snapshot
from training.engine import artifact, decoding, translation
from training.engine.base import load_tokenizer
from training.engine.hardware import detect
from training.engine.recipes import train
from training.engine.run import Run
from training.engine.translator import is_sound
from training.metrics.chrf import chrf
from training.spec import needs
from training.spec.options import Options
from training.spec.orders import Serve, Train
from training.spec.rows import TextRow
from training.spec.translating import Cue, Translate
from training.synthesis import cues
from training.synthesis.bitext import Bitext
from workbench.errors import Refusal


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return tiny_t5(tmp_path_factory.mktemp("t5"), bilingual.FRENCH)


def order(folder, model, rows, **options):
    snapshot = write_snapshot(folder / "snapshot", rows)
    places = {"model": str(model), "snapshot": snapshot, "output": folder / "adapter"}
    return Train(recipe="translator", seconds=3600, options=Options(**options), **places)


@pytest.fixture(scope="module")
def run(t5, tmp_path_factory):
    made = order(tmp_path_factory.mktemp("run"), t5, bilingual.rows(), rate=3e-3, steps=250, patience=0)
    with pytest.MonkeyPatch.context() as patch:
        # On so regular a language the draft would win.
        patch.setattr(translation, "_try_side", lambda *_: None)
        return made, train(Run(made, lambda event: None))


@pytest.fixture(scope="module")
def translator(run):
    return artifact.load(run[0].output, detect())


@pytest.fixture(scope="module")
def asked(run):
    data = needs.parallel(run[0].snapshot)
    glosser = Glosser.train(data.evidence)
    sides = [pair.text for pair in data.test], [pair.translation for pair in data.test]
    return [(cues.read(glosser, sides[way], bool(way), ["ǃ"]), sides[1 - way]) for way in (0, 1)]


def test_the_model_beats_word_by_word_both_ways(run):
    result = run[1]
    assert (result.metric, result.scored_on) == ("chrf++", 16)
    assert [score.after > score.before + 10 for score in result.scores] == [True, True]


def test_a_clean_process_gives_the_reported_scores(run, asked, tmp_path):
    (spec := tmp_path / "order.json").write_text(Serve(adapter=run[0].output).model_dump_json())
    lines = [Translate(texts=asked[way][0], into_own=bool(way)).model_dump_json() for way in (0, 1)]
    command = [sys.executable, "-m", "training.engine", spec]
    served = subprocess.run(command, input="\n".join([*lines, "{}"]), capture_output=True, text=True)
    *answers, refused = map(json.loads, served.stdout.splitlines())
    scores = [chrf(answer["texts"], wanted) for answer, (_, wanted) in zip(answers, asked, strict=True)]
    assert scores == pytest.approx([score.after for score in run[1].scores])
    assert "`texts` and `into_own`" in refused["message"]


def test_the_readme_loads_the_same_model_without_kusanya(run, translator, asked, monkeypatch):
    monkeypatch.chdir(run[0].output)
    exec(re.search(r"```python\n(.*?)```", (run[0].output / "README.md").read_text(), re.S)[1], names := {})
    side, texts = translator.sides[False], asked[False][0][:3]
    assert [names["translate"](side.input(text)) for text in texts] == translator.write(texts, side, 1)


def test_every_letter_is_written_as_it_was_and_old_ids_stay(t5, translator):
    text = " ".join([*bilingual.NOUNS, "Ṣuɗ", "ǃ"])
    old, new = load_tokenizer(t5), translator.model.tokenizer
    assert old.unk_token_id in old(text).input_ids
    assert new.decode(new(text).input_ids, skip_special_tokens=True) == text
    assert old.get_vocab().items() <= new.get_vocab().items()


def test_a_sentence_gets_the_same_samples_in_any_batch(translator, asked):
    inputs = translator.model.encode([translator.sides[True].input(text) for text in asked[True][0][:4]])
    together = decoding.spread(translator.model, inputs, 24, 3)
    assert together == [decoding.spread(translator.model, [ids], 24, 3)[0] for ids in inputs]
    assert {found.total() for found in together} == {24}


def test_what_is_cut_empty_looping_or_too_long_is_no_translation(translator, asked, monkeypatch):
    text = asked[False][0][0]
    assert translator.translate([[], [Cue(form="chat")] * 500], False) == ["", ""]
    for found in ({"": 24}, {"...": 24}, {"le chat " * 5: 20, "Le chat.": 4}):
        with monkeypatch.context() as patch:
            patch.setattr(decoding, "spread", lambda *_, found=found: [Counter(found)])
            assert translator.translate([text], False) == [""]
    monkeypatch.setattr(decoding, "SPARE_TOKENS", 1)
    assert decoding.spread(translator.model, translator.model.encode(["chat"]), 1, 0) == [Counter()]


def test_a_repeat_that_the_source_has_is_no_loop():
    assert is_sound("non non non non", "no no no no")
    assert not is_sound("non non non non", "no")


def test_a_paragraph_is_translated_sentence_by_sentence(translator, asked):
    texts = asked[False][0][:10]
    whole = [cue for text in texts for cue in text]
    assert translator.translate([whole], False) == [" ".join(translator.translate(texts, False))]


def test_back_translation_pairs_real_text_with_a_draft_of_its_translation(t5, tmp_path):
    rows = bilingual.rows()
    rows, loose = rows[:-20], [row for row in rows[-20:] if hasattr(row, "text")]
    rows += [TextRow(language="sw", text=row.text, split="train") for row in (*loose, rows[-1])]
    made, events = order(tmp_path, t5, rows, steps=2), []
    data = needs.parallel(made.snapshot)
    assert data.untranslated == [row.text for row in loose]

    bitext = Bitext.prepare(data.evidence, data.train, lambda seconds: 2, lambda stage: None)
    lessons = bitext.back_translated(data.untranslated, [])
    assert [lesson.output for lesson in lessons] == data.untranslated
    assert chrf([lesson.input.partition("⇒")[0] for lesson in lessons], [r.translation for r in loose]) > 50
    assert train(Run(made, events.append)).settings["methods"] == ["back-translation"]


def test_the_glosser_has_not_learnt_the_sentences_that_the_model_is_tried_on(t5, tmp_path, monkeypatch):
    learnt, tried, prepare = set(), set(), Bitext.prepare

    def preparing(evidence, pairs, *rest):
        learnt.update(each.text for each in (*evidence.phrases, *pairs))
        return prepare(evidence, pairs, *rest)

    monkeypatch.setattr(Bitext, "prepare", preparing)
    monkeypatch.setattr(translation, "_try_side", lambda *given: tried.update(p.text for p in given[-1]))
    rows = [row for row in bilingual.rows() if getattr(row, "split", "") != "test"]
    train(Run(order(tmp_path, t5, rows, steps=1), lambda event: None))
    assert tried & {text for text, *_ in bilingual.sentences()[16:60]}
    assert not tried & learnt


def test_an_encoder_is_refused(base, tmp_path):
    with pytest.raises(Refusal, match="is a bert model, and a translator needs a sequence-to-sequence"):
        train(Run(order(tmp_path, base, bilingual.rows()), lambda event: None))
