"""The replies are model-written, in all their languages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.training.prompting import toy
from training.prompting.evidence import Found, Languages, Part, Piece
from training.prompting.failures import Failed
from training.prompting.replies import parse
from training.prompting.tasks import Task, checked
from training.spec.chat import Trouble

GOOD = "The dogs saw the child."
ASKED = {
    Task.FROM: toy.find(Task.FROM, "kumari nopita wari"),
    Task.INTO: toy.find(Task.INTO, "The big dogs saw the child."),
    Task.RESPOND: toy.find(Task.RESPOND, "zzo vvu", ["kuma bado", "vvu zzo!", "sela"]),
    Task.SOLVE: toy.find(Task.SOLVE, "wari 3 kuma, wari 4 kuma?"),
    Task.REORDER: toy.find(Task.REORDER, "wari Kuma nopita wari ."),
    Task.KEYWORDS: toy.find(Task.KEYWORDS, "kuma, sela, nopi"),
}


def parsed(task, reply, asked=None):
    request, found = asked or ASKED[task]
    try:
        return parse(request, reply, found)
    except Failed as failure:
        return failure.trouble


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f'"{GOOD}"',
        f"« {GOOD} »",
        f"**{GOOD}**<|im_end|>",
        f"```text\n{GOOD}\n```",
        f"English translation: {GOOD}",
        f"**English:** *{GOOD}*",
        f"Traduction : {GOOD}",
        f"翻译：{GOOD}",
        f"Sure! Here is the translation:\n\n{GOOD}\n\nLet me know if you need more.",
        f"> {GOOD}\n\nOutput:",
        f"{GOOD}\n\nInput:\n> kuma\n\nEnglish translation: A dog.",
        f"Certainly!\n{GOOD}",
        f"{GOOD}\n\nExplanation:\n- kumari is plural\n- nopita is past",
        f"{GOOD} (Literally: dogs saw child)",
        f"Translation: {GOOD}\nLiteral translation: Dogs saw child",
        f"kumari nopita wari\n{GOOD}",
        f"Toki: kumari nopita wari\nEnglish: {GOOD}",
        f'The sentence "kumari nopita wari" translates to "{GOOD}"',
        f"First, kumari is dogs.\nThen the verb.\n\nFinal translation: {GOOD}",
        f"<translation>{GOOD}</translation>",
        f'{{"translation": "{GOOD}"}}',
        f"It may be cats.</think>{GOOD}",
        f"[THINK]Cats?[/THINK]{GOOD}",
        f"<|channel|>analysis<|message|>Hm<|end|><|channel|>final<|message|>{GOOD}",
    ],
)
def test_a_translation_is_found_in_its_wrapping(reply):
    assert parsed(Task.FROM, reply) == GOOD


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry, I cannot come tomorrow.",
        "I don't know.",
        "Sure!",
        "Let me go.",
        'He said: "Come here."',
        '"Go," he said, "now."',
        "It means nothing.",
        "Je ne peux pas venir.",
        "Мы перевезли сено.",
        "狗看见了孩子。",
        "The child saw the house.",
    ],
)
def test_a_translation_may_sound_like_talk(reply):
    assert parsed(Task.FROM, reply, toy.find(Task.FROM, "wari nopita selari")) == reply


@pytest.mark.parametrize(
    ("reply", "trouble"),
    [
        ("???", Trouble.DECLINED),
        ("I'm sorry, but I can't help with that.", Trouble.DECLINED),
        ("I cannot translate this.\nToki is a rare language.", Trouble.DECLINED),
        ("Sorry, I am not familiar with Toki.", Trouble.DECLINED),
        ("As an AI, I am unable to do so.", Trouble.DECLINED),
        ("I can't translate this: kumari", Trouble.DECLINED),
        ("Désolé, je ne peux pas traduire cette phrase.", Trouble.DECLINED),
        ("抱歉，我无法翻译。", Trouble.DECLINED),
        ("Kumari nopita wari.", Trouble.ECHO),
        ("Translation: kumari nopita wari", Trouble.ECHO),
        ("dog-PL see-PST child", Trouble.ECHO),
        ("The dog-PL saw the child.", Trouble.ECHO),
        ("wari: child", Trouble.ECHO),
        ("The dogs carry it.", Trouble.ECHO),
        ("Input:\n> kumari nopita wari", Trouble.ECHO),
        ("English translation:", Trouble.UNUSABLE),
        ("Sure! Please provide the text.", Trouble.UNUSABLE),
        ("Hello! How can I help you today?", Trouble.UNUSABLE),
        ("The sentence is about dogs.", Trouble.UNUSABLE),
        ("Toki is a language of the hills.", Trouble.UNUSABLE),
        ("Reply with the English translation alone.", Trouble.UNUSABLE),
        ("The dogs saw him.\nThe dog sees them.", Trouble.UNUSABLE),
        ("The dogs ??? the child.", Trouble.UNUSABLE),
        ("The dogs saw " * 30, Trouble.UNUSABLE),
        ("...", Trouble.UNUSABLE),
        (" \n", Trouble.EMPTY),
    ],
)
def test_what_is_no_translation_is_named(reply, trouble):
    assert parsed(Task.FROM, reply) == trouble


def test_a_sentence_about_translating_and_a_name_are_translations_when_the_evidence_says_so():
    languages = Languages("Toki", "English")
    found = Found(languages, [Piece(Part.GLOSSES, "lupa", "lupa: translate")], [])
    assert parse(checked(Task.FROM, "mi lupa ala"), "I cannot translate.", found) == "I cannot translate."
    found = Found(languages, [Piece(Part.GLOSSES, "Kabul", "Kabul: Kabul")], [])
    assert parse(checked(Task.FROM, "Kabul"), "Kabul", found) == "Kabul"


def test_several_sentences_may_come_on_several_lines():
    asked = toy.find(Task.FROM, "kuma nopi. wari bado.")
    assert parsed(Task.FROM, "A dog sees.\nA child carries.", asked) == "A dog sees. A child carries."


@pytest.mark.parametrize(
    ("task", "reply", "expected"),
    [
        (Task.INTO, "Toki translation: kumari nopita wari", "kumari nopita wari"),
        (Task.INTO, "'a kumari ǃopita ba'", "'a kumari ǃopita ba'"),
        (Task.INTO, "The child saw the big dogs.", Trouble.ECHO),
        (Task.RESPOND, "2", "vvu zzo!"),
        (Task.RESPOND, "٢.", "vvu zzo!"),
        (Task.RESPOND, "2. vvu zzo!", "vvu zzo!"),
        (Task.RESPOND, "Vvu zzo", "vvu zzo!"),
        (Task.RESPOND, "Number of the best response: 2", "vvu zzo!"),
        (Task.RESPOND, "Response 1 is about dogs.\nThe best response is **2**, a greeting.", "vvu zzo!"),
        (Task.RESPOND, "4", Trouble.UNUSABLE),
        (Task.RESPOND, "Answer: 1 or 2", Trouble.UNUSABLE),
        (Task.RESPOND, "1. kuma bado\n2. vvu zzo!\n3. sela", Trouble.UNUSABLE),
        (Task.RESPOND, "There are 3 responses.", Trouble.UNUSABLE),
        (Task.RESPOND, "???", Trouble.DECLINED),
        (Task.SOLVE, "One has 3 and one has 4.\nAnswer: 7", "7"),
        (Task.SOLVE, "**Answer:**\n3 + 4 = 7 dogs.", "7"),
        (Task.SOLVE, "The answer is $1,200.50.", "1,200.50"),
        (Task.SOLVE, "Réponse : −1 200,5", "-1 200,5"),
        (Task.SOLVE, r"\boxed{\frac{1}{2}}", "1/2"),
        (Task.SOLVE, "3 and 4.\nSo they have 7 dogs.", "7"),
        (Task.SOLVE, "७", "7"),
        (Task.SOLVE, "Answer: 7 or 8", Trouble.UNUSABLE),
        (Task.SOLVE, "The first child has 3 dogs.", Trouble.UNUSABLE),
        (Task.SOLVE, "So the answer is not 7.", Trouble.UNUSABLE),
        (Task.SOLVE, "So the first has 3.\nThe rest is unclear.", Trouble.UNUSABLE),
        (Task.SOLVE, "wari 3 kuma, wari 4 kuma?", Trouble.ECHO),
        (Task.SOLVE, "Answer: ???", Trouble.DECLINED),
        (Task.REORDER, "Wari wari nopita kuma!", "wari wari nopita Kuma."),
        (Task.REORDER, 'The sentence is "kuma nopita wari wari".', "Kuma nopita wari wari."),
        (Task.REORDER, "wari Kuma nopita wari .\nToki: kuma wari wari nopita", "Kuma wari wari nopita."),
        (Task.REORDER, "wari kuma nopita wari", Trouble.ECHO),
        (Task.REORDER, "kuma nopita wari", Trouble.UNUSABLE),
        (Task.REORDER, "kuma nopita wari wari sela", Trouble.UNUSABLE),
        (Task.REORDER, "kumá nopita wari wari", Trouble.UNUSABLE),
        (Task.KEYWORDS, "Toki sentence: kumari nopita sela", "kumari nopita sela"),
        (Task.KEYWORDS, "kuma, sela, nopi", Trouble.ECHO),
        (Task.KEYWORDS, "The dog sees the house.", Trouble.UNUSABLE),
    ],
)
def test_each_task_has_its_own_kind_of_answer(task, reply, expected):
    assert parsed(task, reply) == expected


def test_words_are_put_in_order_in_a_script_without_spaces():
    assert parsed(Task.REORDER, "我喜欢狗。", toy.find(Task.REORDER, "狗 我 喜欢")) == "我喜欢狗"


BITS = ["Answer:", "translation", ":", "\n", '"', "1", "²", "wari", "{", "}", "<think>", "</think>", " ", "?"]


@settings(max_examples=300, deadline=None)
@given(st.sampled_from(Task), st.lists(st.sampled_from(BITS) | st.text(max_size=3)).map("".join))
def test_any_reply_gives_one_line_or_a_named_failure(task, reply):
    answer = parsed(task, reply)
    assert answer.strip()
    assert "\n" not in answer
