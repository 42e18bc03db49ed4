"""Work that came by WhatsApp stays in the project until the owners say otherwise."""

from uuid import uuid4

import pytest
from django.core.management import call_command

from collection.tasks import assigning
from collection.tasks.models import Contribution
from collection.tasks.submitting import Submission, submit
from lexicon.dictionary.models import Entry
from tests.training.runs.making import finished
from training.runs.models import Run
from workbench.errors import Refusal
from workbench.projects import grants, sources
from workbench.projects.gate import CONSENTED_APART, Gate
from workbench.projects.models import AuditEntry, Channel, Grant, Purpose, Visibility
from workbench.projects.roles import Forbidden


def give(bench, word, channel):
    speaker = bench.person(consent=CONSENTED_APART)
    bench.campaign("word", f"meaning of {word}")
    sent = Submission(uuid4(), assigning.next_task(speaker).pk, {"text": word})
    submit([sent], by=speaker, channel=channel)
    return bench.accept(Contribution.objects.get(client_id=sent.id)).source


@pytest.fixture
def given(bench):
    made = give(bench, "maji", Channel.WHATSAPP), give(bench, "moto", Channel.WEB)
    Entry.objects.update(visibility=Visibility.PUBLIC)
    for purpose in (Purpose.PUBLISH, Purpose.OUTSIDE_MODEL):
        grants.approve(purpose, None, by=bench.owner)
    return made


def words(reader, purpose):
    return sorted(Gate(reader, purpose).filter(Entry.objects.all()).values_list("headword", flat=True))


def test_it_is_shown_and_trains_but_goes_out_only_by_a_grant(bench, given):
    owner, ids = bench.owner, [source.pk for source in given]
    outward = [(None, Purpose.SHOW), (owner, Purpose.PUBLISH), (owner, Purpose.OUTSIDE_MODEL)]
    for purpose in (Purpose.SHOW, Purpose.TRAIN, Purpose.TAKE_OUT):
        assert words(owner, purpose) == ["maji", "moto"]
        Gate(owner, purpose).require(ids)
    for asked in outward:
        assert words(*asked) == ["moto"]
        with pytest.raises(Forbidden, match="came by WhatsApp"):
            Gate(*asked).require(ids)

    grant = grants.approve(Grant.WHATSAPP, None, by=owner)
    assert AuditEntry.objects.latest("pk").details["purpose"] == "whatsapp"
    for asked in outward:
        assert words(*asked) == ["maji", "moto"]
        Gate(*asked).require(ids)
    grants.revoke(grant, by=owner)
    assert [words(*asked) for asked in outward] == [["moto"]] * 3


def test_the_grant_is_the_owners_and_is_not_for_one_person(bench):
    with pytest.raises(Forbidden):
        grants.approve(Grant.WHATSAPP, None, by=bench.person("coordinator"))
    with pytest.raises(Refusal, match="whole team"):
        grants.approve(Grant.WHATSAPP, bench.owner, by=bench.owner)


def test_work_that_repeats_it_is_bound_too(bench, given):
    chat, web = given
    transcript = sources.joint(web, [chat.pk])
    assert (transcript.channel, transcript.people.count()) == ("whatsapp", 2)
    assert sources.joint(chat, [web.pk]) == transcript
    assert sources.joint(web, [sources.editorial().pk]) == web
    assert transcript.pk in Gate(None, Purpose.PUBLISH).withheld


def test_a_search_asks_nothing_more(bench, given, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert given[0].pk in Gate(bench.owner, Purpose.SHOW).sources


def test_what_is_taken_out_says_that_it_holds_such_work(bench, given, monkeypatch, capsys):
    call_command("export", "swahili", "--as", "dictionary", "--format", "lift", "-o", bench.folder / "a.lift")
    assert "came by WhatsApp" in capsys.readouterr().err
    run = finished(bench)
    monkeypatch.setattr(Run, "sources", {source.pk for source in given})
    assert "came by WhatsApp" in bench.client().get(bench.url(f"admin/runs/{run.pk}/")).text
    assert sources.caution([given[1].pk]) == ""
