import pytest
from django.db import DatabaseError, transaction

from lexicon.corpus.models import Sentence
from workbench.errors import Refusal
from workbench.projects import consents, grants, people, projects, revisions
from workbench.projects.gate import Gate
from workbench.projects.models import AuditEntry, Change, Grant, Purpose, Revision
from workbench.projects.roles import Forbidden


def seen(reader, purpose=Purpose.SHOW):
    ours = Sentence.objects.filter(writing_system__own=True)
    return set(Gate(reader, purpose).filter(ours).values_list("text", flat=True))


def test_visibility_decides_who_reads(bench):
    levels = ["named", "team", "members", "public"]
    bench.load("\n".join(levels), "sentences", "a.txt")
    for level in levels:
        Sentence.objects.filter(text=level).update(visibility=level)
    member, linguist, named = bench.person(), bench.person("linguist"), bench.person()
    Sentence.objects.first().source.readers.add(named)

    assert seen(member) == {"members", "public"}
    assert seen(linguist) == seen(bench.owner) == {"team", "members", "public"}
    assert seen(named) == {"named", "members", "public"}
    assert seen(named, Purpose.TRAIN) == {"members", "public"}
    assert seen(None) == set()
    grants.approve(Purpose.PUBLISH, None, by=bench.owner)
    assert seen(None) == seen(bench.owner, Purpose.PUBLISH) == {"public"}


def test_drafts_are_shown_and_never_train(bench):
    bench.load("draft\ndeleted", "sentences", "a.txt")
    for status in ("draft", "deleted"):
        Sentence.objects.filter(text=status).update(status=status)
    assert (seen(bench.owner), seen(bench.owner, Purpose.TRAIN)) == ({"draft"}, set())


def test_each_use_needs_its_own_consent_and_withdrawal_ends_all(bench):
    speaker = bench.person(consent=[])
    bench.give(speaker, "sentence", "Good morning.", "Habari za asubuhi.")
    given = {"Habari za asubuhi."}
    assert (seen(bench.owner), seen(bench.owner, Purpose.TRAIN)) == (given, set())

    consents.give([Purpose.TRAIN, Purpose.OUTSIDE_MODEL], by=speaker)
    assert (seen(bench.owner, Purpose.TRAIN), seen(bench.owner, Purpose.OUTSIDE_MODEL)) == (given, set())
    grants.approve(Purpose.OUTSIDE_MODEL, None, by=bench.owner)
    assert seen(bench.owner, Purpose.OUTSIDE_MODEL) == given

    consents.withdraw(speaker, by=speaker)
    assert all(seen(bench.owner, purpose) == set() for purpose in Purpose)
    assert Sentence.objects.filter(text__in=given).exists()


def test_taking_out_is_the_owners_to_grant_and_revoke(bench):
    researcher, other, member = bench.person("researcher"), bench.person("researcher"), bench.person()
    assert Gate(bench.owner, Purpose.TAKE_OUT).is_open
    with pytest.raises(Forbidden, match="not granted"):
        Gate(researcher, Purpose.TAKE_OUT).require()
    with pytest.raises(Forbidden):
        grants.approve(Purpose.TAKE_OUT, researcher, by=researcher)

    grant = grants.approve(Purpose.TAKE_OUT, researcher, by=bench.owner)
    assert [Gate(p, Purpose.TAKE_OUT).is_open for p in (researcher, other)] == [True, False]
    grants.revoke(grant, by=bench.owner)
    assert not Gate(researcher, Purpose.TAKE_OUT).is_open
    grants.approve(Purpose.TAKE_OUT, None, by=bench.owner)
    assert [Gate(p, Purpose.TAKE_OUT).is_open for p in (other, member)] == [True, False]
    logged = AuditEntry.objects.filter(subject="grant").order_by("pk").values_list("action", flat=True)
    assert list(logged) == ["approved", "revoked", "approved"]


def test_one_of_several_owners_cannot_act_alone(bench):
    owner, second = bench.owner, bench.person("owner")
    projects.configure(name="Swahili", approvals_needed=2, by=owner)
    for _ in range(2):
        grants.approve(Purpose.TAKE_OUT, None, by=owner)
    assert not Gate(owner, Purpose.TAKE_OUT).is_open
    with pytest.raises(Forbidden, match="needs 2 owners"):
        projects.configure(name="Swahili", approvals_needed=1, by=owner)
    with pytest.raises(Forbidden, match="needs 2 owners"):
        bench.person("owner")

    grants.approve(Purpose.TAKE_OUT, None, by=second)
    assert Gate(owner, Purpose.TAKE_OUT).is_open
    for approver in (owner, second):
        grants.approve(Grant.CHANGE_OWNERS, None, by=approver)
    with pytest.raises(Refusal, match="at least 2 owners"):
        people.save(second, name=second.name, roles=[], by=owner)
    bench.person("owner")
    with pytest.raises(Forbidden, match="needs 2 owners"):
        bench.person("owner")


@pytest.mark.parametrize("tamper", [lambda log: log.update(action="nothing"), lambda log: log.delete()])
def test_the_database_keeps_the_audit_log_as_it_was(bench, tamper):
    with pytest.raises(DatabaseError), transaction.atomic():
        tamper(AuditEntry.objects.all())


def test_an_edit_keeps_the_old_version_and_a_stale_one_is_refused(bench):
    bench.load("Jambo.", "sentences", "a.txt")
    mine, theirs = Sentence.objects.get(), Sentence.objects.get()
    change = Change.objects.create(by=bench.owner, action="edited")
    mine.visibility, theirs.visibility = "team", "public"
    revisions.revise([mine], change)
    with pytest.raises(revisions.EditConflict):
        revisions.revise([theirs], change)

    stored, past = Sentence.objects.get(), Revision.objects.get()
    assert (stored.version, stored.visibility, stored.change) == (2, "team", change)
    assert (past.version, past.document["visibility"], past.document["text"]) == (1, "members", "Jambo.")
