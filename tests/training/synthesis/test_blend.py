import pytest

from training.spec import needs
from training.spec.languages import written_language
from training.spec.options import Options
from training.spec.rows import ForeignRow, PairRow, TextRow, WordRow
from training.synthesis import english
from training.synthesis.blend import LONGEST, Blend, documents
from training.synthesis.similarity import RELATED, Profile
from workbench.errors import Refusal
from workbench.writing.romanising import romanised

# All model-written.
SPANISH = (
    "Los habitantes de la ciudad compran pescado en el mercado central cada semana. El gobierno anunció "
    "que las escuelas públicas van a recibir más libros para todos los estudiantes durante este año."
)
GALICIAN = (
    "Os habitantes da cidade compran peixe no mercado central cada semana. O goberno anunciou que as "
    "escolas públicas van recibir máis libros para todos os estudantes durante este ano."
)
FINNISH = "Kaupungin asukkaat ostavat kalaa torilta joka viikko. Koulut saavat tänä vuonna lisää kirjoja."
WORDS = [
    WordRow(language="es", headword=headword, gloss=gloss, gloss_language="en")
    for gloss, headword in {"the": "el", "child": "niño", "eats": "come", "fish": "pescado"}.items()
]


def project(own=SPANISH, tag="es", lines=100, pairs=(), words=(), **foreign):
    return needs.Texts(
        [TextRow(language=tag, text=f"{own} {n}") for n in range(lines)],
        [],
        foreign={
            written_language(language): [ForeignRow(language=language, text=text) for text in texts]
            for language, texts in foreign.items()
        },
        pairs=[PairRow(language=tag, text=a, translation=b, translation_language="en") for a, b in pairs],
        words={"en-Latn": list(words)} if words else {},
        alphabet=["ŋ"],
    )


def repeated(text, times):
    return [f"{text} {n}" for n in range(times)]


def chosen(blend):
    return {choice.name: choice.value for choice in blend.choices}


@pytest.mark.parametrize(
    ("text", "language", "latin"),
    [
        ("ߒߞߏ ߕߟߋ߬ ߁߄߸", "nqo", "nko tle 14,"),
        ("ሰላም ትግርኛ።", "ti", "selam tgrnya."),
        ("ⵜⴰⵎⴰⵣⵉⵖⵜ", "", "tamazight"),
        ("كِتَاب؟", "", "kitab?"),
        ("नमस्ते", "hi", "namaste"),
        ("Григорій", "uk", "Hryhoriy"),
        ("Ɔkutɔburu ŋaʼa ɛ́ ⵜⴰ", "x-any", "Ɔkutɔburu ŋaʼa ɛ́ ta"),
    ],
)
def test_romanising(text, language, latin):
    assert romanised(text, language) == latin


def test_similarity_sees_through_scripts_and_is_not_fooled_by_a_few_words():
    latin, cyrillic = Profile(["dobar dan moj brate"] * 9), Profile(["добар дан мој брате"] * 9)
    assert latin.similarity(cyrillic) > 0.9
    assert Profile(["dan"]).similarity(Profile(["12", "?"])) == 0
    assert Profile(["la casa"]).similarity(Profile([SPANISH])) < RELATED


def test_only_close_languages_are_mixed_in_unless_named():
    data = project(fi=repeated(FINNISH, 50), gl=repeated(GALICIAN, 50))
    blend = Blend(data, Options(), 0)
    assert chosen(blend) == {"related": ["gl"], "texts": ["own", "related", "replay"], "temperature": 3}
    assert any("Galician (gl) 0.7" in note and "Finnish (fi) 0.0" in note for note in blend.notes)
    named = Blend(data, Options(related=["fin"], texts=["own", "related"]), 0)
    assert [source.documents[0] for source in named.sources] == [f"{SPANISH} 0", f"{FINNISH} 0"]
    assert chosen(Blend(data, Options(related=[]), 0))["texts"] == ["own", "replay"]


def test_the_projects_text_leads_and_a_small_source_is_not_worn_out():
    data = project(pairs=[("Hola.", "Hello.")], gl=repeated(GALICIAN, 3000), en=repeated("Hi there", 9000))
    own, related, replay, parallel = Blend(data, Options(), 0).sources
    assert own.share == pytest.approx(0.6)
    assert own.share + related.share + replay.share + parallel.share == pytest.approx(1)
    assert related.share > replay.share
    assert (parallel.pairs, parallel.documents) == ([("Hola.", "Hello.")], [])
    assert 0 < parallel.share / parallel.size <= 4 * own.share / own.size


@pytest.mark.parametrize("temperature", [1, 5])
def test_a_given_temperature_is_followed_exactly(temperature):
    own, related, _ = Blend(project(gl=repeated(GALICIAN, 900)), Options(temperature=temperature), 0).sources
    assert related.share / own.share == pytest.approx((related.size / own.size) ** (1 / temperature))


def test_english_is_replayed_and_tested_even_if_the_project_has_none():
    blend = Blend(project(en=english.paragraphs("test")[:1]), Options(), 0)
    assert blend.sources[1].documents == english.paragraphs("replay")
    assert 1400 < len(" ".join(blend.replay_test).split()) < 1600
    assert not set(blend.replay_test) & set(blend.sources[1].documents)


def test_only_another_script_is_romanised():
    blend = Blend(project("ߒߞߏ ߕߟߋ߬", "bm-Nkoo"), Options(), 0)
    assert [source.documents[0] for source in blend.sources if source.kind == "romanised"] == ["nko tle 0"]


def test_synthetic_text_is_word_for_word_or_code_switched():
    sentence = "The child eats the fish and the child eats the fish"
    data = project(words=WORDS, en=[*repeated(sentence, 100), "Nothing here is in that dictionary."])
    blend = Blend(data, Options(texts=["synthetic"]), 0)
    (made,) = (source.documents for source in blend.sources)
    whole = [text for text in made if text.startswith("El niño come el pescado and el niño come el pescado")]
    assert len(made) == 100 and 60 < len(whole) < 90
    assert any("niño" in text and "child" in text for text in made)
    assert blend.sources == Blend(data, Options(texts=["synthetic"]), 0).sources
    assert {*"ŋŊñÑ"} < {*blend.letters}


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"texts": ["own", "related"]}, "--as sentences --language TAG"),
        ({"related": ["dyu"]}, "“dyu”: import"),
        ({"texts": ["parallel"]}, "--as parallel"),
        ({"objectives": ["contrastive"]}, "--as parallel"),
        ({"texts": ["romanised"]}, "Latin letters already"),
        ({"texts": ["synthetic"]}, "--as dictionary"),
    ],
)
def test_asking_for_what_the_project_lacks_says_what_to_import(options, cure):
    with pytest.raises(Refusal, match=cure):
        project().check(Options(**options))


def test_documents_are_whole_and_only_a_very_long_one_is_cut():
    short = [(1, "a"), (1, "b"), (0, "c"), (0, "d"), (0, "c"), (2, "e"), (2, "f")]
    long = [(3, letter * (LONGEST // 3 + 9)) for letter in "xyz"]
    found = documents(TextRow(language="es", text=text, document=number) for number, text in short + long)
    assert found == ["a\nb", "c", "d", "e\nf", f"{long[0][1]}\n{long[1][1]}", long[2][1]]
