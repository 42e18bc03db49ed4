import re

import pytest

from collection.tasks import attachments
from collection.tasks.steps import Options
from lexicon.grammar import abbreviations, editing, history
from lexicon.grammar.models import Note
from tests.lexicon.grammar.notes import edit, line, write
from tests.sounds import sound
from workbench.errors import Refusal
from workbench.projects import consents
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose


def form(note, **changes):
    fields = {"heading": note.title, "body": note.body, "version": note.version, "status": "accepted"}
    return fields | {"visibility": note.visibility, "writing_system_id": note.writing_system_id, **changes}


def listed(bench, query, person=None):
    page = bench.client(person).get(bench.url(f"grammar/?{query}")).text
    return re.findall(r'/grammar/\d+/(?:history/)?" dir="auto">(.*?)<', page)


def test_a_notes_text_stays_text(bench):
    abbreviations.define({"PL": '"<b>many'}, by=bench.owner)
    body = (
        "<script>a</script> ![b](https://example.org/b.png) [c](javascript:c) [[form:<i>]] "
        "`house' or `home' PL\n\n"
        "| <u> | b |\n|:-:|--:|\n| **c** | d |\n\n```gloss\n<s>-a\n<q>-PL\n<em>\n```\n\n#### Deep"
    )
    page = bench.client().get(bench.url(f"grammar/{write(bench, body).pk}/")).text
    shown = re.search("<article.*</article>", page, re.DOTALL)[0]
    assert not re.search('<(script|img|i|u|s|q|em|b|code)[ >]|href="javascript|style=', shown)
    for wanted in ("‘house’ or ‘home’", "<strong>c</strong>", "<h2>Deep</h2>", "concordance/?form=%3Ci%3E"):
        assert wanted in shown
    assert shown.count('<abbr title="&quot;&lt;b&gt;many">PL</abbr>') == 2


def test_a_quoted_sentence_shows_only_to_those_who_may_see_it(bench):
    note = write(bench, f"[[sentence:{line(bench, visibility='team').uuid}]]")
    url = bench.url(f"grammar/{note.pk}/")
    assert "wa-na-kula" in bench.client().get(url).text
    page = bench.client(bench.person()).get(url).text
    assert "is not for you to see" in page and "kula" not in page and "PRS" not in page
    assert "wa-na-kula" in bench.client().get(bench.url("grammar/sentences/?quoted=ndizi+prs")).text


def test_two_editors_lose_nothing(bench):
    note, client = write(bench, "One.\n\nTwo.\n\nThree."), bench.client()
    url = bench.url(f"grammar/{note.pk}/edit/")
    client.post(url, form(note, body="First.\r\n\r\nTwo.\r\n\r\nThree.", glosses="PL, SG"))
    client.post(url, form(note, body="One.\n\nTwo.\n\nThird."))
    assert Note.objects.values_list("body", "glosses").get() == ("First.\n\nTwo.\n\nThird.", ["PL", "SG"])
    clash = client.post(url, form(note, body="Mine.\n\nTwo.\n\nThree."))
    assert clash.status_code == 400 and "<ins>First.</ins>" in clash.text
    kept = clash.context["form"].data
    assert (kept["body"], kept["glosses"], kept["version"]) == ("Mine.\n\nTwo.\n\nThree.", "PL SG", 3)
    assert client.post(url, {name: value for name, value in kept.items() if value}).status_code == 302
    assert [version.number for version in history.versions(Note.objects.get(), 4)] == [4, 3, 2, 1]


def test_a_deleted_note_is_restored_from_its_history(bench):
    note, client = (
        edit(bench, write(bench, "Two classes."), body="Ten classes.", visibility="team"),
        bench.client(),
    )
    url = bench.url(f"grammar/{note.pk}/")
    assert client.post(url + "delete/", {"version": 1}).status_code == 400
    page = client.post(url + "delete/", {"version": 2}, follow=True).text
    assert "<del>Two</del>" in page and "<ins>Ten</ins>" in page
    assert (client.get(url).status_code, listed(bench, ""), listed(bench, "show=deleted")) == (
        404,
        [],
        ["Nouns"],
    )
    assert "Typed on." in client.post(url + "edit/", form(note, body="Typed on.")).text
    client.post(url + "history/", {"version": 1})
    assert Note.objects.values_list("body", "status", "visibility").get() == (
        "Two classes.",
        "accepted",
        "team",
    )


