import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.interlinear import Morph, Phrase, Word
from lexicon.glossing.evidence import Evidence, Lexeme
from lexicon.glossing.glosser import Glosser
from tests.lexicon.glossed import glosses, lexeme, phrase, unsegmented, verbs, word

TURKISH = [
    lexeme("ev", "house, home", pos="n"),
    lexeme("kitap", "a book", pos="n"),
    lexeme("yüz", "face", "yüz1", "n"),
    lexeme("yüz", "hundred", "yüz2", "num"),
    lexeme("gelmek", "to come; arrive", pos="v"),
    lexeme("yardım", "help", pos="n"),
    lexeme("etmek", "to do", pos="v"),
    lexeme("yardım etmek", "to assist", pos="v"),
    lexeme("-mek", "Infinitive suffix"),
    lexeme("-ler", "Plural suffix (after front vowels)"),
    lexeme("-de", "Locative case suffix"),
    lexeme("-di", "Past tense suffix"),
    lexeme("-ı", "Accusative suffix"),
]


@pytest.fixture(scope="module")
def turkish():
    return Glosser.train(Evidence("en", TURKISH))


@pytest.fixture(scope="module")
def swahili():
    return Glosser.train(Evidence("en", phrases=verbs() * 3))


def best(glosser, form, translation=""):
    return glosser.suggest([Word(form)], translation)[0][0]


def test_with_no_evidence_every_word_is_marked_unknown():
    (found,) = Glosser.load(Glosser.train(Evidence("en")).dump()).gloss([("Ev , 你好世界", "")])
    assert [(each.word.form, each.word.glosses, each.origin, each.confidence) for each in found] == [
        ("Ev", "", "unknown", 0),
        (",", "", "punctuation", 1),
        ("你好", "", "unknown", 0),
        ("世界", "", "unknown", 0),
    ]


def test_a_dictionary_alone_segments_and_links(turkish):
    found = best(turkish, "Evlerde.")
    assert (found.word.form, found.word.segments, found.word.glosses) == (
        "Evlerde.",
        "ev-ler-de",
        "house-PL-LOC",
    )
    assert [morph.entry for morph in found.word.morphs] == ["ev", "-ler", "-de"]
    assert (found.origin, found.word.guess) == ("dictionary", True)


def test_an_inflected_headword_gives_its_stem(turkish):
    assert glosses(turkish, "geldi") == "come-PST"


def test_a_stem_that_alternates_is_a_near_match(turkish):
    found = best(turkish, "kitabı")
    assert (found.word.glosses, found.origin) == ("book-ACC", "near")
    assert found.confidence < best(turkish, "kitap").confidence


def test_an_unknown_stem_keeps_its_affixes_and_has_no_confidence(turkish):
    found = best(turkish, "çiçeklerde")
    assert (found.word.glosses, found.origin, found.confidence) == ("???-PL-LOC", "unknown", 0)


def test_homographs_are_distinct_and_the_translation_chooses(turkish):
    both = turkish.suggest([Word("yüz")], most=2)[0]
    assert [each.word.morphs[0].entry for each in both] == ["yüz1", "yüz2"]
    assert glosses(turkish, "yüz ev", "a hundred houses") == "hundred house"
    assert glosses(turkish, "yüz", "two faces") == "face"


def test_homographs_with_one_gloss_stay_apart():
    glosser = Glosser.train(Evidence("en", [lexeme("kor", "bank", "a"), lexeme("kor", "bank", "b")]))
    assert [each.word.morphs[0].entry for each in glosser.suggest([Word("kor")], most=2)[0]] == ["a", "b"]


def test_an_entry_of_several_words_may_end_inflected(turkish):
    assert glosses(turkish, "yardım etdi") == "assist assist-PST"
    assert glosses(turkish, "yardım geldi") == "help come-PST"


@pytest.mark.parametrize(
    "typed",
    ["ng’ómbe", "NG'ÓMBE", unicodedata.normalize("NFD", "ngʼómbe"), "«ng'ombe»,", "‘ngombe’", "ŋ'ombe"],
)
@pytest.mark.parametrize("source", ["dictionary", "text"])
def test_the_way_a_word_is_typed_does_not_hide_it(typed, source):
    evidence = Evidence("fr", confusables=[["ng", "ŋ"]])
    if source == "text":
        evidence.phrases = [phrase("ng’ómbe", "vache")]
    else:
        evidence.lexemes = [lexeme("ng’ómbe", "vache")]
    found = best(Glosser.train(evidence), typed)
    assert (found.word.form, found.word.glosses, found.origin) == (typed, "vache", source)


