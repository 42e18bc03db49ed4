"""Merging a file's sentence with ours loses no edit of either side unnoticed."""

from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.interlinear import Morph, Phrase, Word
from lexicon.documents.line_merging import merge

GLOSSES = st.lists(st.sampled_from(["go", "run", "PST"]), min_size=3, max_size=3)


def phrase(glosses, text="a b c", **more):
    words = [Word(form, [Morph(form, gloss)]) for form, gloss in zip(text.split(), glosses, strict=True)]
    return Phrase(text, words=words, **more)


@given(GLOSSES, GLOSSES, GLOSSES)
@settings(derandomize=True, max_examples=300, deadline=None)
def test_each_word_takes_the_side_that_changed_it(base, ours, theirs):
    merged, clashed = merge(phrase(base), phrase(ours), phrase(theirs))
    sides = list(zip(base, ours, theirs, strict=True))
    assert merged == phrase([given if mine == was else mine for was, mine, given in sides])
    assert clashed == any(len({*side}) == 3 for side in sides)


def test_a_link_to_the_dictionary_lasts_as_long_as_its_gloss():
    base, ours = phrase(["go", "go", "go"]), phrase(["go", "go", "go"])
    for word in ours.words:
        word.morphs[0].entry = "entry"
    merged, _ = merge(base, ours, phrase(["go", "run", "go"]))
    assert [word.morphs[0].entry for word in merged.words] == ["entry", "", "entry"]


def test_a_text_retyped_in_the_file_clashes_with_an_analysis_made_here():
    ours = phrase(["go", "go", "go"])
    assert merge(Phrase("a b c"), ours, Phrase("a b d")) == (ours, True)
    assert merge(Phrase("a b c"), Phrase("a b c"), Phrase("a b d")) == (Phrase("a b d"), False)


def test_translations_merge_by_language():
    base = Phrase("a", translations={"en": "one", "fr": "un"})
    ours = Phrase("a", translations={"en": "One", "fr": "un"})
    theirs = Phrase("a", translations={"en": "one", "es": "uno"})
    assert merge(base, ours, theirs) == (Phrase("a", translations={"en": "One", "es": "uno"}), False)


def test_a_programs_guess_does_not_replace_a_persons_gloss():
    base, theirs = phrase(["go", "go", "go"]), phrase(["run", "go", "go"])
    theirs.words[0].guess = True
    assert merge(base, base, theirs) == (base, False)
