import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lexicon.corpus import media
from lexicon.corpus.models import Media
from lexicon.interlinear import times
from lexicon.texts import documents, editing, searching
from lexicon.texts.searching import Search
from tests.lexicon.lines import blank, gloss, lines, text
from tests.sounds import sound
from workbench.projects import consents
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose

GLOSSED = """\\t Watoto walienda
\\m wa-toto wa-li-enda
\\g PL-child 3PL-PST-go

\\t Mtóto alikula
\\m m-tóto a-likula
\\g SG-child 3SG-eat.PST

\\t Watoto wamelala 50%
"""


@pytest.mark.parametrize(
    ("form", "sought", "expected"),
    [
        ("WATOTO", "", {"PL-child": 1, "": 1}),
        ("toto", "", {"PL-child": 1, "SG-child": 1}),
        ("-li-", "", {"3PL-PST-go": 1}),
        ("wa*a", "", {"3PL-PST-go": 1, "": 1}),
        ("", "pst", {"3PL-PST-go": 1, "3SG-eat.PST": 1}),
        ("", "eat.PST", {"3SG-eat.PST": 1}),
        ("", "3*", {"3PL-PST-go": 1, "3SG-eat.PST": 1}),
        ("", "%*", {}),
        ("wa", "child", {"PL-child": 1}),
        ("toto", "go", {}),
    ],
)
def test_the_concordance_finds_words(bench, form, sought, expected):
    bench.load(GLOSSED, "interlinear", "a.txt")
    found = Search(form, sought).run(Gate(bench.owner, Purpose.SHOW))
    assert {analysis.glosses: count for analysis, count in found.analyses.items()} == expected
    assert len(found.lines) == sum(expected.values())


def test_the_concordance_marks_hits_and_says_what_it_did_not_read(bench, monkeypatch):
    bench.load(GLOSSED, "interlinear", "a.txt")
    monkeypatch.setattr(searching, "READ", 1)
    client = bench.client(bench.person())
    page = client.get(bench.url("concordance/?gloss=child")).text
    assert page.count("<mark") == 2
    assert "?gloss=child&amp;form=toto" in page
    assert "an even sample of 1 " in page
    assert "Only the first 1 " in client.get(bench.url("concordance/?gloss=child&form=toto")).text
    assert client.get(bench.url("concordance/?form=*")).status_code == 400
    assert client.get(bench.url("concordance/?entry=x")).status_code == 404


def test_a_reader_reads_what_the_gate_allows_and_changes_nothing(bench):
    shown, hidden = text(bench, "<b>Habari</b>"), text(bench, "Siri", title="Secret", visibility="team")
    client = bench.client(bench.person())
    page = client.get(bench.url(f"texts/{shown.pk}/")).text
    assert "&lt;b&gt;Habari" in page
    assert "data-choices" not in page
    assert client.get(bench.url(f"texts/{hidden.pk}/")).status_code == 404
    assert (
        "Secret"
        not in client.get(bench.url("texts/")).text + client.get(bench.url("concordance/?form=siri")).text
    )
    for action in ("lines", "senses", "settings", "delete", "attach"):
        assert client.post(bench.url(f"texts/{shown.pk}/{action}/")).status_code == 403


def test_a_page_asks_no_more_of_a_longer_text_and_a_line_is_found_on_its_page(bench):
    client, counts = bench.client(), []
    for story in [text(bench, "Habari za leo.\n" * length) for length in (2, 45)]:
        client.get(address := bench.url(f"texts/{story.pk}/"))
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
        counts.append(len(queries))
    assert counts[1] <= counts[0]
    last = lines(story)[40].pk
    assert client.get(f"{address}?line={last}").url == f"{address}?page=3#line-{last}"


def test_the_editor_is_told_of_a_clash_and_of_bad_input(bench):
    [line] = lines(story := text(bench, "Mama"))
    gloss(bench, line, 0, "mama", "mother")

    def send(order):
        order |= {"line": line.pk, "version": 1}
        return bench.client().post(bench.url(f"texts/{story.pk}/lines/"), order, "application/json")

    clash = send({"do": "gloss", "words": [{"index": 0, "segments": "mama", "glosses": "mum"}]})
    assert (clash.status_code, "mother" in clash.json()["sheet"]) == (409, True)
    for order in (
        {"do": "dance"},
        {"do": "gloss", "words": [{"index": 7}]},
        {"do": "describe", "details": {"start": "soon"}},
    ):
        assert (answer := send(order)).status_code == 400
        assert answer.json()["error"].endswith(".")


def test_settings_that_another_changed_are_not_overwritten_unseen(bench):
    story, client = text(bench, "Habari"), bench.client()
    documents.describe(story, title="Secret", dialect=None, visibility="team", by=bench.owner)
    stale = {"name": "New", "visibility": "members", "version": 1}
    answer = client.post(bench.url(f"texts/{story.pk}/settings/"), stale)
    assert (answer.status_code, 'name="version" value="2"' in answer.text) == (400, True)


@pytest.mark.parametrize(
    ("typed", "shown"), [("0", "0:00"), ("62,5", "1:02.5"), ("1:00:10.250", "1:00:10.25")]
)
def test_times(typed, shown):
    assert times.written(times.read(typed)) == shown


def test_a_recording_comes_and_goes_in_pieces_behind_the_gate(bench, monkeypatch):
    monkeypatch.setattr(media, "PIECE", 10_000)
    bench.give(speaker := bench.person(), "sentence", "I am reading.", "Ninasoma.")
    story = documents.from_sentences(blank(bench), 1, by=bench.owner)
    client, content, address = bench.client(), sound(container="wav"), bench.url(f"texts/{story.pk}/")

    def attach(body, query=""):
        return client.post(f"{address}attach/{query}", body, "application/octet-stream").json()

    def part(wanted):
        return client.get(f"{address}recording/", headers={"Range": f"bytes={wanted}"})

    assert "not a recording" in attach(b"words")["error"]
    assert attach(content) == {"next": address}
    assert "delete that one first" in attach(content + bytes(2))["error"]
    assert Media.objects.get().size == len(content)
    assert (part("5-").content, part("-3").content) == (content[5:10_005], content[-3:])
    assert part("5-")["Content-Range"] == f"bytes 5-10004/{len(content)}"
    assert part(f"{len(content)}-").status_code == 416
    monkeypatch.setattr(media, "MAX_LONG_BYTES", 100)
    assert "up to 2 GB" in attach(content)["error"]
    editing.delete(lines(story)[0], version=1, by=bench.owner)
    assert part("0-").status_code == 206
    consents.withdraw(speaker, by=speaker)
    assert part("0-").status_code == 404
    attach(b"", "?remove")
    assert not Media.objects.exists()