def test_members_read_what_is_for_them_and_change_nothing(bench):
    shown, hidden = write(bench), write(bench, title="Secret", visibility="team")
    member = bench.person()
    client = bench.client(member)
    assert listed(bench, "", member) == ["Nouns"] and listed(bench, "q=secret", member) == []
    assert client.get(bench.url(f"grammar/{hidden.pk}/")).status_code == 404
    for page in (f"{shown.pk}/edit/", f"{shown.pk}/history/", f"{shown.pk}/delete/", "abbreviations/"):
        assert client.post(bench.url(f"grammar/{page}"), form(shown)).status_code == 403


def test_notes_are_found_by_words_glosses_and_morphemes(bench):
    abbreviations.add_leipzig(by=bench.owner)
    write(bench, "ng’ómbe is cow.PL, with -ni. 他看书。", "Cattle")
    write(bench, "Prefixes change, for cattle too.", "The plural")
    write(bench, "More than one.", "Number", glosses=["PL"], morphemes=["-ní"])
    assert listed(bench, "gloss=PL") == ["Number", "The plural", "Cattle"]
    assert listed(bench, "form=-n%C3%AD") == ["Number", "Cattle"]
    assert listed(bench, "q=NG'OMB+cow") == listed(bench, "q=看书") == ["Cattle"]
    assert listed(bench, "q=cattle") == ["Cattle", "The plural"]
    assert listed(bench, "q='%5C:*%26!") == []


def test_the_contents_take_the_same_queries_for_any_book(bench, django_assert_max_num_queries):
    bench.load("".join(f"# Part {n}\n\nText {n}.\n\n" for n in range(1000)), "grammar", "big.md")
    client = bench.client()
    with django_assert_max_num_queries(16):
        assert "Part 999<" in client.get(bench.url("grammar/?page=5")).text


def test_a_speakers_answer_is_written_up_and_stays_theirs(bench):
    speaker = bench.person()
    bench.give(speaker, "grammar", "Plurals?", "# is *not* a word")
    note, client = Note.objects.get(), bench.client()
    assert "<p># is *not* a word</p>" in client.get(bench.url(f"grammar/{note.pk}/")).text
    assert listed(bench, "show=drafts") == ["Plurals?"]
    client.post(bench.url(f"grammar/{note.pk}/edit/"), form(note, heading="Plurals", body="They take wa-."))
    assert Gate(bench.owner, Purpose.TRAIN).filter(Note.objects.all()).get().source == note.source
    consents.withdraw(speaker, by=speaker)
    assert client.get(bench.url(f"grammar/{note.pk}/history/")).status_code == 404


def test_a_spoken_answer_plays(bench):
    speaker = bench.person()
    recording = sound()
    heard = attachments.receive(recording, by=speaker).media.hash
    bench.give(
        speaker, "grammar", "Plurals?", {"text": "Hivi.", "audio": heard}, options=Options(voice="must")
    )
    client = bench.client()
    page = client.get(bench.url(f"grammar/{Note.objects.get().pk}/edit/")).text
    assert client.get(re.search('<audio.*? src="(.*?)"', page)[1]).getvalue() == recording


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"title": " "}, "a title"),
        ({"body": "a" * 100_001}, "100,000"),
        ({"visibility": "named"}, "fewer people"),
    ],
    ids=["title", "length", "visibility"],
)
def test_a_bad_note_is_refused(bench, values, said):
    with pytest.raises(Refusal, match=said):
        editing.add({"title": "A", "body": "", **values}, by=bench.owner)


def test_the_list_of_abbreviations_is_pasted_edited_and_checked_against_the_texts(bench):
    line(bench)
    write(bench, glosses=["PRS"])
    client, url = bench.client(), bench.url("grammar/abbreviations/")
    refused = client.post(url, {"pasted": "PL plural\nSG\nDU dual", "means:PRS": "now"})
    assert "Line 2 gives no meaning for “SG”" in refused.text and 'value="now"' in refused.text
    page = client.post(url, {"pasted": "PL\tmany\n3 third\nX gone"}, follow=True).context
    assert [row["short"] for row in page["unexplained"]] == ["PRS"]
    assert [(use.gloss, use.meaning) for use in page["unnoted"]] == [("PL", "many"), ("3PL", "third many")]
    client.post(
        url, {"means:X": "", "meant:X": "gone", "means:3": "stale", "meant:3": "stale", "leipzig": ""}
    )
    known = abbreviations.meanings(Gate(bench.owner, Purpose.SHOW))
    assert [known.get(short) for short in ("PL", "3", "PRS", "X")] == ["many", "third", "present", None]
