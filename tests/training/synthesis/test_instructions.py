from collections import Counter
from itertools import islice

import pytest
from msgspec import to_builtins

from lexicon.documents.interlinear import Morph, Phrase, Word, dump
from lexicon.glossing.evidence import Lexeme
from tests.training.spec.writing import write_snapshot
from training.spec import needs
from training.spec.options import Options
from training.spec.rows import GlossedRow, GlosserRow, InstructionRow, PairRow, SenseRow
from training.synthesis.exchanges import Exchange
from training.synthesis.instructions import Instructions
from workbench.errors import Refusal


def senses(entries, language="sw"):
    lexemes = (Lexeme("", "", [word], gloss) for word, gloss in entries)
    return [SenseRow(language=language, lexeme=to_builtins(lexeme)) for lexeme in lexemes]


def pair(text, translation, split="train", language="sw", into="en"):
    return PairRow(
        language=language, text=text, translation=translation, translation_language=into, split=split
    )


def glossed(text, *, guess=False):
    word = Word(text, [Morph("ni-", "1SG"), Morph(text[2:], "go")], guess=guess)
    return GlossedRow(language="sw", phrase=dump(Phrase(text, words=[word])))


FILLER = senses((f"neno{n}", f"word {n}") for n in range(10))


@pytest.fixture
def build(tmp_path):
    def make(*rows, language="sw", gloss="en", seed=0, **options):
        glosser = GlosserRow(language=language, gloss_language=gloss)
        snapshot = write_snapshot(tmp_path, [glosser, *rows], (language,))
        return Instructions(needs.instructing(snapshot), Options(**options), seed)

    return make


def drawn(made, kind=None, count=1500):
    examples = islice(made.stream(), count)
    return {(one.prompt, one.answer) for name, one in examples if kind in (None, name)}


def test_each_record_is_asked_about_in_several_wordings(build):
    entries = [("maji", "water"), ("kaa", "crab"), ("kaa", "to sit"), ("-ni", "LOC")]
    rows = [pair("Nataka maji.", "I want water."), glossed("nienda"), glossed("nikosa", guess=True)]
    examples = drawn(build(*senses(entries), *rows, *FILLER[:4], variants=[]))
    assert examples >= {
        ("Translate into Swahili: I want water.", "Nataka maji."),
        ("How do you say “I want water.” in Swahili?", "Nataka maji."),
        ("Translate from Swahili into English: Nataka maji.", "I want water."),
        ("What does the Swahili word “kaa” mean?", "crab; to sit"),
        ("What is the Swahili word for “water”?", "maji"),
        ("Gloss this Swahili sentence: nienda", "1SG-go"),
        ("Segment and gloss.\nnienda", "ni-enda\n1SG-go"),
        ("Use “maji” in a sentence.", "Nataka maji."),
    }
    assert not any("nikosa" in prompt or answer == "-ni" for prompt, answer in examples)


def test_requests_are_in_the_gloss_language_if_it_has_wordings(build):
    french = build(pair("Nataka maji.", "Je veux de l'eau.", into="fr"), *FILLER, gloss="fr")
    assert ("Traduis en swahili : Je veux de l'eau.", "Nataka maji.") in drawn(french)
    indonesian = build(pair("Nataka maji.", "Saya mau air.", into="id"), *FILLER, gloss="id")
    assert ("Translate into Indonesian: Nataka maji.", "Saya mau air.") in drawn(indonesian)
    assert "Requests are worded in English, as Kusanya has none in Indonesian." in indonesian.notes


def test_a_translated_example_gives_the_variants(build):
    english = {"language": "en", "prompt": "How are you?", "answer": "Fine."}
    made = build(
        InstructionRow(language="sw", prompt="Habari?", answer="Nzuri.", translation=english),
        InstructionRow(language="en", prompt="Hi?", answer="Hello."),
        *FILLER,
    )
    assert made.choice.value == ["replay", "cross-lingual", "english-first"]
    assert (drawn(made, "replay"), made.unanswered) == ({("Hi?", "Hello.")}, [])
    assert drawn(made, "cross-lingual") >= {
        ("How are you?\nAnswer in Swahili.", "Nzuri."),
        ("Habari?\nAnswer in English.", "Fine."),
    }
    assert drawn(made, "english-first") == {
        (
            "Habari?\nAnswer in English first, then in Swahili.",
            "English: How are you?\nFine.\n\nSwahili: Nzuri.",
        )
    }


