import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from lexicon.community import tokens
from lexicon.community.models import Token
from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents.parts import Field
from tests.lexicon.community.words import every_case, extend, file_of, recording, sense, speaker, word
from tests.projects import new_project
from workbench.errors import Refusal
from workbench.projects import consents, grants, people
from workbench.projects.models import AuditEntry, Change, Purpose
from workbench.projects.roles import Forbidden
from workbench.projects.scoping import within

NEW = {"document": {"kind": "entry", "fields": [{"name": "lexeme", "text": "maji", "lang": "sw"}]}}


def script(secret):
    client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})

    def call(method, address, body=""):
        body = body if isinstance(body, str | bytes) else json.dumps(body)
        return client.generic(method, "/api/v1/" + address, body, "application/json")

    return call


def headwords(response):
    return [entry["headword"] for entry in response.json()["entries"]]


def refused(response):
    assert list(response.json()) == ["error"]
    assert response.json()["error"].endswith(".")
    return response.status_code


def every_route(entry):
    one = f"entries/{entry.uuid}"
    return [
        ("GET", one, ""),
        ("GET", f"{one}/media/{file_of(entry)}", ""),
        ("PUT", one, NEW | {"version": 1}),
        ("DELETE", one + "?version=1", ""),
        ("GET", "entries", ""),
        ("GET", "search?q=a", ""),
        ("POST", "entries", NEW),
    ]


@pytest.fixture
def call(bench):
    return script(tokens.make("Test", writes=True, by=bench.owner))


@pytest.mark.parametrize(("role", "more"), [("contributor", set()), ("linguist", {"team"})])
def test_a_token_reads_what_its_person_may_take_out(bench, role, more):
    entries, person = every_case(bench), bench.person(role)
    grants.approve(Purpose.TAKE_OUT, person, by=bench.owner)
    call, expected = script(tokens.make("Test", by=person)), {"open", "members", "draft", "private", *more}
    assert set(headwords(call("GET", "entries"))) == expected
    for name, entry in entries.items():
        assert (name in headwords(call("GET", f"search?q={name}ness"))) == (name in expected)
        for route in every_route(entry)[:2]:
            assert call(*route).status_code == (200 if name in expected else 404), name
    writes = [route for route in every_route(entries["open"]) if route[0] != "GET"]
    assert [refused(call(*route)) for route in writes] == [403] * 3


def test_every_route_needs_a_live_token_and_todays_grant(bench):
    routes, person = every_route(word(bench, "moto", recording(9))), bench.person("linguist")
    with pytest.raises(Forbidden):
        tokens.make("Test", by=person)
    grant = grants.approve(Purpose.TAKE_OUT, None, by=bench.owner)
    call = script(tokens.make("Test", writes=True, by=person))
    grants.revoke(grant, by=bench.owner)
    assert {refused(call(*route)) for route in routes} == {403}
    tokens.revoke(Token.objects.get(), by=person)
    for each in (call, script("kus_wrong"), script("")):
        assert {refused(each(*route)) for route in routes} == {401}
    assert refused(bench.client().get("/api/v1/entries")) == 401


def test_a_token_reaches_no_other_project(bench):
    entry, owner = word(bench, "moto", recording(9)), new_project("other")
    with within(owner.project_id):
        call = script(tokens.make("Test", writes=True, by=owner))
    assert {refused(call(*route)) for route in every_route(entry)[:4]} == {404}
    assert headwords(call("GET", "entries")) == headwords(call("GET", "search?q=moto")) == []


def test_a_change_of_roles_ends_a_token_for_good(bench):
    person = bench.person("reviewer")
    grants.approve(Purpose.TAKE_OUT, None, by=bench.owner)
    with pytest.raises(Forbidden):
        tokens.make("Test", writes=True, by=person)
    call = script(tokens.make("Test", by=person))
    people.save(person, name="Renamed", roles=["reviewer"], by=bench.owner)
    assert call("GET", "entries").status_code == 200
    for roles in ([], ["reviewer"]):
        people.save(person, name="Renamed", roles=roles, by=bench.owner)
    assert refused(call("GET", "entries")) == 401


def test_the_page_shows_a_secret_once_and_revokes_it(bench):
    client, page = bench.client(), bench.url("tokens/")
    secret = client.post(page, {"name": "Nightly"}).context["secret"]
    token = Token.objects.get()
    assert secret not in str(Token.objects.values().get()) + client.get(page).text
    assert "Never used" in client.get(page).text
    assert script(secret)("GET", "entries").status_code == 200
    assert "Last used" in client.get(page).text
    assert bench.client(bench.person("linguist")).post(f"{page}{token.pk}/revoke/").status_code == 404
    client.post(f"{page}{token.pk}/revoke/")
    assert refused(script(secret)("GET", "entries")) == 401
    logged = AuditEntry.objects.filter(subject="token").order_by("pk")
    assert [(row.action, row.details) for row in logged] == [("made", {"access": "read"}), ("revoked", {})]


