from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.documents.interlinear import Item, Morph, Phrase, Story, Word
from lexicon.formats.interlinear import toolbox
from lexicon.formats.interlinear.lines import morphs_of
from tests.lexicon.formats.interlinear.lined import glossed, modelled, phrases, read, tale, written
from tests.lexicon.formats.interlinear.test_toolbox_reading import SEVERAL, WRAPPED


def body(*stories):
    return written(toolbox, *stories).decode().replace("\r\n", "\n").split("\n\n", 1)[1]


def again(*stories):
    found = read(toolbox, written(toolbox, *stories), languages=(stories[0].gloss_language,))
    assert (found.skipped, found.misaligned, found.notes) == ([], [], [])
    return [modelled(story) for story in found.stories]


def test_columns_count_bytes():
    assert body(tale()).split("\n")[:18] == [
        *("\\id t1", "\\name The tale", "\\ELANMediaURL tale.wav", ""),
        *(
            "\\ref s1",
            "\\ELANBegin 61.250",
            "\\ELANEnd 63.000",
            "\\ELANParticipant AB",
            "\\trs Músa nakɔriat.",
        ),
        "\\tx Músa    nakɔriat            .",
        "\\mb Músa    na-   kɔri     =at  *.",
        "\\ge Moussa   CAUS- get tired =3SG ***",
        "\\ps n        ***   v         ***  ***",
        "\\ge_ru Муса ***   ***       ***  ***",
        "",
        *("\\ft Moussa tired him.", "\\ft_fr Il l'a fatigué.", "\\nt Said twice"),
    ]


def test_texts_with_different_markers_share_a_file():
    stories = [*read(toolbox, WRAPPED).stories, *read(toolbox, SEVERAL, ft="translation:es").stories, tale()]
    assert again(*stories) == [modelled(story) for story in stories]


def test_markers_order_breaks_and_empty_lines_are_kept():
    text = "\\id a\n\n\\ref 1\n\\tag\n\\t bo\n\\m bo\n\\g rice\n\n"
    text += "\\t ti\n\\m ti\n\\g go\n\n\\com x\n\\f y\n\\nt z\n\n"
    assert body(*read(toolbox, text).stories) == text


def test_an_edit_overrules_what_came():
    [story] = read(toolbox, "\\ref 1\n\\tx koria bo\n\\mb kori -a bo\n\\ge tired -PL\n\\ft").stories
    assert "\\ge tired -PL\n" in body(story)
    story.phrases[0].words[0].morphs = morphs_of("kor-ia", "tire-PL")
    story.phrases[0].translations = {"en": "Tired"}
    [phrase] = phrases(read(toolbox, written(toolbox, story)))
    assert (glossed(phrase)[0], phrase.translations) == (("koria", "kor-ia", "tire-PL"), {"en": "Tired"})
    assert phrase.items == [Item("ge", "tired -PL")]


def test_a_guess_is_not_written_as_truth():
    story = tale()
    story.phrases[0].words[0].guess = True
    assert again(story)[0].phrases[0].words[0] == Word("Músa")


def test_no_value_can_start_a_field():
    story = Story("a\n\\id b", "kke", "en", phrases=[Phrase("c\n\\ref d", translations={"en": "e\r\\tx f"})])
    [back] = again(story)
    assert (back.title, [phrase.text for phrase in back.phrases]) == ("a \\id b", ["c \\ref d"])


forms = st.sampled_from(["a", "kɔ̀ri", "ти", "two words", "\\b", "語"])
values = st.sampled_from(["go", "3SG", "go out", "идти", "in-law", "a.very.long.gloss"])
maybe = st.just("") | values


def items(*kinds):
    each = [st.builds(Item, st.just(name), values, st.just(lang)) for name, lang in kinds]
    return st.lists(st.one_of(each), max_size=1)


further = items(("gloss", "fr"), ("form", "kke-Nkoo"), ("a tier", "")) | st.just([Item("citation", "-a")])
signed = st.builds(str.format, st.sampled_from(["{}", "-{}", "{}-", "={}"]), forms)
morphs = st.builds(Morph, signed, maybe, maybe, items=further)
words = st.builds(Word, forms, st.lists(morphs, max_size=3), maybe, maybe, items=further)
times = st.none() | st.integers(0, 10**8)
sentences = st.builds(
    Phrase,
    st.just("Some text."),
    words=st.lists(words, max_size=9),
    translations=st.dictionaries(st.sampled_from(["en", "fr"]), values),
    speaker=maybe,
    start=times,
    end=times,
    items=items(("note", ""), ("note", "fr"), ("literal", "en"), ("tx", "")),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(st.lists(sentences, max_size=3), items(("note", ""), ("genre", "")))
def test_any_text_comes_back(sentences, heading):
    story = tale()
    story.phrases += sentences
    story.items = heading
    assert again(story) == [story]
