"""A made-up verb-final language, tagged from a few English or French sentences and half a dictionary."""

from collections import Counter, defaultdict
from itertools import islice
from random import Random

import numpy as np
import pytest

from training.spec.needs import Labelled
from training.spec.options import Options
from training.spec.rows import LabelledRow, PairRow, WordRow
from training.synthesis import names, spelling
from training.synthesis.lexicon import Lexicon
from training.synthesis.mixture import Mixture
from training.synthesis.preview import preview
from training.synthesis.sentence import Sentence, likeliest
from training.synthesis.usage import Usage

NOUNS = dict(
    zip(
        ["dog", "cat", "cow", "goat", "hen", "fish", "lion", "bird"],
        ["bo", "ki", "du", "fa", "ge", "hi", "jo", "lu"],
        strict=True,
    )
)
VERBS = dict(
    zip(
        ["see", "eat", "bite", "hear", "find", "kick", "like", "fear"],
        ["mo", "ne", "pi", "ru", "sa", "te", "vu", "wo"],
        strict=True,
    )
)
LISTED = {gloss: word for words in (NOUNS, VERBS) for gloss, word in list(words.items())[:6]}
PEOPLE, PLACES = ["Amadu", "Binta", "Kumba", "Moodu"], ["Dagana", "Kawlak", "Luga", "Podoor"]


def row(text, task="pos", language="en"):
    tokens, tags = zip(*(word.split("/") for word in text.split()), strict=True)
    return LabelledRow(language=language, task=task, text=" ".join(tokens), tokens=tokens, tags=tags)


def entries(words, language="en"):
    return [WordRow(language="sw", gloss=g, headword=w, gloss_language=language) for g, w in words.items()]


def clauses(count):
    random = Random(0)
    return [(random.choice([*NOUNS]), random.choice([*VERBS]), random.choice([*NOUNS])) for _ in range(count)]


SOURCE = [row(f"the/DET {a}/NOUN will/AUX {verb}/VERB {b}/NOUN ./PUNCT") for a, verb, b in clauses(60)]
TEXTS = [f"{NOUNS[a]} ya {NOUNS[b]} za {VERBS[verb]}." for a, verb, b in clauses(300)]


def tagging(words=LISTED, texts=TEXTS, own=(), **more):
    return Labelled(
        "pos", {"en-Latn": entries(words)}, {"en-Latn": SOURCE}, list(own), [], texts=texts, **more
    )


def naming(texts, words=LISTED):
    source = [
        row(text, "ner")
        for a, verb, _ in clauses(20)
        for text in (f"Ann/B-PER will/O {verb}/O", f"{a}/O in/O New/B-LOC York/I-LOC in/O May/O")
    ]
    return Labelled("ner", {"en-Latn": entries(words)}, {"en-Latn": source}, [], [], texts=texts)


NAMED = [
    text
    for at, (a, verb, b) in enumerate(clauses(150))
    for text in (
        f"{NOUNS[a].title()} ya {NOUNS[b]} soxna {PEOPLE[at % 4]} {VERBS[verb]} bo ya za mo.",
        f"{NOUNS[a].title()} ya {NOUNS[b]} ci {PLACES[at % 4]} {VERBS[verb]} {NOUNS[a]} Mee.",
    )
]


class Knowing:
    """A teacher that is sure of some words, and of no others."""

    def __init__(self, labels, known, words=10_000):
        self.labels, self.known, self.words, self.read = labels, known, words, 0

    def __call__(self, sentences):
        self.read += sum(map(len, sentences))
        rows = {word: np.eye(len(self.labels))[self.labels.index(tag)] for word, tag in self.known.items()}
        even = np.full(len(self.labels), 1 / len(self.labels))
        return [np.array([rows.get(token, even) for token in tokens]) for tokens in sentences]


def stream(data, name, teacher=None, count=200, **options):
    streams = Mixture(data, Options(**options), 0).streams(teacher)
    return list(islice(next(each for each in streams if each.name == name).sentences, count))


def tags_of(sentences):
    found = defaultdict(Counter)
    for sentence in sentences:
        for token, label in zip(sentence.tokens, sentence.labels, strict=True):
            found[token][likeliest(label)] += 1
    return {token: counts.most_common(1)[0][0] for token, counts in found.items()}


