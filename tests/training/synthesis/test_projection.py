"""Labels that cross from translations into the made-up verb-final language."""

from dataclasses import replace

from tests.training.synthesis.test_tagging import (
    NAMED,
    NOUNS,
    SOURCE,
    VERBS,
    Knowing,
    clauses,
    naming,
    row,
    stream,
    tagging,
    tags_of,
)
from training.crosslingual.aligning import Link
from training.spec.options import Options
from training.spec.rows import PairRow
from training.synthesis.mixture import Mixture
from training.synthesis.preview import preview
from training.synthesis.sentence import Sentence
from training.synthesis.source_tagger import SourceTagger


def pair(text, translation):
    return PairRow(language="sw", text=text, translation=translation, translation_language="en-GB")


PAIRS = [
    pair(text, translation)
    for a, verb, b in clauses(100)[60:]
    for text, translation in (
        (f"{NOUNS[a]} ya {NOUNS[b]} za {VERBS[verb]}.", f"the {a} will {verb} {b}."),
        (f"{NOUNS[a]} ya.", f"the {a}."),
        (f"za {VERBS[verb]}", f"will {verb}"),
    )
]
LOOSE = pair("wewe hapa sasa tu.", "the dog will see cat.")


def tagger_of(*texts):
    sentences = [Sentence.of(row(text)) for text in texts]
    return SourceTagger(sentences, sorted({tag for sentence in sentences for tag in sentence.labels}))


def test_the_gloss_languages_tagger_goes_by_context_and_by_endings():
    tagger = tagger_of(
        "the/D fish/N swims/V", "we/P fish/V daily/A", "we/P run/V slowly/A", "we/P eat/V rice/N"
    )
    for text, tags in {"the fish": "DN", "We fish": "PV", "we run madly": "PVA", "": ""}.items():
        assert "".join(tagger.tags[chances.argmax()] for chances in tagger(text.split())) == tags


def test_translations_are_cut_as_the_labelled_sentences_are():
    assert tagger_of("do/V n't/A").split("I don't.") == ["I", "do", "n't", "."]
    assert tagger_of("北京大学/N 在/P").split("在北京大学") == ["在", "北京大学"]


def test_tags_cross_to_real_sentences_and_a_loose_translation_is_left_out():
    sentences = stream(tagging(texts=[], pairs=[*PAIRS, LOOSE]), "projected")
    wanted = dict.fromkeys(NOUNS.values(), "NOUN") | dict.fromkeys(VERBS.values(), "VERB")
    assert tags_of(sentences) == wanted | {"ya": "DET", "za": "AUX", ".": "PUNCT"}


def test_a_link_tilts_the_tagger_of_the_text_which_also_tags_words_without_one():
    maker = Mixture(tagging(pairs=PAIRS), Options(), 0).maker
    aligned, tagger = maker.projection.aligned[0]._replace(links=[Link(3, 2, 1.0)]), maker._tagger(True)
    alone, tilted = tagger.sentence(aligned.words).labels, maker.projection.tagged(aligned, tagger).labels
    assert (aligned.words[3], aligned.translation[2]) == ("za", "will")
    assert tilted[3]["AUX"] > alone[3]["AUX"]
    assert tilted[:3] == alone[:3]
    assert maker.projection.tagged(aligned, None).labels == [None, None, None, "AUX", None, None]


def test_a_translations_own_labels_come_before_the_taggers():
    source = [*SOURCE, row("the/DET dog/VERB will/AUX see/NOUN ./PUNCT")]
    data = tagging(texts=[], pairs=[pair("bo mo .", "The dog will see."), pair("ki ne .", "cat will eat.")])
    data = replace(data, source={"en-Latn": source})
    tags = tags_of(stream(data, "projected"))
    assert [tags[word] for word in ("bo", "mo", "ki", "ne")] == ["VERB", "NOUN", "NOUN", "VERB"]
    assert "1 have labels of their own, and 1 are tagged by machine" in Mixture(data, Options(), 0).notes[-1]


def test_it_is_a_default_with_pairs_shows_in_the_preview_and_can_be_left_out():
    data = tagging(pairs=[*PAIRS, LOOSE])
    shown = preview(data, Options())
    assert str(shown.choices[1]).startswith("methods = text, projection: ")
    assert "Labels are projected onto 120 of 121 translated sentences" in " ".join(shown.notes)
    (kind,) = (kind for kind in shown.kinds if kind.name == "projected")
    assert all(sample.source.startswith(("the", "will")) for sample in kind.samples)
    assert stream(data, "text", methods=["text"]) == stream(tagging(), "text")


def test_names_cross_into_a_script_without_capitals_within_the_teachers_time():
    people = {"Amadu": "амаду", "Binta": "бинта"}
    pairs = [
        pair(f"{VERBS[verb]} {people[name]} {NOUNS[a]}", f"{name} will {verb} {a}")
        for a, verb, _ in clauses(20)
        for name in people
    ]
    data = replace(naming([], NOUNS | VERBS), pairs=pairs)
    known = dict.fromkeys([*NOUNS, *VERBS, "will"], "O") | {"Amadu": "B-PER", "Binta": "B-LOC"}
    teacher = Knowing(["B-LOC", "B-PER", "I-LOC", "O"], known, words=100)
    assert Mixture(data, Options(), 0).wants_teacher
    assert "projection" not in Mixture(replace(data, texts=NAMED), Options(), 0).methods
    tags = tags_of(stream(data, "projected", teacher))
    assert (tags.pop("амаду"), tags.pop("бинта"), set(tags.values())) == ("B-PER", "B-LOC", {"O"})
    assert teacher.read == 100
