import io

import pytest
from hypothesis import given, settings

from benchmarks.compare_flextext import differences
from lexicon.documents.interlinear import Item, Morph, Phrase, Word
from lexicon.formats.interlinear import flextext
from lexicon.formats.items import Options
from tests.lexicon.formats.interlinear.invented import OPTIONS, modelled, seeded, stored, stories
from workbench.errors import Refusal

GUID = "00000000-0000-4000-8000-00000000000{}".format


def item(type, text, lang="en", more=""):
    return f'<item type="{type}" lang="{lang}"{more}>{text}</item>'


def morph(type, form, gloss, more=""):
    return f'<morph type="{type}">{item("txt", form, "swh")}{item("gls", gloss)}{more}</morph>'


GUESS = ' analysisStatus="guessByHumanApproved"'
FULL = f"""<?xml version="1.0" encoding="utf-8"?>
<document version="2"><interlinear-text guid="{GUID(1)}">
{item("title", "Kusoma", "swh")}{item("title", "Reading")}{item("source", "A primer")}
<objects><object guid="{GUID(8)}" type="NotebookRecord">{item("name", "Day 1")}</object></objects>
<paragraphs><paragraph guid="{GUID(7)}"/><paragraph guid="{GUID(2)}"><phrases>
<phrase guid="{GUID(3)}" speaker="A" begin-time-offset="0" end-time-offset="1500" media-file="m2">
  {item("segnum", "1.1")}<words><scrMilestone chapter="1" verse="2"/>
  <word guid="{GUID(4)}">{item("txt", "Nasoma", "swh")}{item("txt", "nasɔma", "swh-fonipa")}<morphemes>
    {morph("prefix", "na-", "1SG-", item("cf", "ni-", "swh") + item("hn", "2") + item("msa", "v:Agr "))}
    {morph("bound root", "*som", "read", item("gls", "lire", "fr") + item("glsAppend", ".IRR"))}
    {morph("suffix", "-a", "***")}</morphemes>{item("gls", "I read")}{item("pos", "v")}</word>
  <word>{item("txt", "kitabu", "swh")}<morphemes{GUESS}>{morph("stem", "kitabu", "book")}</morphemes></word>
  <word>{item("txt", "leo", "swh")}<morphemes>{morph("stem", "leo", "today")}</morphemes>
    {item("gls", "now", more=GUESS)}</word>
  <word>{item("punct", ".", "swh")}</word></words>
  {item("gls", '<run lang="en">I read a </run><run lang="en" style="Emphasis">book</run>')}
  {item("gls", "Je lis.", "fr")}{item("gls", "", "pt")}{item("lit", "I-read book")}{item("note", "Slowly")}
</phrase>
<word><words><word>{item("txt", "Ndiyo", "swh")}{item("gls", "yes", more=GUESS)}</word></words></word>
</phrases></paragraph></paragraphs>
<languages><language lang="swh" font="Charis SIL" vernacular="true"/></languages>
<media-files offset-type=""><media guid="m1" location="file:///C:/a/film.mp4"/>
<media guid="m2" location="C:\\Sauti\\soma%201.wav"/></media-files></interlinear-text>
<interlinear-text><paragraphs><paragraph><phrases><phrase>{item("txt", "Hodi!", "swh")}<words/></phrase>
</phrases></paragraph></paragraphs></interlinear-text></document>""".encode()


def read(data, options=OPTIONS):
    return flextext.read(data, "texts.flextext", options, {})


def written(*texts):
    flextext.write(map(stored, texts), out := io.BytesIO())
    return out.getvalue()


@pytest.fixture
def lost(tmp_path):
    def compare(exported):
        (tmp_path / "source").write_bytes(FULL)
        (tmp_path / "export").write_bytes(exported)
        return differences(tmp_path / "source", tmp_path / "export")

    return compare


