"""Gloss languages and scripts unlike English, and odd projects. All the words here are model-written."""

import os
import subprocess
import sys
from itertools import islice
from random import Random
from typing import get_args

import pytest

from tests.training.synthesis.test_classes import SOURCE, TEXTS, WORDS, drawn, mixture
from tests.training.synthesis.test_rewriting import lexicon, tagged, translate
from tests.training.synthesis.test_tagging import entries, naming, tagging
from training.spec.needs import Labelled
from training.spec.options import Method, Options
from training.spec.rows import LabelledRow
from training.synthesis import names
from training.synthesis.backwards import Backwards
from training.synthesis.lexicon import Lexicon
from training.synthesis.mixture import Mixture
from training.synthesis.unspaced import Splitter
from training.synthesis.usage import Usage

THAI = {"food": "อาหาร", "tasty": "อร่อยดี", "awful": "แย่มาก", "this": "อันนี้"}


def classifying(words, texts=(), own=()):
    source = [
        LabelledRow(language="en", task="classify", text=f"this food {how}", label=how)
        for how in ("tasty", "awful")
    ]
    data = Labelled("classify", {"en-Latn": entries(words)}, {"en-Latn": source * 5}, own, [], texts=texts)
    return Mixture(data, Options(), 0)


def test_elided_words_are_translated_in_glosses_and_in_text():
    words = lexicon("l'eau=maji", "s’asseoir=kaa", "aimer=penda", "aujourd'hui=leo", glossed_in="fr")
    assert (
        translate(words, "J'aime l’eau aujourd'hui, qu'asseoir d'eau") == "J' penda maji leo, qu' kaa d' maji"
    )


def test_contractions_are_read_in_full():
    words = lexicon("we=sisi", "will=ta", "not=si", "was=li", "don't=usi", "can't=siwezi", "o'clock=saa")
    assert (
        translate(words, "we'll wasn’t, don't do not can't o'clock's")
        == "sisi ta li si, usi usi siwezi saa's"
    )
    assert [len(span.senses) for span in words.spans(["do", "n't", "n't"])] == [1, 1]


def test_a_gloss_language_without_spaces_is_parted_from_translations_and_read_whole():
    words = lexicon("อาหาร=chakula", "ดี=zuri", glossed_in="th")
    assert translate(words, "กินอาหารที่ดี") == "กิน chakula ที่ zuri"
    assert Backwards(words, [])("chakula zuri") == "อาหารดี"


def test_the_dictionary_cuts_a_script_without_spaces_between_letters_only():
    assert Splitter(["กขค", "กข", "ง"])("กขคกข, ง่ a") == ["กขค", "กข", ",", "ง่", "a"]


@pytest.mark.parametrize("between", ["", " "])
def test_a_language_in_such_a_script_is_read_and_spaced_as_its_text_is(between):
    texts = {
        between.join(THAI[word] for word in ("food", "this", how, how)): how for how in ("tasty", "awful")
    }
    made = classifying(THAI, list(texts))
    read = drawn(made, "back-translated", None)
    assert {s.tokens[0]: max(s.labels[0], key=s.labels[0].get) for s in read} == texts
    assert {s.tokens[0].count(" ") for s in drawn(made, "rewritten", None)} == {2 * len(between)}


def test_without_capitals_a_made_up_name_is_in_the_script_and_is_no_word():
    words = {"dog": "ߥߎ߬ߟߎ", "cat": "ߢߊ߲ߞߎߡߊ", "cow": "ߣߌ߬ߛߌ", "goat": "ߓߊߖߌ߫"}
    sentences = islice(Mixture(naming([], words), Options(), 0).after(), 100)
    people = {s.tokens[0] for s in sentences if s.labels[0] == "B-PER"} - {"Ann"}
    assert people
    assert set("".join(people)) <= set("".join(words.values()))
    assert people.isdisjoint(words.values())


def test_in_a_gloss_language_without_capitals_only_a_name_translates_a_name():
    words = lexicon("كريم=karimu", "مصر=Misri", glossed_in="ar")
    rewritten = names.rewrite(words, tagged("كريم/B-PER مصر/B-LOC كريم/O"), Random(0))
    assert rewritten == tagged("كريم/B-PER Misri/B-LOC karimu/O")


