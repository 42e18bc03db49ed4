import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.formats import conllu as reader
from training.crosslingual.aligning import Link
from training.crosslingual.projecting import Annotated, is_close, names, project
from training.crosslingual.projecting_conllu import Projected, conllu

SEEN = Annotated(
    words=["Ann", "saw", "the", "red", "house", "."],
    tags=["PROPN", "VERB", "DET", "ADJ", "NOUN", "PUNCT"],
    names=["B-PER", "O", "O", "O", "O", "O"],
    heads=[2, 0, 5, 5, 2, 2],
    relations=["nsubj", "root", "det", "amod", "obj", "punct"],
)
WORDS = ["Ana", "kër", "gu", "xonq", "gis", "."]


def links(pairs, score=1.0):
    return [Link(*map(int, pair.split("-")), score) for pair in pairs.split()]


def test_tags_names_and_the_tree_cross_sure_links_in_another_word_order():
    found = project(WORDS, SEEN, links("0-0 1-4 3-3 4-1 5-5") + links("2-2", 0.3) + links("1-3", 0.6))
    assert found.tags == ["PROPN", "NOUN", "", "ADJ", "VERB", "PUNCT"]
    assert found.names == ["B-PER", "O", "O", "O", "O", "O"]
    assert found.heads == [5, 5, 2, 2, 0, 5]
    assert found.relations == ["nsubj", "obj", "dep", "amod", "root", "punct"]


def test_a_word_whose_head_did_not_cross_hangs_higher_without_its_relation():
    found = project(["xonq", "gis"], SEEN, links("0-3 1-1"))
    assert (found.heads, found.relations) == ([2, 0], ["dep", "root"])


@pytest.mark.parametrize(
    ("theirs", "pairs", "ours"),
    [
        ("B-LOC I-LOC O", "0-2 1-1 2-0", "O B-LOC I-LOC O"),
        ("B-ORG I-ORG O", "0-0 2-1", "B-ORG I-ORG I-ORG O"),
        ("B-PER B-PER O", "0-0 1-1", "B-PER B-PER O O"),
        ("I-PER O O", "3-0", "O O O B-PER"),
        ("B-ORG I-ORG O", "0-0 3-1 1-2", "? O ? ?"),
        ("B-PER I-PER O", "0-1 3-2", "B-PER ? ? O"),
        ("B-PER O O", "0-1", "O ? ? ?"),
        ("? O O", "0-0 1-1", "? O ? ?"),
        ("B-ORG I-ORG B-PER", "0-0 2-1 1-2", "? B-PER ? ?"),
    ],
)
def test_a_name_crosses_as_one_span_and_doubt_leaves_words_unlabelled(theirs, pairs, ours):
    found = names(4, [tag.strip("?") for tag in theirs.split()], links(pairs))
    assert " ".join(tag or "?" for tag in found) == ours


def test_punctuation_and_weak_links_do_not_make_a_translation_close():
    assert is_close(WORDS, links("0-0 4-1"))
    assert not is_close(WORDS, links("0-0 5-5") + links("1-4 4-1", 0.3))
    assert not is_close(["."], links("0-0"))


@settings(max_examples=100)
@given(
    heads=st.lists(st.integers(0, 6), min_size=6, max_size=6),
    found=st.lists(st.builds(Link, st.integers(0, 5), st.integers(0, 5), st.floats(0, 1))),
)
def test_any_links_and_any_heads_give_a_tree_that_the_importer_accepts(heads, found):
    projected = project(WORDS, Annotated(SEEN.words, SEEN.tags, (), heads, SEEN.relations), found)
    (read,) = reader.sentences("".join(conllu([Projected("", projected)])))
    assert list(read.heads) == projected.heads
    assert [relation == "root" for relation in read.relations] == [head == 0 for head in read.heads]


def test_conllu_is_marked_as_a_machines_and_text_cannot_break_its_lines():
    labels = Annotated(["Ana", "a\tb", "."], ["PROPN", "", "PUNCT"], ["B-PER", "", "O"])
    sentences = [Projected("", Annotated([])), Projected("Ana a\tb.", labels, "Ann\n1\tx")]
    assert "".join(conllu(sentences)).split("\n") == [
        "# sent_id = 1",
        "# text = Ana a b.",
        "# translation = Ann 1 x",
        "# annotation = projected by machine from the translation, and not checked",
        "1\tAna\t_\tPROPN\t_\t_\t_\t_\t_\tNER=B-PER",
        "2\ta b\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "3\t.\t_\tPUNCT\t_\t_\t_\t_\t_\tNER=O",
        "",
        "",
    ]


def test_names_are_joined_to_tags_only_if_they_have_the_same_words():
    pos = {"tokens": ["Ann's"], "tags": ["PROPN"], "heads": [0], "relations": ["root"]}
    assert Annotated.of(pos, {"tokens": ["Ann's"], "tags": ["B-PER"]}).names == ["B-PER"]
    assert Annotated.of(pos, {"tokens": ["Ann", "'s"], "tags": ["B-PER", "O"]}).names == ()
