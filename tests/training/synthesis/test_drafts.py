import pytest

from lexicon.documents.interlinear import Morph, Phrase, Word
from lexicon.glossing.evidence import Evidence
from training.metrics.chrf import consensus
from training.spec.rows import PairRow
from training.spec.translating import Cue
from training.synthesis import notation
from training.synthesis.bitext import Bitext
from training.synthesis.drafts import Drafter, link


def plain(text):
    return [Cue(form=form) for form in text.split()]


def drafter(*pairs):
    return Drafter.learn(link([(plain(text), said.split()) for text, said in pairs]))


def test_a_draft_learns_words_and_their_order_from_pairs_alone():
    nouns, verbs = (
        {"mbwa": "犬", "paka": "猫", "simba": "獅子"},
        {"ona": "見る", "uma": "噛む", "penda": "好む"},
    )
    pairs = [(f"{v} {n} .", f"{nouns[n]} {verbs[v]} 。") for n in nouns for v in verbs]
    assert drafter(*pairs[1:]).draft(plain("ona mbwa .")) == "犬見る。"


def test_a_draft_takes_a_new_word_from_the_dictionary_and_keeps_a_name():
    cues = [Cue(form="Amina"), Cue(form="alilala", glosses=["3SG", "PST", "lie.down"]), Cue(form=".")]
    assert drafter(("ndiyo .", "Yes .")).draft(cues) == "Amina lie down."


@pytest.mark.parametrize(
    ("cue", "written"),
    [
        (Cue(form="a", glosses=["go.PFV.MSG", "3SG.ACC"]), "go PFV MSG 3SG.ACC"),
        (
            Cue(form="a", glosses=["дом", "PL"], meanings=["дома", "жильё", "место, где мы все живём"]),
            "дом | жильё PL",
        ),
        (Cue(form="a", glosses=["give"], rivals=["fall.PFV", "put", "hit"]), "give | fall | put"),
        (Cue(form="?"), "?"),
    ],
)
def test_the_model_reads_glosses_with_a_few_alternatives(cue, written):
    assert notation.glossed([cue], drafter(("ndiyo", "yes")), {"3SG.ACC"}) == written


def test_no_training_input_holds_what_only_its_own_sentence_teaches():
    names = dict(
        zip(
            "bdfghjklmnprst",
            [
                "ant",
                "bee",
                "cow",
                "dog",
                "eel",
                "fox",
                "gnu",
                "hen",
                "jay",
                "kid",
                "owl",
                "pig",
                "rat",
                "yak",
            ],
            strict=True,
        )
    )
    texts = {f"{letter * 3}u yupo": f"{animal} here" for letter, animal in names.items()}
    phrases = [
        Phrase(
            text,
            words=[Word(w, [Morph(w, gloss)]) for w, gloss in zip(text.split(), said.split(), strict=True)],
        )
        for text, said in texts.items()
    ]
    pairs = [
        PairRow(language="sw", text=t, translation=s, translation_language="en") for t, s in texts.items()
    ]
    bitext = Bitext.prepare(Evidence("en", phrases=phrases), pairs, lambda seconds: 6, lambda stage: None)
    assert len(lessons := bitext.lessons[False]) == 14
    assert all("here" in given and wanted.split()[0] not in given for given, wanted in lessons)
    assert not any(wanted.split()[0] in given for given, wanted in bitext.lessons[True])


def test_the_consensus_is_what_most_candidates_share():
    assert (
        consensus({"Nothing alike": 4, "the dog ran": 3, "the dog ran off": 3, "a dog ran off": 2})
        == "the dog ran off"
    )


def test_a_witness_sways_the_consensus_but_is_never_chosen():
    samples = {"the dog ran": 5, "the cat ran": 4}
    assert (consensus(samples), consensus(samples, "cat run")) == ("the dog ran", "the cat ran")
