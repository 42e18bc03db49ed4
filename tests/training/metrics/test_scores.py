import math

import pytest

from training.metrics import reports
from training.metrics.bits import Surprise, bits_per_byte, token_bytes
from training.metrics.labels import accuracy, macro_f1, name_f1
from training.spec.rows import LabelledRow, TextRow


def report(gold, before, after, groups=()):
    groups = groups or [("sw", "")] * len(gold)
    rows = [
        LabelledRow(language=language, dialect=dialect, task="classify", text="text", label=label)
        for label, (language, dialect) in zip(gold, groups, strict=True)
    ]
    return reports.of_labels("classify", rows, [[x] for x in before], [[x] for x in after], {"a", "b"})


def test_accuracy_counts_words_and_macro_f1_counts_labels():
    gold, predicted = [["a", "a", "a"], ["b"]], [["a", "a", "a"], ["a"]]
    assert accuracy(gold, predicted) == 75
    assert macro_f1(gold, predicted) == pytest.approx(100 * (6 / 7) / 2)


@pytest.mark.parametrize(
    ("predicted", "score"),
    [
        ("B-PER I-PER B-PER", 100),
        ("I-PER I-PER B-PER", 100),
        ("B-PER I-PER O", 200 / 3),
        ("B-PER I-PER B-LOC", 50),
        ("B-PER I-PER I-PER", 0),
        ("O O O", 0),
    ],
)
def test_a_name_is_right_only_with_its_type_and_both_ends(predicted, score):
    assert name_f1([["B-PER", "I-PER", "B-PER"]], [predicted.split()]) == pytest.approx(score)


def test_tokens_share_out_all_of_a_texts_bytes():
    assert token_bytes("ñu ߒ", [1, 2, 4]) == [2, 1, 3]
    assert bits_per_byte([Surprise(math.log(2), 1), Surprise(7 * math.log(2), 3)]) == pytest.approx(2)


def test_a_clear_gain_on_enough_sentences_needs_no_note():
    result = report("ab" * 100, "aabb" * 50, "ab" * 100)
    assert (result.before, result.after, result.notes) == (50, 100, [])
    assert [score.name for score in result.scores] == ["Macro F1"]


def test_one_label_for_everything_is_noted_unless_it_is_right():
    assert report("aaab" * 50, "abab" * 50, "a" * 200).notes[0].startswith("The model gave the one label “a”")
    assert report("ab" * 100, "b" * 200, "ab" * 100).notes[0].startswith("The baseline gave the one label")
    assert not any("one label" in note for note in report("aaa", "aaa", "aaa").notes)


def test_a_gain_within_chance_is_noted():
    (note,) = report("a" * 200, "a" * 100 + "b" * 100, "b" * 98 + "a" * 102).notes
    assert "chance" in note


def test_a_loss_a_small_test_set_and_unseen_labels_are_noted():
    result = report("aaz", "aab", "abb")
    worse, small, unseen = result.notes
    assert result.after == pytest.approx(100 / 3)
    assert "worse" in worse
    assert "too small" in small
    assert unseen.endswith("count as wrong: z.")


def test_each_dialect_and_writing_system_is_scored_apart():
    result = report("aaa", "bbb", "aba", [("sw", "Mvita"), ("sw", "Unguja"), ("sw-Arab", "Mvita")])
    assert {score.name: score.after for score in result.scores[1:]} == {
        "Accuracy, writing system sw (2 of 3 sentences)": 50,
        "Accuracy, writing system sw-Arab (1 of 3 sentences)": 100,
        "Accuracy, dialect Mvita (2 of 3 sentences)": 100,
        "Accuracy, dialect Unguja (1 of 3 sentences)": 0,
    }


def test_unknown_tokens_and_a_sampled_test_set_are_noted():
    rows = [TextRow(language="sw", text="text")] * 100
    result = reports.of_text(
        rows, [Surprise(2, 10)] * 100, [Surprise(1, 10)] * 100, unknown=0.3, held_out=250
    )
    sampled, unknown = result.notes
    assert "100 of the 250" in sampled
    assert unknown.startswith("30% of the tokens")