def test_the_text_is_tagged_even_where_the_dictionary_lacks_the_word():
    sentences = stream(tagging(), "text")
    tags = tags_of(sentences)
    assert {tags[word] for word in NOUNS.values()} == {"NOUN"}
    assert {tags[word] for word in VERBS.values()} == {"VERB"}
    assert tags["."] == "PUNCT"
    assert all(sum(label.values()) == pytest.approx(1) for label in sentences[0].labels)


def test_a_wrong_entry_is_outvoted_by_the_words_that_are_used_like_it():
    assert tags_of(stream(tagging(LISTED | {"lion": "wo"}), "text"))["wo"] == "VERB"


def test_particles_get_their_tags_from_translations_phrases_or_own_labels():
    pairs = [
        PairRow(language="sw", text=text, translation=translation, translation_language="en")
        for a, verb, _ in clauses(40)
        for text, translation in ((f"{NOUNS[a]} ya", f"the {a}"), (f"za {VERBS[verb]}", f"will {verb}"))
    ]
    tags = tags_of(stream(tagging(pairs=pairs), "text"))
    assert (tags["ya"], tags["za"]) == ("DET", "AUX")
    for gloss, tag in (("will", "AUX"), ("the", "DET")):
        phrases = {f"{verb} {gloss}": f"za {word}" for verb, word in VERBS.items()}
        assert tags_of(stream(tagging(LISTED | phrases), "text"))["za"] == tag
    own = [row("bo/NOUN ya/CLF", language="sw")]
    assert tags_of(stream(tagging(own=own), "text"))["ya"] == "CLF"


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ({}, ["rewritten", "text", "own"]),
        ({"transfer": "zero-shot"}, ["source"]),
        ({"methods": []}, ["rewritten", "own"]),
        ({"transfer": "translate-train-all", "methods": []}, ["rewritten", "source", "own"]),
    ],
)
def test_the_options_choose_the_kinds_of_sentence(options, kinds):
    data = tagging(own=[row("bo/NOUN", language="sw")])
    assert [each.name for each in Mixture(data, Options(**options), 0).streams(None)] == kinds


def test_without_running_text_there_is_pseudo_text():
    mixture = Mixture(tagging(NOUNS | VERBS | {"the": "ya", "will": "za"}, texts=[]), Options(), 0)
    assert str(mixture.choices[1]) == "methods = pseudo-text: the project has no running text."
    assert set(" ".join(mixture.texts()).split()) == {*NOUNS.values(), *VERBS.values(), "ya", "za", "."}


def test_code_switching_translates_about_half_of_the_words():
    sentences = stream(tagging(NOUNS | VERBS), "code-switched", methods=["code-switching"])
    verbs = [sentence.tokens[3] for sentence in sentences]
    assert 80 < sum(verb in VERBS for verb in verbs) < 120
    assert {sentence.labels[3] for sentence in sentences} == {"VERB"}


def test_distillation_gives_the_teacher_half_of_the_say_within_its_time():
    teacher = Knowing(["AUX", "DET", "NOUN", "PUNCT", "VERB"], {".": "DET"}, words=60)
    (sentence,) = stream(tagging(), "distilled", teacher, count=1, methods=["distillation"])
    assert sentence.labels[-1] == {"AUX": 0, "DET": 0.5, "NOUN": 0, "PUNCT": 0.5, "VERB": 0}
    assert teacher.read == 60


def test_a_seed_repeats_the_stream_and_a_short_run_reads_less():
    first, again, other = (list(islice(Mixture(tagging(), Options(), s).after(), 30)) for s in (0, 0, 1))
    assert first == again != other
    assert Mixture(tagging(texts=TEXTS * 100), Options(), 0, seconds=1).material.usage.size == 501 * 6


def test_names_are_found_by_capitals_and_typed_by_the_teacher_the_dictionary_and_their_company():
    data = naming(NAMED, LISTED | {"May": "Mee", "New York": "Luga"})
    known = {"Amadu": "B-PER", "Binta": "B-PER", "Kumba": "B-PER", "Dagana": "B-LOC", "Kawlak": "B-LOC"}
    teacher = Knowing(["B-LOC", "B-PER", "I-LOC", "O"], known)
    tags = tags_of(stream(data, "text", teacher))
    assert [tags[name] for name in PEOPLE + PLACES] == ["B-PER"] * 4 + ["B-LOC"] * 4
    assert (tags["Mee"], tags["Bo"], tags["soxna"]) == ("O", "O", "O")
    rewritten = tags_of(stream(data, "rewritten", teacher))
    assert (rewritten["Ann"], rewritten["Amadu"], rewritten["Dagana"]) == ("B-PER", "B-PER", "B-LOC")


