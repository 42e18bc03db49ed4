import re
from html import unescape

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from lexicon.community.site import opening
from lexicon.dictionary import letters
from lexicon.documents.parts import Field
from tests.lexicon.community.words import every_case, extend, file_of, recording, sense, speaker, word
from tests.projects import Bench, new_project
from workbench.projects import consents, grants, people
from workbench.projects.models import AuditEntry, Grant, Purpose, WritingSystem
from workbench.projects.roles import Forbidden
from workbench.projects.scoping import within

SITE = "/d/swahili/"
PUBLIC = {"open"}
MEMBERS = {"open", "members", "private"}


def listed(response):
    return [unescape(text) for text in re.findall(r'<b><span lang="sw">(.*?)</span>', response.text)]


def initials(client):
    return [text.lower() for text in re.findall(r'lang="sw">(.*?)</a></li>', client.get(SITE).text)]


@pytest.fixture
def visitors(bench, tmp_path):
    owner = new_project("other")
    with within(owner.project_id):
        other = Bench(owner, tmp_path)
        outsider = other.client(other.person("linguist"))
    former = bench.person()
    clients = {"signed out": Client(), "outsider": outsider, "former": bench.client(former)}
    people.save(former, name="Former", roles=[], by=bench.owner)
    return clients | {"member": bench.client(bench.person()), "team": bench.client(bench.person("reviewer"))}


@pytest.mark.parametrize(
    ("audience", "outside", "member"),
    [("closed", None, None), ("members", None, MEMBERS), ("public", PUBLIC, MEMBERS)],
)
def test_every_address_shows_what_the_gate_allows(bench, visitors, audience, outside, member):
    entries = every_case(bench)
    opening.open_to(audience, by=bench.owner)
    for who, client in visitors.items():
        expected = {"member": member, "team": MEMBERS}.get(who, outside)
        assert client.get(SITE).status_code == (404 if expected is None else 200)
        assert initials(client) == sorted(name[0] for name in expected or ())
        for name, entry in entries.items():
            shown = name in (expected or ())
            for address in (f"{entry.uuid}/", f"{entry.uuid}/{file_of(entry)}"):
                assert client.get(SITE + address).status_code == (200 if shown else 404), (who, name)
            for found in (
                client.get(SITE, {"q": name}),
                client.get(SITE, {"q": name + "ness"}, headers={"HX-Target": "found"}),
                client.get(SITE + "browse/", {"letter": entry.initial}),
            ):
                assert (name in listed(found)) == shown, (who, name)


def test_a_closed_site_answers_as_an_unknown_one_does(bench):
    entry = word(bench, "maji", recording(9))
    for address in ("", "?q=maji", "browse/", f"{entry.uuid}/", f"{entry.uuid}/{file_of(entry)}"):
        closed, unknown = Client().get(SITE + address), Client().get("/d/nowhere/" + address)
        assert closed.status_code == unknown.status_code == 404
        assert closed.text.replace("swahili", "nowhere") == unknown.text
        assert set(closed.headers) == set(unknown.headers)


def test_the_public_gets_no_field_or_file_of_a_speaker_who_did_not_agree(bench):
    opening.open_to("public", by=bench.owner)
    person, source = speaker(bench)
    entry = extend(bench, word(bench, "maji", sense("water")), sense("juice"), recording(9), source=source)
    other = word(bench, "moto", recording(10))
    page, client = f"{SITE}{entry.uuid}/", Client()
    assert "water" in client.get(page).text
    for address in (page, SITE + "?q=maji", SITE + "browse/"):
        assert "juice" not in client.get(address).text
    assert listed(client.get(SITE + "?q=juice")) == []
    assert client.get(page + file_of(entry)).status_code == 404
    assert client.get(page + file_of(other)).status_code == 404
    consents.give([Purpose.PUBLISH], by=person)
    assert "juice" in client.get(page).text
    assert client.get(page + file_of(entry))["Content-Type"].startswith("audio/")


def test_a_withheld_headword_takes_its_entry_and_letter_along(bench):
    opening.open_to("public", by=bench.owner)
    entry = extend(bench, word(bench, "siri", source=speaker(bench)[1]), sense("secret"))
    assert initials(Client()) == listed(Client().get(SITE + "?q=secret")) == []
    assert Client().get(f"{SITE}{entry.uuid}/").status_code == 404


def test_the_public_waits_for_every_approver_and_any_can_close_it(bench):
    word(bench, "maji")
    word(bench, "moto", visibility="members")
    second = bench.person("owner")
    bench.project.approvals_needed = 2
    bench.project.save()
    page = bench.client().post(bench.url("site/"), {"audience": "public"}, follow=True).text
    assert "only to members until 2 owners" in page
    assert "<b>1 entry.</b>" in page
    assert Client().get(SITE).status_code == 404
    opening.open_to("public", by=second)
    assert Client().get(SITE).status_code == 200
    grants.revoke(Grant.objects.get(purpose=Purpose.PUBLISH), by=second)
    assert Client().get(SITE).status_code == 404
    logged = AuditEntry.objects.filter(subject="site").values_list("details", flat=True)
    assert list(logged) == [{"audience": "public"}] * 2


def test_only_an_owner_opens_it_and_a_grant_alone_does_not(bench):
    with pytest.raises(Forbidden):
        opening.open_to("members", by=bench.person("linguist", "coordinator"))
    grants.approve(Purpose.PUBLISH, None, by=bench.owner)
    assert Client().get(SITE).status_code == 404


def test_pages_follow_the_alphabet_both_ways_and_miss_nothing(bench, monkeypatch):
    monkeypatch.setattr(letters, "PAGE", 2)
    WritingSystem.objects.filter(own=True).update(alphabet=["o", "m", "ch", "a"])
    for headword in ("ama", "mama", "chama", "mo", "mama", "mcha", "mama"):
        word(bench, headword)
    client = bench.client()
    assert initials(client) == ["m", "ch", "a"]

    def turn(page, way):
        pages = [listed(page)]
        while link := re.search(f'rel="{way}" href="(.*?)"', page.text):
            pages.append(listed(page := client.get(f"{SITE}browse/{unescape(link[1])}")))
        return page, pages

    last, forwards = turn(client.get(SITE + "browse/"), "next")
    assert forwards == [["mo", "mcha"], ["mama", "mama"], ["mama"]]
    assert turn(last, "prev")[1] == forwards[::-1]
    assert listed(client.get(SITE + "browse/?after=nonsense")) == forwards[0]


def test_queries_do_not_grow_with_the_dictionary_or_the_entry(bench):
    opening.open_to("public", by=bench.owner)

    def counts(*headwords):
        for headword in headwords:
            word(bench, headword, sense("water"))
        entry = word(bench, "mwisho", fields=[Field("relation", headword) for headword in headwords])
        for address in ("", "?q=water", "browse/?letter=" + entry.initial, f"{entry.uuid}/"):
            with CaptureQueriesContext(connection) as queries:
                assert Client().get(SITE + address).status_code == 200
            yield len(queries)

    few = list(counts("maji"))
    assert list(counts(*(first + second for first in "mnt" for second in "aeiou"))) == few