def test_an_entry_is_made_merged_refused_when_it_clashes_and_deleted(call):
    made = call("POST", "entries", NEW | {"status": "draft"})
    assert (made.status_code, made.json()["status"], made.json()["version"]) == (201, "draft", 1)
    address = f"entries/{made.json()['uuid']}"

    def edit(headword, *fields):
        read = made.json()
        document = read["document"] | {
            "fields": [{"name": "lexeme", "text": headword, "lang": "sw"}, *fields]
        }
        return call("PUT", address, read | {"document": document})

    assert edit("maaji").json()["version"] == 2
    merged = edit("maji", {"name": "note", "text": "Common"}).json()
    assert [field["text"] for field in merged["document"]["fields"]] == ["maaji", "Common"]
    assert refused(edit("majji")) == refused(call("DELETE", address + "?version=1")) == 409
    assert refused(call("PUT", address, NEW)) == refused(call("DELETE", address)) == 422
    assert call("DELETE", address + "?version=3").status_code == 204
    assert refused(call("GET", address)) == 404


def test_what_a_script_is_not_shown_survives_its_edit(bench, call):
    person, source = speaker(bench)
    entry = extend(bench, word(bench, "maji", sense("water")), sense("juice"), recording(9), source=source)
    entry.whole.kept = {"lift": "KEPT"}
    store.save([entry], Change.objects.create(by=bench.owner, action="test"))
    consents.withdraw(person, by=person)
    read = call("GET", address := f"entries/{entry.uuid}")
    assert not any(hidden in read.text for hidden in ("juice", "KEPT", "sources"))
    assert refused(call("GET", f"{address}/media/{file_of(entry)}")) == 404
    assert "juice" not in call("PUT", address, json.loads(read.text.replace("water", "rain"))).text
    assert all(kept in str(Entry.objects.get().document) for kept in ("rain", "juice", "KEPT"))


def test_a_cursor_walks_a_filtered_list_in_a_fixed_number_of_queries(bench, call):
    for number in range(9):
        word(bench, f"neno{number}", *[sense("word", Field("pos", "noun"))] * (number % 3 == 0))
    first = call("GET", "entries?filter=no-gloss&limit=3")
    rest = call("GET", f"entries?filter=no-gloss&limit=3&cursor={first.json()['next']}")
    assert headwords(first) + headwords(rest) == [f"neno{number}" for number in (1, 2, 4, 5, 7, 8)]
    assert rest.json()["next"] is None
    counts = []
    for limit in (1, 9):
        with CaptureQueriesContext(connection) as queries:
            call("GET", f"entries?limit={limit}")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_bad_requests_get_one_sentence_and_change_nothing(call):
    deep = {"kind": "sense"}
    for _ in range(14):
        deep = {"kind": "sense", "parts": [deep]}
    for status, method, address, body in [
        (400, "POST", "entries", '{"document": '),
        (400, "POST", "entries", b'"\xff"'),
        (400, "POST", "entries", '{"document": "\\ud800"}'),
        (400, "POST", "entries", "[" * 41 + "]" * 41),
        (400, "POST", "entries", "[" * 100_000),
        (400, "GET", "entries?" + "a=1&" * 20_000, ""),
        (413, "POST", "entries", " " * 3_000_000),
        (422, "POST", "entries", ""),
        (422, "POST", "entries", [1]),
        (422, "POST", "entries", {"document": {"kind": "entry"}}),
        (422, "POST", "entries", {"document": NEW["document"] | {"parts": [deep]}}),
        (422, "POST", "entries", {"document": NEW["document"] | {"sources": [1]}}),
        (422, "POST", "entries", NEW | {"visibility": "named"}),
        (422, "GET", "entries?limit=201", ""),
        (422, "GET", "entries?cursor=" + "9" * 30, ""),
        (422, "GET", "entries?filter=odd", ""),
        (422, "GET", "entries/odd", ""),
        (422, "GET", "search", ""),
        (404, "POST", "nowhere", ""),
        (404, "GET", "", ""),
        (405, "PATCH", "entries", ""),
    ]:
        assert refused(call(method, address, body)) == status, (address[:50], str(body)[:50])
    assert not Entry.objects.exists()


def test_tokens_and_their_requests_are_limited(bench, call, monkeypatch):
    now = timezone.now().replace(second=20)
    monkeypatch.setattr(timezone, "now", lambda: now)
    monkeypatch.setattr(tokens, "REQUESTS_A_MINUTE", 2)
    *allowed, stopped = (call("GET", "entries") for _ in range(3))
    assert [each.status_code for each in allowed] == [200, 200]
    assert (refused(stopped), stopped["Retry-After"]) == (429, "40")
    now += timedelta(seconds=40)
    assert call("GET", "entries").status_code == 200
    monkeypatch.setattr(tokens, "MAX_TOKENS", 1)
    with pytest.raises(Refusal, match="revoke one"):
        tokens.make("Another", by=bench.owner)


def test_the_description_needs_no_token(client):
    described = client.get("/api/v1/openapi.json").json()
    assert set(described["paths"]["/api/v1/entries/{uuid}"]) == {"get", "put", "delete"}
