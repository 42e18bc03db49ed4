"""Texts for a classifier. The Swahili is model-written."""

from itertools import islice
from random import Random

import numpy as np
import pytest

from training.spec.needs import Labelled
from training.spec.options import Options
from training.spec.rows import LabelledRow, PairRow, WordRow, WrittenRow
from training.synthesis import classes
from training.synthesis.backwards import Backwards
from training.synthesis.lexicon import Lexicon
from training.synthesis.mixture import Mixture
from training.synthesis.ngrams import Ngrams
from training.synthesis.sentence import Sentence

ENTRIES = (
    "good=zuri,bad=baya,sweet=tamu,bitter=chungu,food=chakula,meal=chakula,road=barabara,song=wimbo,"
    "house=nyumba,is=ni,this=hii,very much=sana sana,cow=ng'ombe"
)
WORDS = [
    WordRow(language="sw", gloss=gloss, headword=word, gloss_language="en")
    for gloss, word in (entry.split("=") for entry in ENTRIES.split(","))
]
SOURCE = [
    LabelledRow(language="en", task="classify", text=f"this {thing} is {how}", label=label)
    for thing in ("meal", "road", "song", "house")
    for how, label in (("good", "yes"), ("bad", "no"))
]
TEXTS = [
    "Chakula hiki ni kitamu.",
    "Chakula hiki ni kichungu.",
    "Nyumba hii ni nzuri.",
    "Wimbo huu ni mbaya.",
]


class Teacher:
    """It knows two words that the source lacks."""

    def __init__(self, words=1000):
        self.labels, self.words, self.asked = ["no", "yes"], words, []

    def __call__(self, sentences):
        self.asked += [" ".join(tokens) for tokens in sentences]
        return [np.array(list(map(self.odds, tokens)), np.float32) for tokens in sentences]

    def odds(self, text):
        yes = 0.5 + 0.45 * (("good" in text or "sweet" in text) - ("bad" in text or "bitter" in text))
        return [1 - yes, yes]


def mixture(methods=None, **more):
    data = Labelled("classify", {"en-Latn": WORDS}, {"en-Latn": SOURCE}, [], [], **more)
    return Mixture(data, Options(methods=methods), 0)


def drawn(made, name, teacher, count=100):
    (stream,) = (stream for stream in made.streams(teacher) if stream.name == name)
    return list(islice(stream.sentences, count))


def test_the_language_is_read_backwards_past_affixes_and_spelling():
    read = Backwards(Lexicon(WORDS), ["a meal"])
    assert (
        read("Chakula cha Juma ni kitámuu sana sana, ngombe!") == "meal cha Juma is sweet very much , cow !"
    )
    assert read("nini barabarabarabarabara") == "nini barabarabarabarabara"


def test_letters_classify_forms_that_were_never_seen():
    letters = Ngrams(
        ["hii ni zuri", "wimbo zuri", "hii ni baya", "wimbo baya", "nyumba baya"], [1, 1, 0, 0, 0]
    )
    assert letters(["vizúri", "kibaya"]).argmax(1).tolist() == [1, 0]
    assert not letters(["", "qqq"]).any()


def test_rewriting_drops_untranslated_words_and_borrows_the_texts_forms():
    sentence, random = Sentence(["this meal from Juma is really good."], ["yes"]), Random(0)
    made = {
        classes.rewrite(Lexicon(WORDS), sentence, random, 1, {"zuri": ["nzuri"]}).tokens[0]
        for _ in "12345678"
    }
    assert made == {"hii chakula Juma ni zuri.", "hii chakula Juma ni nzuri."}


def test_words_outside_the_source_get_their_leaning_from_the_teacher():
    def lean(word, teacher):
        made = drawn(mixture(), "composed", teacher, 300)
        alone = [
            s for s in made if word in s.tokens[0] and "zuri" not in s.tokens[0] and "baya" not in s.tokens[0]
        ]
        return np.mean([sentence.labels[0]["yes"] for sentence in alone])

    assert lean("tamu", Teacher()) > 0.6 > 0.4 > lean("chungu", Teacher())


def test_real_text_is_labelled_through_its_glosses_or_its_translation():
    pair = PairRow(
        language="sw", text="Asali hii ni safi.", translation="Honey is sweet.", translation_language="en"
    )
    made = drawn(mixture(texts=TEXTS, pairs=[pair]), "back-translated", teacher := Teacher())
    labels = {sentence.tokens[0]: sentence.labels[0]["yes"] > 0.5 for sentence in made}
    assert labels == dict(zip([*TEXTS, pair.text], [True, False, True, False, True], strict=True))
    assert {"meal hiki is sweet .", "Honey is sweet."} <= set(teacher.asked)


@pytest.mark.parametrize("words", [0, 20])
def test_the_teacher_is_asked_no_more_than_it_has_time_for(words):
    written = [WrittenRow(language="en", task="classify", text="sweet cow", label="yes", machine="m")] * 9
    teacher, made = Teacher(words), mixture(texts=TEXTS, written=written)
    first = list(islice(made.after(teacher), 50))
    assert words // 2 <= sum(1 + len(text.split()) for text in teacher.asked) <= words
    assert first == list(islice(made.after(Teacher(words)), 50))


def test_a_written_text_is_kept_only_if_the_teacher_gives_its_label():
    written = [
        WrittenRow(language="en", task="classify", text=text, label="yes", machine="tiny-1")
        for text in ("sweet food", "bitter food")
    ]
    made = mixture(written=written)
    assert made.methods == ["distillation", "written"]
    assert {(*s.tokens, *s.labels) for s in drawn(made, "written", Teacher())} == {("tamu chakula", "yes")}
    assert "not used" in mixture(["distillation"], written=written).notes[-1]


def test_written_sentences_take_the_tags_that_the_teacher_is_sure_of():
    source = [
        LabelledRow(language="en", task="pos", text="good road", tokens=["good", "road"], tags=["yes", "no"])
    ]
    written = [
        WrittenRow(language="en", task="pos", text=t, machine="m") for t in ("sweet bitter", "cow song")
    ]
    data = Labelled("pos", {"en-Latn": WORDS}, {"en-Latn": source}, [], [], written=written)
    made = drawn(Mixture(data, Options(methods=["written"]), 0), "written", Teacher(), 5)
    assert {sentence.source for sentence in made} == {"sweet bitter"}
    assert Sentence(["tamu", "chungu"], ["yes", "no"]) in made
