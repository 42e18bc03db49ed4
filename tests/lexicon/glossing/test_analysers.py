from contextlib import suppress
from pathlib import Path

import pytest

from lexicon.documents.interlinear import Word
from lexicon.glossing.analysers import Analyser, check
from lexicon.glossing.evidence import Evidence
from lexicon.glossing.glosser import Glosser
from tests.lexicon.glossed import glosses, lexeme, phrase
from workbench.errors import Refusal

FOLDER = Path(__file__).parent / "analyser"
FILES = ["swahili.att", "swahili.hfst", "swahili.hfstol", "unweighted.hfstol"]


def att(*paths: tuple[str, list[str], float]) -> bytes:
    """Each path reads a word, and then writes its symbols."""
    lines = []
    for number, (form, symbols, weight) in enumerate(paths, 1):
        pairs = [(letter, "@0@") for letter in form] + [("@0@", symbol) for symbol in symbols]
        states = [0, *range(100 * number, 100 * number + len(pairs))]
        lines += [
            f"{states[at]}\t{states[at + 1]}\t{read}\t{wrote}" for at, (read, wrote) in enumerate(pairs)
        ]
        lines.append(f"{states[-1]}\t{weight}")
    return "\n".join(lines).encode()


@pytest.mark.parametrize("name", FILES)
def test_glossing_through_a_real_analyser(name):
    data = (FOLDER / name).read_bytes()
    assert check(data) == f"An {'AT&T' if name.endswith('att') else 'HFST'} analyser with 48 arcs."
    evidence = Evidence(
        "en", [lexeme("tabu", "book"), lexeme("ng’ombe", "cow")], [phrase("som", "read")], data
    )
    glosser = Glosser.load(Glosser.train(evidence).dump())
    (found,) = glosser.gloss([("Nilisoma vitabuni, ng’ombe hatupiki hatupika", "")])
    assert [(each.word.segments, each.word.glosses, each.origin) for each in found] == [
        ("nili-som-a", "1SG.PST-read-IND", "analyser"),
        ("vi-tabu-ni", "PL-book-LOC", "analyser"),
        ("ng’ombe", "cow", "analyser"),
        ("hatu-pik-i", "NEG.1PL-???-NEG", "analyser"),
        # A flag diacritic bars this ending after the negative prefix.
        ("hatupika", "", "unknown"),
    ]
    assert (found[1].word.morphs[1].entry, found[1].word.morphs[1].pos) == ("tabu", "N")


@pytest.mark.parametrize(
    ("symbols", "expected"),
    [
        ([*"kor", "<v>", "<pst>"], "lift-PST"),
        ([*"kor", "[V]", "[PST]"], "lift-PST"),
        ([*"kor+V+Pst"], "lift-PST"),
        ([*"raise-PST"], "raise-PST"),
        (["raise", "-PST"], "raise-PST"),
    ],
)
def test_ways_of_writing_analyses(symbols, expected):
    evidence = Evidence("en", [lexeme("kor", "to lift")], analyser=att(("kora", symbols, 0)))
    assert glosses(Glosser.train(evidence), "kora") == expected


def test_the_lighter_analysis_comes_first():
    data = att(("kora", [*"kor", "+Pst"], 2), ("kora", [*"kor", "+Fut"], 1))
    glosser = Glosser.train(Evidence("en", [lexeme("kor", "lift")], analyser=data))
    assert [each.word.glosses for each in glosser.suggest([Word("kora")], most=2)[0]] == [
        "lift-FUT",
        "lift-PST",
    ]


def test_cycles_end():
    loops = "".join(f"{one}\t{other}\t@0@\tx{one}\n" for one in range(30) for other in range(30))
    analyser = Analyser(f"{loops}0\t99\ta\ta\n99\n".encode())
    assert analyser.parses("a")[0].lemma == "a"
    assert analyser.parses("b") == []


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "it has no final state"),
        (b"0\t1\ta\tb\nhello there\n", "line 2 is neither an arc nor a final state"),
        (b"\xff\xfe\0\1", "line 1 is neither"),
        ((FOLDER / "swahili.hfstol").read_bytes()[:900], "cut short or damaged"),
        ((FOLDER / "swahili.hfst").read_bytes()[:900], "cut short or damaged"),
        (b"HFST\0\x0a\0\0type\0FOMA\0", "of the type 'FOMA', which `hfst-fst2fst -w` can convert"),
        (b"0\t1\t+V\ta\n1\t2\t+Pst\tb\n2\n", "it generates words: invert it"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_the_reason(data, reason):
    with pytest.raises(Refusal, match=reason):
        check(data)


@pytest.mark.parametrize("name", FILES[1:3])
def test_a_damaged_file_is_refused_or_harmless(name):
    data = (FOLDER / name).read_bytes()
    for at in range(0, len(data), 3):
        with suppress(Refusal):
            Analyser(data[:at] + b"\xf7" + data[at + 1 :]).parses("nilisoma")