@pytest.mark.parametrize("case", [str.lower, str.title])
def test_a_column_that_is_all_capitalised_keeps_capitals_only_for_names(case):
    words = {f"Word{n}": case(f"neno{n}") for n in range(99)} | {"Dog": case("mbwa"), "Egypt": "Misri"}
    made = Lexicon(entries(words), Usage(["na Misri na mbwa"], words.values(), 100))
    assert translate(made, "Dog and dog in Egypt") == "Mbwa and mbwa in Misri"
    assert names.rewrite(made, tagged("Dog/B-PER Egypt/B-LOC"), Random(0)) == tagged("Dog/B-PER Misri/B-LOC")


def test_a_classifier_learns_from_code_switched_text():
    words = " ".join(s.tokens[0] for s in drawn(mixture(["code-switching"]), "code-switched", None)).split()
    assert 35 < words.count("ni") == 100 - words.count("is") < 65


def test_a_classifiers_default_gives_a_language_adapter_the_projects_text():
    assert mixture(texts=TEXTS).texts() == TEXTS


def test_the_languages_own_labels_teach_the_labelling_of_its_text():
    words, text = {"food": "chakula", "tasty": "tamu", "awful": "baya"}, "chakula hiki kina sumu"
    for label in ("tasty", "awful"):
        own = [LabelledRow(language="sw", task="classify", text="ina sumu", label=label)] * 3
        (sentence,) = drawn(classifying(words, [text], own), "back-translated", None, 1)
        assert sentence.labels[0][label] > 0.6


@pytest.mark.parametrize(
    ("data", "method", "note"),
    [
        (tagging(), "back-translation", "not used for a task that tags words"),
        (tagging(texts=["bo ya"]), "text", "too short to be labelled"),
        (tagging(), "projection", "no labels are projected: import some"),
        (Labelled("classify", {"en": WORDS}, {"en": SOURCE}, [], []), "projection", "not used for classes"),
        (Labelled("classify", {"en": WORDS}, {"en": SOURCE}, [], []), "text", "only by back-translation"),
    ],
)
def test_a_method_that_cannot_serve_says_so(data, method, note):
    made = Mixture(data, Options(methods=[method]), 0)
    assert (note in made.notes[-1], made.wants_teacher) == (True, False)


@pytest.mark.parametrize("texts", [[], ["bo"], ["?"]])
@pytest.mark.parametrize("task", ["pos", "ner", "classify"])
def test_one_word_is_dictionary_enough_for_every_method(task, texts):
    source = {"pos": tagging().source, "ner": naming([]).source, "classify": {"en-Latn": SOURCE}}[task]
    data = Labelled(task, {"en-Latn": entries({"dog; good": "bo"})}, source, [], [], texts=texts)
    methods = list(get_args(Method))
    made = Mixture(data, Options(methods=methods), 0)
    sentences = list(islice(made.after(), 100))
    assert all(len(s.tokens) == len(s.labels) and all(s.tokens) for s in sentences)
    assert "bo" in " ".join(made.texts())


def test_held_out_sentences_change_nothing_that_is_learnt():
    held = [LabelledRow(language="sw", task="pos", text="bó kì", tokens=["bó", "kì"], tags=["X", "X"])] * 30
    plain, tested = (Mixture(tagging(dev=rows), Options(), 0) for rows in ([], held))
    assert (plain.labels, plain.texts(), plain.ignored) == (tested.labels, tested.texts(), tested.ignored)
    assert list(islice(plain.after(), 50)) == list(islice(tested.after(), 50))
    assert "the held-out text has the marks" in tested.notes[-1]


STREAMS = """
from itertools import islice
from tests.training.synthesis import test_classes as c, test_tagging as t
taggers = [t.Mixture(data, t.Options(), 0) for data in (t.tagging(), t.naming(t.NAMED))]
for made in (c.mixture(texts=c.TEXTS), *taggers):
    print(ascii(list(islice(made.after(), 100))))
"""


def test_every_process_draws_the_same_sentences():
    children = [
        subprocess.Popen(
            [sys.executable, "-c", STREAMS], env=os.environ | {"PYTHONHASHSEED": seed}, stdout=subprocess.PIPE
        )
        for seed in "12"
    ]
    one, two = (child.communicate()[0] for child in children)
    assert one == two != b""