def test_a_text_is_read_with_all_its_lines():
    story, other = read(FULL).stories
    assert (story.title, story.id, story.recording) == ("Reading", GUID(1), "soma 1.wav")
    assert (other.title, other.id, other.phrases[0].text) == ("texts 2", "", "Hodi!")
    first, second = story.phrases
    assert (first.text, first.id, first.speaker) == ("Nasoma kitabu leo.", GUID(3), "A")
    assert (first.start, first.end, second.start, second.text) == (0, 1500, None, "Ndiyo")
    assert (first.translations, second.translations) == ({"en": "I read a book", "fr": "Je lis."}, {})
    assert [one.name for one in first.items] == ["segnum", "literal", "note"]
    word = first.words[0]
    assert (word.segments, word.glosses, word.gloss, word.pos) == (
        "na-som-a",
        "1SG-read.IRR-???",
        "I read",
        "v",
    )
    assert word.items == [Item("form", "nasɔma", "swh-fonipa")]
    assert (word.morphs[0].pos, word.morphs[1].items) == ("v:Agr", [Item("gloss", "lire", "fr")])
    assert word.morphs[0].items == [Item("citation", "ni-", story.language), Item("homograph", "2", "en")]


def test_guesses_and_stars_are_not_truth():
    first, second = read(FULL).stories[0].phrases
    assert [word.is_confirmed for word in first.words + second.words] == [False, False, True, False, False]
    assert first.words[2].gloss == ""


def test_the_project_chooses_the_languages():
    found = read(FULL, Options("texts", "qaa-x-mine", ("de", "fr", "en")))
    story = found.stories[0]
    assert (story.language, story.gloss_language) == ("qaa-x-mine", "fr")
    assert story.phrases[0].words[0].glosses == "???-lire-???"
    assert found.notes[0] == "The file calls its language “swh”. It was read as qaa-x-mine."


@pytest.mark.parametrize("options", [OPTIONS, Options("texts", "qaa-x-mine", ("fr",))])
def test_an_export_loses_nothing(lost, options):
    texts = read(FULL, options).stories
    assert lost(written(*texts)) == []
    assert [one.phrases for one in read(written(*texts), options).stories] == [one.phrases for one in texts]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1SG-", "1SG"),
        ("1500", "1501"),
        (GUID(3), GUID(9)),
        (GUID(1), GUID(9)),
        ('"fr"', '"de"'),
        (GUESS, ""),
    ],
)
def test_the_comparison_notices_a_loss(lost, old, new):
    assert lost(FULL.replace(old.encode(), new.encode()))


def test_edits_overrule_what_was_kept():
    story = read(FULL).stories[0]
    first = story.phrases[0]
    first.words[0].morphs[0].gloss, first.words[0].morphs[2].gloss = "I", "FV"
    first.words[0].morphs[1].form, first.words[1].guess = "soma", False
    first.words[2].morphs = [Morph("le", "to"), Morph("-o", "day")]
    first.translations = {"en": "New.", "pt": "Novo."}
    story.phrases.insert(1, Phrase("Tena", words=[Word("Tena")], start=2000, end=2500))
    story.recording = "new.wav"
    data = written(story)
    assert modelled(read(data).stories) == modelled([story])
    assert not any(old in data for old in (b"***", b"1SG", b"bound root", b"Je lis", b"Emphasis", b"film"))
    assert data.count(GUID(2).encode()) == 1


def test_a_withheld_phrase_leaves_nothing():
    story = read(FULL).stories[0]
    del story.phrases[0]
    assert not any(text in written(story) for text in (b"Nasoma", b">book", b"Slowly", GUID(3).encode()))


@settings(seeded, max_examples=25)
@given(stories())
def test_a_story_from_elsewhere_comes_back(story):
    assert modelled(read(written(story)).stories) == modelled([story])


def test_a_phrase_that_is_too_long_is_reported():
    found = read(FULL.replace(b"Hodi!", b"a" * 20_001))
    assert [skip.note for skip in found.skipped] == [
        "Phrase 1 of “texts 2” was left out: it is longer than 20,000 characters."
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<lift/>", "is not a FLEx text"),
        (b"<document/>", "holds no interlinear text"),
        (FULL[:900], "is cut short or damaged at line"),
        (b'<!DOCTYPE document [<!ENTITY a "b">]><document>&a;</document>', "declares XML entities"),
    ],
)
def test_a_wrong_file_is_refused(data, message):
    with pytest.raises(Refusal, match=message):
        read(data)