def test_tones_and_the_alphabets_signs_tell_words_apart():
    words = {"bá": "river", "bà": "goat", "!ba": "stone"}
    glosser = Glosser.train(
        Evidence("en", [lexeme(*each) for each in words.items()], letters=["!", "b", "a"])
    )
    assert glosses(glosser, "bà bá !ba") == "goat river stone"


def test_other_scripts_and_gloss_languages():
    lexemes = [
        lexeme("घर", "дом"),
        lexeme("-ों", "МН"),
        lexeme("कल", "завтра", "a"),
        lexeme("कल", "вчера", "b"),
    ]
    glosser = Glosser.train(Evidence("ru", [*lexemes, lexeme("น้ำ", "вода"), lexeme("ดื่ม", "пить")]))
    assert glosses(glosser, "कल घर।", "Вчера дома") == "вчера дом"
    assert glosses(glosser, "घरों") == "дом-МН"
    assert glosses(glosser, "ดื่มน้ำ") == "пить вода"


def test_glossed_text_gives_new_combinations(swahili):
    found = best(swahili, "tulipika")
    assert (found.word.segments, found.word.glosses) == ("tu-li-pik-a", "1PL-PST-cook-IND")
    assert [morph.form for morph in found.word.morphs] == ["tu-", "li-", "pik", "-a"]


def test_segmentation_is_learned_from_glosses_of_whole_words():
    glosser = Glosser.train(Evidence("en", phrases=[unsegmented(each) for each in verbs()]))
    assert glosses(glosser, "tulipika tutapika") == "1PL-PST-cook-IND 1PL-FUT-cook-IND"


def test_given_segments_and_glosses_are_kept(swahili):
    assert glosses(swahili, "Tu-li-pik-a, tu-zz-pik-a", segmented=True) == "1PL-PST-cook-IND 1PL-???-cook-IND"
    partly = Word("tulipika", [Morph("tu-"), Morph("li-"), Morph("pik", "boil"), Morph("=a")])
    assert swahili.suggest([partly])[0][0].word.glosses == "1PL-PST-boil=IND"


def test_text_and_dictionary_together():
    lexemes = [lexeme("imb", "to sing"), lexeme("som", "to study, read"), lexeme("som", "lesson", "som2")]
    glosser = Glosser.train(Evidence("en", lexemes, verbs() * 3))
    assert glosses(glosser, "tuliimba") == "1PL-PST-sing-IND"
    found = glosser.suggest([Word("nilisoma")], most=2)[0]
    assert [each.word.morphs[2].entry for each in found] == ["som", "som2"]
    assert found[0].word.glosses == "1SG-PST-read-IND"


def test_an_unseen_stem_is_guessed_from_the_translation(swahili):
    found = best(swahili, "tuliimba", "sing")
    assert (found.word.glosses, found.origin) == ("1PL-PST-sing-IND", "translation")
    assert found.confidence < best(swahili, "nilisoma").confidence


def test_neighbours_choose_between_readings_and_a_confirmed_one_is_fixed():
    text = [phrase("a paa", "up roof"), phrase("a paa", "wild gazelle"), phrase("juu paa", "up roof")]
    glosser = Glosser.train(Evidence("en", phrases=text * 60))
    assert glosses(glosser, "juu paa") == "up roof"
    for before, after in (("up", "roof"), ("wild", "gazelle")):
        confirmed, asked = glosser.suggest([word("a", before), Word("paa")], most=2)
        assert (len(confirmed), asked[0].word.glosses) == (2, after)


def test_confidence_is_the_share_of_times_that_it_is_right():
    text = [phrase("paa", "roof")] * 3 + [phrase("paa", "gazelle")]
    found = Glosser.train(Evidence("en", phrases=text * 100)).suggest([Word("paa")], most=2)[0]
    assert [each.confidence for each in found] == pytest.approx([0.75, 0.25], abs=0.07)


def test_guesses_teach_nothing():
    guessed = Word("paa", [Morph("paa", "roof")], guess=True)
    assert glosses(Glosser.train(Evidence("en", phrases=[Phrase("paa", words=[guessed])])), "paa") == "_"


