import pytest

from lexicon.documents.interlinear import Item
from tests.lexicon.formats.interlinear.elan import files
from tests.lexicon.formats.interlinear.elan.files import eaf, read
from workbench.errors import Refusal


def roles(found):
    return {tier.marker: f"{tier.target}:{tier.lang}".rstrip(":") for tier in found.tiers}


def glossed(phrase):
    return [(word.form, word.segments, word.glosses) for word in phrase.words]


def test_speakers_take_turns_below_a_reference_tier():
    found = read(files.TWO_SPEAKERS)
    (story,) = found.stories
    assert (story.title, story.id, story.recording) == ("hadithi", "urn:1#soma 1.wav", "soma 1.wav")
    assert [(one.speaker, one.text, one.start, one.end) for one in story.phrases] == [
        ("A", "Nasoma kitabu.", 50, 1050),
        ("B", "Soma tena!", 950, 2550),
        ("A", "", 3050, 4050),
    ]
    first, second, _ = story.phrases
    assert (first.id, first.translations) == ("a1", {"en": "I read a book.", "fr": "Je lis."})
    assert glossed(first) == [("Nasoma", "na-soma", "1SG-read"), ("kitabu", "kitabu", ""), (".", ".", "")]
    assert first.words[2].punctuation and first.words[0].morphs[1].pos == "v"
    assert first.items == [Item("ref", "t.001"), Item("gesture", "points")]
    assert second.items == [Item("ref", "t.002"), Item("note", "Laughing")]
    assert found.notes == ["Annotations that lie outside every sentence, kept for export to ELAN: 1."]


def test_tiers_that_came_from_flex():
    (story,) = read(files.FROM_FLEX).stories
    assert (story.title, story.gloss_language) == ("Reading", "en")
    assert [(one.text, one.speaker, one.end) for one in story.phrases] == [
        ("Nasoma.", "A", 2000),
        ("Soma.", "A", 6000),
    ]
    first = story.phrases[0]
    assert (first.translations, first.words[0].glosses) == ({"fr": "Je lis."}, "1SG-read")
    assert first.words[0].morphs[0].items == [Item("citation", "ni-", "sw"), Item("gloss", "1SG", "fr")]


def test_words_in_time_and_an_independent_translation():
    first, second = read(files.TIMED_WORDS).stories[0].phrases
    assert [(word.form, word.gloss) for word in first.words][1:] == [("kitabu", "book"), ("leo", "today")]
    assert [word.form for word in second.words] == ["Soma", "tena"]
    assert (first.translations, first.items) == ({"en": "I read a book today"}, [Item("stress", "H L")])


@pytest.mark.parametrize("data", [files.LINES, files.WORD_LINES, files.NO_WORDS])
def test_other_ways_to_lay_out_morphemes(data):
    phrase = read(data).stories[0].phrases[0]
    assert phrase.text.startswith("Nasoma vitabu")
    assert glossed(phrase)[0] == ("Nasoma", "na-soma", "1SG-read")
    assert phrase.words[1].segments == "vi-tabu"


def test_lines_that_do_not_align_are_reported_and_not_guessed():
    found = read(files.LINES)
    assert roles(found) == {"one": "text", "two": "morphemes", "three": "gloss:en", "four": "translation:en"}
    assert [(skip.place, skip.reason) for skip in found.misaligned] == [
        ("annotation a2 of “one”", "it has 2 words and 1 gloss")
    ]
    phrase = found.stories[0].phrases[1]
    assert (phrase.words, [item.text for item in phrase.items]) == ([], ["na-soma tena", "1SG-read-FV"])


@pytest.mark.parametrize(
    ("names", "times", "expected"),
    [
        (("Asha", "Juma"), (2000, 3000), ["text", "text"]),
        (("x by Asha", "y by Juma"), (0, 1000), ["text", "text"]),
        (("default", "copy"), (0, 1000), ["text", "other"]),
        (("Phonetic", "Orthographic transcription"), (0, 1000), ["other", "text"]),
        (("Français", "Kiswahili"), (0, 1000), ["translation:fr", "text"]),
        (("Transcription", "Phrase Free Translation"), (0, 1000), ["text", "translation:en"]),
        (("Transcripción", "Comentarios"), (2000, 3000), ["text", "note"]),
    ],
)
def test_top_level_tiers_are_speakers_or_say_more_of_one(names, times, expected):
    data = eaf(
        (names[0], "top", "", [(0, 1000, "Nasoma leo")]), (names[1], "top", "", [(*times, "Soma tena")])
    )
    assert list(roles(read(data)).values()) == expected


def test_the_user_overrides_a_tier_or_all_speakers_at_once():
    found = read(files.TWO_SPEAKERS, {"ft": "translation:pt", "nt@B": "text", "tx@B": "other", "no": "note"})
    first, second, _ = found.stories[0].phrases
    assert (first.translations["pt"], second.text) == ("I read a book.", "Laughing")
    assert found.notes[0] == "There is no tier “no” to map."


def test_subdivisions_follow_their_links_and_strays_are_reported():
    rows = files.NO_WORDS.split(b"\n")
    rows[2], rows[3] = rows[3], rows[2]
    found = read(b"\n".join(rows).replace(b'ANNOTATION_REF="a5"', b'ANNOTATION_REF="a99"'))
    assert [word.glosses for word in found.stories[0].phrases[0].words] == ["1SG-read", "PL-???"]
    assert [skip.place for skip in found.skipped] == ["annotation a9 of “ge”"]


@pytest.mark.parametrize(
    ("data", "tiers", "message"),
    [
        (b"<document/>", {}, "is not an ELAN file"),
        (files.LINES[:500], {}, "is cut short or damaged"),
        (eaf(("default", "top", "", [])), {}, "has no annotations"),
        (eaf(("gesture", "top", "", [(0, 9, "up")])), {}, "map one of “gesture” to text"),
        (eaf(("a", "one", "b", []), ("b", "one", "a", [])), {}, "depends on itself"),
        (files.LINES.replace(b'"2000"', b'"0:02"'), {}, "holds “0:02”, not milliseconds"),
        (files.LINES, {"one": "verse"}, "“verse” is not a role"),
        (files.LINES, {"four": "translation:a b"}, "is not a language tag"),
    ],
)
def test_what_cannot_be_read_is_refused(data, tiers, message):
    with pytest.raises(Refusal, match=message):
        read(data, tiers)
