import pympi
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.compare_elan import differences
from lexicon.documents.interlinear import Morph, Phrase, Story, Word
from lexicon.formats.interlinear.stories import ROLES
from tests.lexicon.formats.interlinear.elan import files
from tests.lexicon.formats.interlinear.elan.files import read, written
from tests.lexicon.formats.interlinear.invented import modelled, phrases, seeded, stories, words
from workbench.errors import Refusal

EDITS = ["add", "drop", "time", "speaker", "word", "cut", "gloss", "say"]


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elan")

    def compare(source, exported):
        (folder / "source").write_bytes(source)
        (folder / "export").write_bytes(exported)
        return differences(folder / "source", folder / "export")

    return compare


def by_id(story):
    return {phrase.id: modelled(phrase) for phrase in story.phrases}


@pytest.mark.parametrize("data", files.SAMPLES, ids=range(len(files.SAMPLES)))
def test_an_export_loses_nothing(lost, data):
    (story,) = read(data).stories
    assert lost(data, written(story)) == []
    (again,) = read(written(story)).stories
    assert (again.id, again.title, again.phrases) == (story.id, story.title, story.phrases)


@seeded
@given(st.sampled_from(files.SAMPLES), st.data())
def test_no_mapping_loses_anything(lost, source, data):
    names = st.sampled_from([tier.marker for tier in read(source).tiers])
    try:
        (story,) = read(source, data.draw(st.dictionaries(names, st.sampled_from(list(ROLES))))).stories
    except Refusal:
        return
    assert lost(source, written(story)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">read<", "><"),
        ('"2500"', '"2501"'),
        ('"a21"', '"a91"'),
        ('TIER_ID="unused"', 'TIER_ID="x"'),
        ('ANNOTATION_REF="a12"', 'ANNOTATION_REF="a11"'),
        (' CVE_REF="c1"', ""),
        ("film", "movie"),
    ],
)
def test_the_comparison_notices_a_loss(lost, old, new):
    assert lost(files.TWO_SPEAKERS, files.TWO_SPEAKERS.replace(old.encode(), new.encode()))


@settings(seeded, max_examples=25)
@given(stories())
def test_a_story_from_elsewhere_comes_back(story):
    (again,) = read(written(story)).stories
    assert by_id(again) == by_id(story)
    assert modelled(again) | {"phrases": []} == modelled(story) | {"phrases": []}


def test_phrases_without_times_keep_their_order_and_gain_none():
    times = [(None, None), (None, None), (1000, 2000), (None, None), (2000, None), (9000, 9500)]
    lines = [Phrase(f"neno {n}", start=start, end=end) for n, (start, end) in enumerate(times)]
    (again,) = read(written(Story("Maneno", "sw", "en", phrases=lines))).stories
    assert [(one.text, one.start, one.end) for one in again.phrases] == [
        (x.text, x.start, x.end) for x in lines
    ]


@seeded
@given(st.sampled_from(files.SAMPLES), st.data())
def test_any_edit_writes_a_sound_file_that_says_it(source, data):
    (story,) = read(source).stories
    phrase = data.draw(st.sampled_from(story.phrases))
    for edit in data.draw(st.lists(st.sampled_from(EDITS), unique=True)):
        if edit == "add":
            story.phrases.append(data.draw(phrases(1)))
        elif edit == "drop":
            story.phrases.remove(phrase)
        elif edit == "time":
            phrase.start, phrase.end = data.draw(st.sampled_from([(200, 700), (500, 4500), (None, None)]))
        elif edit == "speaker":
            phrase.speaker = data.draw(st.sampled_from(["B", "C", ""]))
        elif edit == "word" and phrase.text:
            phrase.words.insert(1, data.draw(words))
        elif edit == "cut":
            del phrase.words[:1]
        elif edit == "gloss" and phrase.words and not phrase.words[0].punctuation:
            phrase.words[0].morphs = [Morph("n-", "I"), Morph("asoma", "study")]
        elif edit == "say":
            phrase.text, phrase.translations = "Mpya.", {"en": "New.", "de": "Neu."}

    def said(story):
        return {
            one.id: (
                one.text,
                one.speaker,
                one.start,
                one.end,
                one.translations.get("de"),
                modelled(one.words),
            )
            for one in story.phrases
        }

    assert said(read(written(story)).stories[0]) == said(story)


@pytest.mark.parametrize("data", files.SAMPLES, ids=range(len(files.SAMPLES)))
def test_a_withheld_phrase_leaves_nothing(data):
    (story,) = read(data).stories
    del story.phrases[0]
    assert not any(text in written(story) for text in (b"kitabu", b"book", b"Je lis", b"points", b"Nasoma."))


def test_a_correction_changes_its_own_annotation_alone(lost):
    (story,) = read(files.TWO_SPEAKERS).stories
    story.phrases[0].words[0].morphs[1].pos = "verb"
    assert lost(files.TWO_SPEAKERS, written(story)) == [
        "tier ps@A, annotation a18: CVE_REF lacks 'c1'",
        "tier ps@A, annotation a18: value lacks 'v'",
    ]


def test_pympi_opens_an_export(tmp_path):
    word = Word("Nasoma", [Morph("na-", "1SG"), Morph("soma", "read")])
    phrase = Phrase("Nasoma.", "1", [word], {"en": "I read."}, "A", 100, 900)
    (tmp_path / "a.eaf").write_bytes(
        written(Story("Kusoma", "sw", "en", phrases=[phrase], recording="a.wav"))
    )
    opened = pympi.Eaf(tmp_path / "a.eaf")
    assert opened.get_annotation_data_for_tier("tx@A") == [(100, 900, "Nasoma.")]
    assert [row[2] for row in opened.get_annotation_data_for_tier("morph-gloss-en@A")] == ["1SG", "read"]
    assert opened.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "./a.wav"
