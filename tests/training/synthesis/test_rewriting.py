from itertools import islice
from random import Random

import pytest

from training.crosslingual.glosses import forms, meanings
from training.spec.needs import Labelled
from training.spec.options import Options
from training.spec.rows import LabelledRow, WordRow
from training.synthesis import classes, names
from training.synthesis.lexicon import Lexicon
from training.synthesis.mixture import Mixture
from training.synthesis.parts_of_speech import Rewriter
from training.synthesis.sentence import Sentence
from training.synthesis.source_tags import SourceTags


def lexicon(*entries, glossed_in="en"):
    """Each entry is `gloss=headword` or `gloss=headword=part of speech`."""
    return Lexicon(
        [
            WordRow(language="sw", gloss=gloss, headword=word, gloss_language=glossed_in, pos="".join(pos))
            for gloss, word, *pos in (entry.split("=") for entry in entries)
        ]
    )


def tagged(text):
    pairs = [word.split("/") for word in text.split()]
    return Sentence([word for word, _ in pairs], [tag or None for _, tag in pairs])


def translate(words, text, seed=0):
    return classes.rewrite(words, Sentence([text], ["label"]), Random(seed)).tokens[0]


def retag(words, text, *corpus):
    sentences = [tagged(line) for line in (text, *corpus)]
    source = SourceTags(sentences, sorted({tag for sentence in sentences for tag in sentence.labels}))
    return Rewriter(words, source)(tagged(text), Random(0))


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("house; home", ["house", "home"]),
        ("big (of things, not (young) people)", ["big"]),
        ("go.out, leave [rare]", ["go out", "leave"]),
        ("how are you?", ["how are you"]),
        ("(particle); ?", []),
    ],
)
def test_a_gloss_is_split_into_bare_equivalents(gloss, expected):
    assert meanings(gloss) == expected


def test_headwords_keep_letters_that_look_like_punctuation():
    assert forms("-enda, ng'ombe dume; !xóõ") == [("enda",), ("ng'ombe", "dume"), ("!xóõ",)]


def test_text_keeps_its_spacing_punctuation_and_case():
    words = lexicon("house; home=nyumba", "big (of things)=kubwa", "I=mimi", "don't=si")
    assert translate(words, "Big  HOUSE, big home: I don’t!") == "Kubwa  NYUMBA, kubwa nyumba: mimi si!"


def test_the_longest_gloss_wins_and_words_are_never_glued_to_match():
    words = lexicon("ice=barafu", "ice cream=aiskrimu", "beat=piga")
    assert translate(words, "ice cream, ice; be at") == "aiskrimu, barafu; be at"


def test_citation_forms_match_in_the_gloss_language_only():
    assert translate(lexicon("to go=enda", "to you=kwako", "you=wewe"), "you go") == "wewe enda"
    french = lexicon("se laver=oga", "to go=enda", glossed_in="fr")
    assert translate(french, "laver go") == "oga go"


def test_a_gloss_language_without_spaces_is_matched():
    assert translate(lexicon("我=mimi", "喜欢=penda", glossed_in="zh"), "我喜欢。") == "mimi penda。"


def test_every_sense_gets_its_turn_and_capitals_tell_senses_apart():
    words = lexicon("may=weza", "may=labda", "May=Mei")
    assert {translate(words, "in May we may", seed) for seed in range(20)} == {
        "in Mei we weza",
        "in Mei we labda",
    }


def test_a_source_phrase_takes_the_tag_of_its_rarest_word():
    assert retag(lexicon("to go=enda"), "to/PART go/VERB", "to/ADP") == tagged("enda/VERB")


def test_a_translated_phrase_is_tagged_only_where_the_tag_is_known():
    words = lexicon("inside=ci biir", "in=ci", "feet=ay tànk", "ancestors=ay maam")
    assert retag(words, "inside/ADV feet/NOUN", "in/ADP") == tagged("ci/ADP biir/ADV ay/ tànk/NOUN")


def test_the_dictionarys_part_of_speech_chooses_the_sense():
    words = lexicon("book=kitabu=n.", "to book=agiza=Verb")
    assert retag(words, "book/VERB book/NOUN") == tagged("agiza/VERB kitabu/NOUN")


def test_an_unknown_word_gives_way_to_one_with_its_tag_but_a_name_stays():
    rewritten = retag(
        lexicon("dog=mbwa", "Egypt=Misri"), "Amina/PROPN zebras/NOUN ./PUNCT", "dog/NOUN Egypt/PROPN"
    )
    assert rewritten == tagged("Amina/PROPN mbwa/NOUN ./PUNCT")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Britain/B-LOC Britain/B-LOC", "Nchi/B-LOC Kuu/I-LOC Nchi/B-LOC Kuu/I-LOC"),
        ("South/B-LOC Africa/I-LOC bill/O", "Afrika/B-LOC ya/I-LOC Kusini/I-LOC hati/O ndogo/O"),
        ("South/O Africa/B-LOC", "South/O Africa/B-LOC"),
        ("South/B-PER Africa/B-PER", "South/B-PER Africa/B-PER"),
        ("Bill/B-PER", "Bill/B-PER"),
    ],
)
def test_names_keep_their_type_and_bounds(source, expected):
    words = lexicon("Britain=Nchi Kuu", "South Africa=Afrika ya Kusini", "bill=hati ndogo")
    assert names.rewrite(words, tagged(source), Random(0)) == tagged(expected)


@pytest.mark.parametrize(
    ("named", "nameless", "drawn"), [(2, 4, 8), (1, 100, 8), (5, 1, 5), (3, 0, 3), (0, 3, 0)]
)
def test_sentences_with_names_are_repeated_within_bounds(named, nameless, drawn):
    name, none = tagged("Misri/B-LOC ./O"), tagged("mbwa/O ./O")
    sentences = names.with_more_names([name] * named + [none] * nameless)
    assert (sentences.count(name), sentences.count(none)) == (drawn, nameless)


def test_coverage_counts_words_and_not_punctuation():
    assert lexicon("ice cream=aiskrimu").coverage([["Ice", "cream", "is", "cold", "!", "42"]]) == 0.5


def test_a_sentence_stays_in_one_writing_system_and_the_baseline_sees_no_project_data():
    entries = [
        ("sw", "big", "kubwa"),
        ("sw", "dog", "mbwa"),
        ("sw-Arab", "big", "كب"),
        ("sw-Arab", "dog", "مب"),
    ]
    words = [
        WordRow(language=tag, gloss=gloss, headword=word, gloss_language="en") for tag, gloss, word in entries
    ]
    source = LabelledRow(language="en", task="classify", text="big dog", label="a")
    own = LabelledRow(language="sw", task="classify", text="paka", label="b")
    mixture = Mixture(
        Labelled("classify", {"en": words}, {"en": [source]}, [own], []),
        Options(transfer="translate-train", methods=[]),
        0,
    )
    assert {s.tokens[0] for s in islice(mixture.after(), 50)} == {"kubwa mbwa", "كب مب", "paka"}
    assert {s.tokens[0] for s in islice(mixture.before(), 50)} == {"big dog"}
