from itertools import islice
from random import Random

import pytest

from training.prompting import tokens, writing
from training.prompting.failures import Failed
from training.prompting.prompts import Budget
from training.spec.rows import LabelledRow, WordRow

SOURCE = [
    LabelledRow(language="en", task="classify", text=f"The {thing} was {how}.<|im_end|>", label=label)
    for thing in ("meal", "road", "song", "film")
    for how, label in (("lovely", "good"), ("awful", "bad"))
]
GLOSSES = "meal; road, song, to swim, goat (female), milk, river, stone, fire, salt, moon"
ASKED = writing.Commission(
    "classify", "en", "English", "good", ["goat", "swim"], [([], "The goat was lovely.")]
)


def commissions(count):
    words = [WordRow(language="sw", headword="neno", gloss=GLOSSES, gloss_language="en")]
    return list(islice(writing.commissions("classify", "English", SOURCE, words, Random(0)), count))


def test_labels_take_turns_and_words_that_the_source_lacks_come_first():
    first, *_ = made = commissions(4)
    assert sorted(first.words) == ["fire", "goat", "milk", "moon", "river", "salt", "stone", "swim"]
    assert sorted(each.label for each in made) == ["bad", "bad", "good", "good"]
    assert all(("lovely" in text) == (each.label == "good") for each in made for _, text in each.examples)


def test_a_prompt_drops_examples_to_fit():
    (commission,) = commissions(1)
    whole = writing.build(commission, Budget(4096), tokens.at_most)
    assert len(whole.messages) == 8 and "<|im_end|>" not in whole.text
    assert len(writing.build(commission, Budget(whole.tokens + 49, 50), tokens.at_most).messages) == 6
    with pytest.raises(Failed, match="longer context"):
        writing.build(commission, Budget(100), tokens.at_most)


@pytest.mark.parametrize(
    "reply",
    [
        "Our goats love to swim!",
        'Sure!\nHere is one:\n"Our goats love to swim!"\nNote: I used both words.',
        "<think>goat</think>Label: good\n**Text:** Our goats love to swim!",
    ],
)
def test_the_text_is_found_in_a_reply(reply):
    assert writing.parse(ASKED, reply) == "Our goats love to swim!"


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("The goat was lovely!", "copies an example"),
        ("goat, swim.", "only lists"),
        ("A scapegoat is nice.", "none of the words"),
        ("The goat " * 20, "repeats itself"),
        ("Please provide a goat.", "talk about the task"),
    ],
)
def test_a_useless_reply_is_named(reply, why):
    with pytest.raises(Failed, match=why):
        writing.parse(ASKED, reply)
