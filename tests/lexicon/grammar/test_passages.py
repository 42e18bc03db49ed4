import pytest

from lexicon.grammar import abbreviations
from lexicon.grammar.passages import MOST_WORDS, passages
from tests.lexicon.grammar.notes import line, write
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose

HELD = "text\ttranslation\nWatu wanakula ndizi zote leo.\tPeople are eating all the bananas today."
SAID, GLOSSED, MEANT = (
    "wá-tu wa-na-kúla ndizi zote leo",
    "PL-person 3PL-PRS-eat banana all today",
    "‘Folk eat them.’",
)
KEPT = "m-toto a-na-lala\nSG-child 3SG-PRS-sleep\n‘The child sleeps.’"


def texts(bench):
    return [passage.text for passage in passages(Gate(bench.owner, Purpose.TRAIN))]


@pytest.mark.parametrize(
    "quoted",
    [
        f"{SAID}\n{GLOSSED}\n{MEANT}",
        f"```gloss\n(3) {SAID}\n{GLOSSED}\n{MEANT}\n```",
        f"wa-tu wa-na-kula\nPL-person 3PL-PRS-eat\nndizi zote leo\nbanana all.CL10 today\n{MEANT}",
        f"> {SAID}\n> {GLOSSED}\n> {MEANT}",
        f"{SAID}\n\n{GLOSSED}\n\n{MEANT}",
        f"{SAID}\n\n{MEANT}",
        f"- *{SAID}*\n- {GLOSSED}\n- Folk eat them.",
        "\n".join(f"| {' | '.join(row.split())} |" for row in (SAID, GLOSSED, MEANT)),
        f"bantu ba-ku-lya\n\n{GLOSSED}\n\n‘People are eating all the bananas today.’",
        f"Thus {SAID} ({GLOSSED}) means {MEANT}",
    ],
)
def test_a_held_out_example_goes_with_all_its_lines(bench, quoted):
    write(bench, f"Verbs agree.\n\n{quoted}\n\n{KEPT}\n\nSo do adjectives.")
    assert "3PL" in texts(bench)[0] or GLOSSED not in quoted
    bench.load(HELD, "parallel", split="test")
    assert texts(bench) == [f"Verbs agree.\n\n{KEPT}\n\nSo do adjectives."]


def test_a_table_and_a_paragraph_keep_the_rest(bench):
    bench.load(HELD, "parallel", split="test")
    write(
        bench,
        f"Verbs agree. One says {SAID}. It is common.\n\n"
        f"nalala | I sleep\n{SAID} | Folk eat\nwalala | you sleep",
    )
    assert texts(bench) == ["Verbs agree. It is common.\n\nnalala | I sleep\nwalala | you sleep"]


def test_a_quoted_sentence_passes_the_gate(bench):
    quoted = line(bench)
    write(bench, f"Verbs agree.\n[[sentence:{quoted.uuid}]]")
    [passage] = passages(Gate(bench.owner, Purpose.TRAIN))
    assert GLOSSED in passage.text
    bench.load(HELD, "parallel", split="test")
    assert texts(bench) == ["Verbs agree."]


def test_passages_are_short_accepted_and_linked(bench):
    abbreviations.add_leipzig(by=bench.owner)
    write(bench, "Not yet.", status="draft")
    prose = " ".join(["It follows the [[gloss:SBJ]] prefix, as -na does."] * 50)
    write(bench, prose, "The present", glosses=["TAM"], morphemes=["na-"])
    first, second = passages(Gate(bench.owner, Purpose.TRAIN))
    assert f"{first.text} {second.text}" == prose.replace("[[gloss:SBJ]]", "SBJ")
    assert len(first.text.split()) <= MOST_WORDS
    assert (first.title, first.glosses, first.morphemes) == (
        "The present",
        ("TAM", "PRS", "SBJ"),
        ("na-", "-na"),
    )
