"""The stand-in refuses what the platform is documented to, as the real client sees it."""

import httpx
import pytest
from pywa import WhatsApp, errors
from pywa.types import Button, Section, SectionList, SectionRow
from pywa.types.templates import TemplateLanguage

from tests.collection.whatsapp.graph_server import Graph
from tests.sounds import sound


@pytest.fixture
def graph():
    with Graph() as graph:
        yield graph


@pytest.fixture
def client(graph):
    with httpx.Client(trust_env=False) as session:
        client = WhatsApp(graph.number_id, graph.token, session=session)
        session.base_url = graph.address
        yield client


@pytest.fixture
def person(graph):
    person = graph.person()
    person.text("Hello")
    return person


def rows(*titles):
    return SectionList("Choose", [Section("All", [SectionRow(t, str(n)) for n, t in enumerate(titles)])])


def buttons(*titles):
    return [Button(title, str(number)) for number, title in enumerate(titles)]


def test_lengths_and_counts(graph, client, person):
    fitting = [("a" * 4096, None), ("a" * 1024, buttons("a" * 20, "b", "c")), ("a", rows(*["a" * 24] * 10))]
    for text, options in fitting:
        client.send_message(person.key, text, buttons=options)
    wrong = [buttons("a" * 21), buttons(*"abcd"), buttons("a", "a"), rows("a" * 25), rows(*"abcdefghijk")]
    for text, options in [("a" * 4097, None), ("a" * 1025, buttons("a")), *(("a", each) for each in wrong)]:
        with pytest.raises(errors.WhatsAppError):
            client.send_message(person.key, text, buttons=options)
    assert (len(person.received), [code for code, _ in graph.broken]) == (3, [100] + [131009] * 6)


def test_rates(graph, client, person, monkeypatch):
    monkeypatch.setattr("tests.collection.whatsapp.graph_server.time.monotonic", lambda: 1000.0)
    for to, allowed, error in (
        (person, 45, errors.TooManyMessages),
        (graph.person(), 35, errors.RateLimitHit),
    ):
        for _ in range(allowed):
            client.send_message(to.key, "a")
        with pytest.raises(error):
            client.send_message(to.key, "a")


def test_only_a_registered_template_arrives_outside_the_window(graph, client):
    silent = graph.person()
    client.send_message(silent.key, "a")
    with pytest.raises(errors.TemplateNotExists):
        client.send_template(silent.key, "news", TemplateLanguage.ENGLISH)
    graph.templates["news", "en"] = "There is new work."
    client.send_template(silent.key, "news", TemplateLanguage.ENGLISH)
    assert ([each.text for each in silent.received], graph.broken[0][0]) == (["There is new work."], 131047)


def test_media_and_tokens(graph, client, person):
    ogg = sound(container="ogg")
    client.send_audio(person.key, ogg, mime_type="audio/ogg")
    client.send_audio(person.key, sound(), mime_type="audio/ogg")
    with pytest.raises(errors.WhatsAppError):
        client.send_audio(person.key, sound(), mime_type="audio/webm")
    assert [each.file for each in person.received] == [("audio/ogg", ogg)]
    graph.url_seconds = 0
    note = person.voice(ogg)["audio"]
    with pytest.raises(httpx.HTTPStatusError):
        client.get_media_bytes(url=note["url"])
    graph.url_seconds = 300
    assert client.get_media_bytes(url=client.get_media_url(note["id"]).url) == ogg
    assert client.get_business_phone_number().display_phone_number == "+1 555-078-3881"
    graph.token = "another"
    with pytest.raises(errors.ExpiredAccessToken):
        client.get_business_phone_number()