def test_the_newest_correction_comes_first_and_the_old_glosser_is_unchanged(swahili):
    once = swahili.updated([phrase("ni-li-som-a", "1SG-PST-study-IND")], [])
    twice = Glosser.load(once.updated([phrase("nili-soma", "PAST-learn")], []).dump())
    assert [glosses(each, "Nilisoma.") for each in (swahili, once, twice)] == [
        "1SG-PST-read-IND",
        "1SG-PST-study-IND",
        "PAST-learn",
    ]
    found = once.suggest([Word("nilisoma")], most=5)[0]
    assert found[1].word.glosses == "1SG-PST-read-IND"
    assert sum(each.confidence for each in found) <= 1


@pytest.mark.parametrize("form", [lambda each: each, unsegmented])
def test_a_corrected_stem_is_known_in_its_other_forms(swahili, form):
    glosser = swahili.updated([form(phrase("ni-li-imb-a", "1SG-PST-sing-IND"))], [])
    assert glosses(glosser, "wataimba") == "3PL-FUT-sing-IND"


def test_newer_lexemes_replace_those_of_their_entry(turkish):
    glosser = turkish.updated([], [Lexeme("ev", "2", ["hane"], "household")])
    assert glosses(glosser, "haneler ev") == "household-PL _"
    assert (glosser.lookup("ev"), glosser.lexeme("ev", "1"), glosser.reverse("house")) == ([], None, [])
    assert glosser.reverse("household") == ["hane"]
    assert turkish.lexeme("ev", "1") == TURKISH[0]


def test_lookup_and_reverse(turkish, swahili):
    assert [each.entry for each in turkish.lookup("YUZ")] == ["yüz1", "yüz2"]
    assert [each.entry for each in turkish.lookup("-de") + turkish.lookup("Yardım etmek")] == [
        "-de",
        "yardım etmek",
    ]
    assert turkish.lookup("gel") == []
    assert [turkish.reverse(each) for each in ("Books", "arrive", "tree", "")] == [
        ["kitap"],
        ["gelmek"],
        [],
        [],
    ]
    assert swahili.reverse("cook")[0] == "nilipika"


def test_training_is_deterministic_and_a_dump_glosses_alike(swahili):
    stages = []
    again = Glosser.train(
        Evidence("en", phrases=verbs() * 3), lambda stage, fraction: stages.append(fraction)
    )
    assert again.dump() == swahili.dump()
    assert stages == sorted(stages) and stages[-1] <= 1
    lines = [("tulipika nilisoma waimba", "we sing")]
    assert list(Glosser.load(again.dump()).gloss(lines)) == list(swahili.gloss(lines))
    for damaged in (again.dump()[:-9], b"other"):
        with pytest.raises(ValueError):
            Glosser.load(damaged)


TEXT = st.text("ab'’-=~.!\0 \u0301é你", max_size=8)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(TEXT, TEXT, st.lists(st.tuples(TEXT, TEXT), max_size=3)), min_size=1, max_size=6))
def test_any_text_is_learned_and_glossed(rows):
    words = [Word(form, [Morph(*each) for each in morphs], gloss) for form, gloss, morphs in rows]
    phrases = [Phrase("", words=words, translations={"en": rows[0][1]})]
    lexemes = [lexeme(form, gloss) for form, gloss, _ in rows]
    glosser = Glosser.train(Evidence("en", lexemes, phrases * 25)).updated(phrases, lexemes[:1])
    assert all(glosser.suggest(words, rows[0][1], most=3))
    for segmented in (False, True):
        for sentence in glosser.gloss([(form + gloss, gloss) for form, gloss, _ in rows], segmented):
            assert all(0 <= each.confidence <= 1 for each in sentence)


def test_a_very_long_word_is_unknown(swahili):
    assert glosses(swahili, "nili" * 5000) == glosses(swahili, "a-" * 5000, segmented=True) == "_"


def test_a_long_shot_from_the_translation_comes_after_saying_that_the_word_is_unknown(swahili):
    many = "Seven tall traders carried baskets, ropes, nets, mats, pots and drums towards distant markets."
    first, *others = swahili.suggest([Word("xqzzx")], many, most=3)[0]
    assert (first.origin, first.word.glosses) == ("unknown", "")
    assert [(each.origin, each.confidence < 0.1) for each in others] == [("translation", True)] * 2
