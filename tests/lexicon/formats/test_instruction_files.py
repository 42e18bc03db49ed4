import json

import pytest

from tests.lexicon.formats.files import reading, shown, values, workbook
from workbench.errors import Refusal

ASKED, ANSWER = "Naka nga def?", "Maa ngi fi."
USER, ASSISTANT = {"role": "user", "content": ASKED}, {"role": "assistant", "content": ANSWER}


def read(content, **given):
    return reading(content, "labelled", task="generate", **given)


def lines(*records):
    return "\n".join(record if isinstance(record, str) else json.dumps(record) for record in records)


def skips(result):
    return [f"{skip.place}: {skip.reason}" for skip in result.skipped]


@pytest.mark.parametrize(
    "content",
    [
        f"prompt,answer\n{ASKED},{ANSWER}\n",
        f"Our examples\n\nID;Réponse;Question\n1;{ANSWER};{ASKED}\n",
        f"question (en)\tanswer (wo)\n{ASKED}\t{ANSWER}\n",
        workbook(Examples=[["Instruction", "Response"], [ASKED, ANSWER]]),
        json.dumps([{"instruction": ASKED, "input": "", "output": ANSWER, "text": "Below is…"}], indent=2),
        json.dumps({"version": 1, "data": [{"input": ASKED, "output": ANSWER}]}),
        lines({"inputs": ASKED, "targets": ANSWER, "language": "Wolof", "language_code": "wol"}),
        lines({"messages": [USER, ASSISTANT]}),
        lines({"messages": [USER | {"content": [{"type": "text", "text": ASKED}]}, ASSISTANT]}),
        lines("```jsonl", "// Ours", {"prompt": ASKED, "completion": ANSWER}, "```"),
        lines({"prompt": [USER], "completion": [ASSISTANT]}),
        lines({"conversations": [{"from": "human", "value": ASKED}, {"from": "gpt", "value": ANSWER}]}),
        json.dumps([[USER, ASSISTANT]]).encode("utf-16"),
    ],
    ids=range(13),
)
def test_each_shape_gives_the_same_example(content):
    result = read(content)
    assert (values(result), result.skipped) == ([(ANSWER, ASKED)], [])


@pytest.mark.parametrize("columns", ["answer,prompt", "label,text"])
def test_unknown_columns_are_asked_for(columns):
    for content in (f"{ANSWER}\t{ASKED}\n", lines({"tontu": ANSWER, "laaj": ASKED})):
        with pytest.raises(Refusal, match="as in --columns prompt,answer or --columns answer,prompt"):
            read(content)
        assert values(read(content, columns=columns)) == [(ANSWER, ASKED)]


def test_an_input_follows_its_instruction_and_numbers_stay_as_written():
    content = '{"instruction": "Add.", "input": "1 + 0.10", "output": 1.10, "system": "Be brief."}'
    assert values(read(content)) == [("1.10", "Add.\n\n1 + 0.10", (("system", "Be brief."),))]


def test_an_answer_may_hold_lines_that_look_like_rows():
    assert values(read('prompt,answer\nList them.,"a,b\nc,d\n\ne,f"\n')) == [
        ("a,b\nc,d\n\ne,f", "List them.")
    ]


def test_columns_in_another_language_are_translations():
    result = read(f"prompt (fr),prompt,answer (fr),answer\nÇa va ?,{ASKED},Oui.,{ANSWER}\n")
    assert (values(result), result.gloss_language) == ([(ANSWER, ASKED, (), "Ça va ?", "Oui.")], "fr")


def test_each_answer_of_a_conversation_is_an_example():
    turns = [("system", "Be kind."), ("user", "A?"), ("assistant", "B."), ("user", "C?"), ("assistant", "D.")]
    content = lines({"messages": [{"role": role, "content": text} for role, text in turns]})
    assert values(read(content)) == [("B.", "A?", tuple(turns[:1])), ("D.", "C?", tuple(turns[:3]))]
    start = shown(content, "labelled", task="generate")
    assert (start.header, start.rows) == (["prompt", "answer"], [["A?", "B."], ["C?", "D."]])


def test_a_bad_record_costs_only_itself():
    good = {"inputs": ASKED, "targets": ANSWER}
    changes = [{"targets": None}, {"targets": ["a"]}, {"inputs": "\ud83d"}, {"language_code": "yor"}]
    result = read(lines(good, '{"inputs": "cut', "7", *(good | change for change in changes)))
    assert len(result.items) == 1
    assert skips(result) == [
        "line 2: it is not valid JSON",
        "line 3: it is not a JSON object",
        "line 4: it has no answer",
        "line 5: its “targets” is not text",
        "line 6: it holds half of a character, a sign of a damaged file",
        "line 7: its language is “yor”, and the import is in wo",
    ]
    talks = [[USER, ASSISTANT], [USER], [ASSISTANT, USER], [USER, {"role": "tool"}], [USER, ASSISTANT] * 51]
    assert skips(read(json.dumps([{"messages": messages} for messages in talks]))) == [
        "record 2: it has no answer",
        "record 3: the user and the assistant do not speak in turn",
        "record 4: a turn's role is “tool”, and not system, user or assistant",
        "record 5: it has 102 turns, and the limit is 100",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n  {\n    "prompt": "a"\n    "answer": "b"\n  }\n]', "not valid JSON at line 4, character 5"),
        ("[]", "holds no records"),
        ('{"train": [{"prompt": "a"}], "test": [{"prompt": "b"}]}', "several lists of records"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=range(4),
)
def test_a_wrong_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)