def test_without_capitals_the_text_is_left_and_names_are_made_from_the_dictionary():
    data = naming([text.lower() for text in NAMED], {"dog": "mbwa"})
    mixture = Mixture(data, Options(), 0)
    assert "Capitals do not mark the names in the project's text, so it cannot be labelled." in mixture.notes
    assert not mixture.wants_teacher
    people = {s.tokens[0] for s in islice(mixture.after(), 100) if s.labels[0] == "B-PER"}
    assert people == {"Ann", "Mbwa"}


def test_a_swapped_name_keeps_its_type_and_gets_its_own_bounds():
    sentence = Sentence.of(row("New/B-LOC York/I-LOC Ann/B-PER !/O", "ner"))
    swapped = names.swapped(sentence, {"LOC": [("Luga",)], "PER": [("Awa", "Joob")]}, 1, Random(0))
    assert swapped == Sentence.of(row("Luga/B-LOC Awa/B-PER Joob/I-PER !/O", "ner"))


@pytest.mark.parametrize(
    ("language", "gloss", "token", "found"),
    [("en", "to walk", "walking", True), ("fr", "cheval", "chevaux", True), ("qaa", "walk", "walks", False)],
)
def test_inflected_words_match_where_the_gloss_language_has_a_stemmer(language, gloss, token, found):
    (span,) = Lexicon(entries({gloss: "neno"}, language)).spans([token])
    assert (bool(span.senses), span.inflected) == (found, found)


def test_the_text_chooses_the_sense_by_frequency_and_company():
    rows = [*entries({"bank": "benki"}), *entries({"bank": "ukingo"}), *entries({"bank": "nadra"})]
    lexicon = Lexicon(rows, Usage(["pesa benki"] * 99 + ["mto ukingo"] * 99 + ["na"] * 999, [], 10_000))
    random, senses = Random(0), lexicon.senses["bank",]
    for before, likely in (("pesa", "benki"), ("mto", "ukingo")):
        assert sum(lexicon.choose(senses, [before], random).words == (likely,) for _ in range(100)) > 85


def test_text_is_cut_into_sentences_and_clitics_but_not_at_glottal_stops():
    usage = Usage(["A. Jara k'a fo[1]. Ng'ombe a ye a"], ["ng'ombe"], 100)
    assert usage.sentences == [["A", ".", "Jara", "k'", "a", "fo", "."], ["Ng'ombe", "a", "ye", "a"]]


def test_tone_that_only_the_text_marks_is_reported_and_seen_through():
    toned = [text.replace("o", "ó").replace("i", "ì").replace("u", "ù") for text in TEXTS]
    data = tagging(LISTED | {f"word{n}": f"neno{n}" for n in range(20)}, toned)
    mixture = Mixture(data, Options(), 0)
    assert mixture.notes[-1] == (
        "The spelling differs: the running text has the marks ◌̀ ◌́, and the dictionary hardly does."
    )
    assert mixture.ignored == spelling.TONES
    tags = tags_of(stream(data, "text"))
    assert (tags["bó"], tags["bo"], tags["pì"]) == ("NOUN", "NOUN", "VERB")
    assert Mixture(tagging({"dog": "bó"}, toned), Options(), 0).ignored == ""


def test_capitals_throughout_a_dictionary_are_reported():
    assert spelling.notes({"the dictionary": {"Mbwa": 99}, "the text": {"mbwa": 99}}) == [
        "The spelling differs: most words of the dictionary have a capital, and few of the text do."
    ]


def test_a_preview_has_coverage_missing_words_and_samples():
    shown = preview(tagging(NOUNS | VERBS | {"the": "ya"}), Options())
    (coverage,) = shown.coverage
    assert (coverage.route, coverage.share) == ("en into sw", 0.8)
    assert [(each.word, each.count) for each in coverage.missing] == [("will", 60)]
    assert [kind.name for kind in shown.kinds] == ["rewritten", "text"]
    sample = shown.kinds[0].samples[0]
    assert sample.tokens[1] == NOUNS[sample.source.split()[1]]
    assert sample.labels[:5] == ["DET", "NOUN", "AUX", "VERB", "NOUN"]