def test_only_the_language_is_romanised(build):
    rows = senses([(f"вода{n}", "νερό") for n in range(10)], "mk")
    examples = drawn(build(*rows, language="mk", gloss="el"), "romanised", 5000)
    assert ("What is “voda1” in Greek?", "νερό") in examples
    assert ("Write this in Latin letters: вода1", "voda1") in examples
    latin = {prompt for prompt, answer in examples if answer == "voda0; voda1; voda2"}
    assert latin and all(prompt.endswith("Write Macedonian in Latin letters.") for prompt in latin)


def test_a_big_dictionary_does_not_swamp_the_rest(build):
    pairs = [pair(f"sentensi {n}", f"sentence {n}") for n in range(600)]
    made = build(*pairs, *senses((f"neno{n}", f"word {n}") for n in range(5000)), variants=[])
    letters = Counter()
    for kind, example in islice(made.stream(), 300):
        letters[kind] += example.letters
    assert (letters["definitions"] + letters["word look-ups"]) / letters.total() == pytest.approx(
        0.2, abs=0.02
    )


def test_held_out_examples_are_never_drawn_and_no_seed_changes_them(build):
    rows = [pair(f"nienda{n}x", f"I go {n}y") for n in range(120)] + [
        glossed(f"nienda{n}x") for n in range(120)
    ]
    rows += [pair("Siri.", "A secret.", "test")]
    rows += [InstructionRow(language="sw", prompt="Nini?", answer="Siri kuu.", split="test")]
    made, other = build(*rows), build(*rows, seed=1)
    assert (len(made.test), len(made.dev)) == (3, 24)
    assert (made.test, made.dev) == (other.test, other.dev)
    assert drawn(made) == drawn(made) != drawn(other)
    learnt = str([drawn(made), made.texts])
    assert not any(example.answer in learnt for _, example in made.test + made.dev)


def test_what_is_set_aside_is_not_learnt_from_a_later_turn_or_a_twin(build):
    rows = []
    for n in range(60):
        asked, answer = f"Swali la {n}?", f"Jibu refu sana la {n}."
        rows += [
            InstructionRow(language="sw", prompt=asked, answer=answer),
            InstructionRow(
                language="sw",
                prompt=f"Na {n}?",
                answer="Ndiyo.",
                history=[("user", asked), ("assistant", answer)],
            ),
            InstructionRow(language="en", prompt=asked, answer="I do not know."),
            *senses([(answer, f"a long answer {n}")]),
        ]
    made = build(*rows)
    learnt = str([list(islice(made.stream(), 3000)), made.texts])
    secrets = [text for _, one in made.dev for text in (one.prompt, one.answer) if text != "Ndiyo."]
    assert len(secrets) > len(made.dev) == 12
    assert "Ndiyo." in learnt and not any(text in learnt for text in secrets)


def test_a_dictionary_alone_is_enough_and_the_base_model_answers_the_replay(build):
    made = build(*FILLER)
    made.replay([Exchange(made.unanswered[0], "Light scatters.")])
    assert list(made.shares) == ["definitions", "word look-ups", "replay"]
    assert drawn(made, "replay") == {("Why is the sky blue?", "Light scatters.")}
    assert "There are no romanised examples: the language is already written in Latin letters." in made.notes


def test_too_little_is_refused_with_what_to_import(build):
    english = [InstructionRow(language="en", prompt=f"{n}?", answer="Yes.") for n in range(20)]
    with pytest.raises(Refusal, match=r"in sw to learn from and has 3: import a .* --task generate"):
        build(*FILLER[:3], *english)
