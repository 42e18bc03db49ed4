import pytest
from django.test import Client

from workbench.errors import Refusal
from workbench.projects import accounts, people, projects
from workbench.projects.models import Person, Project, WritingSystem
from workbench.projects.roles import Forbidden


def is_signed_in(client):
    return "_auth_user_id" in client.session


def test_a_link_signs_in_once_and_a_preview_does_not_spend_it(bench):
    invitation = people.invite(bench.person(), by=bench.owner)
    link = invitation.replace("invitation", "sign-in")
    preview, person, latecomer = Client(), Client(), Client()
    assert link in preview.get(invitation).text
    person.post(link)
    assert latecomer.post(link).status_code == 403
    assert [is_signed_in(client) for client in (preview, person, latecomer)] == [False, True, False]


def test_one_persons_mistakes_never_lock_out_another(bench):
    careless, careful = accounts.create("careless"), accounts.create("careful")
    for user in (careless, careful):
        user.set_password("a long phrase")
        user.save()
    for _ in range(12):
        Client().get("/sign-in/stale/")
        Client().post("/sign-in/", {"username": careless.username, "password": "wrong"})

    def with_password(user):
        return (
            Client().post("/sign-in/", {"username": user.username, "password": "a long phrase"}).status_code
        )

    assert Client().get(accounts.sign_in_path(careful)).status_code == 302
    assert (with_password(careful), with_password(careless)) == (302, 429)


def test_the_owner_has_no_password_until_they_set_one(bench):
    assert not accounts.operator().has_usable_password()
    bench.client().post("/password/", {"new_password1": "a long phrase", "new_password2": "a long phrase"})
    assert accounts.operator().check_password("a long phrase")


def test_a_coordinator_cannot_raise_or_become_anyone_above_them(bench):
    coordinator, researcher = bench.person("coordinator"), bench.person("researcher")
    assert people.invite(
        people.save(Person(), name="New", roles=["reviewer"], by=coordinator), by=coordinator
    )
    for overreach in (
        lambda: people.save(coordinator, name="Me", roles=["owner"], by=coordinator),
        lambda: people.save(researcher, name="Them", roles=["contributor"], by=coordinator),
        lambda: people.invite(researcher, by=coordinator),
        lambda: people.invite(bench.owner, by=bench.person("owner")),
    ):
        with pytest.raises(Forbidden):
            overreach()


def test_a_project_keeps_an_owner(bench):
    with pytest.raises(Refusal, match="at least 1 owner"):
        people.save(Person.objects.get(), name="Owner", roles=["linguist"], by=bench.owner)
    assert Person.objects.get().roles == ["owner"]


def test_a_person_without_a_role_is_shut_out_at_once(bench):
    client = bench.client(person := bench.person())
    people.save(person, name=person.name, roles=[], by=bench.owner)
    assert client.get(bench.url()).status_code == 404


@pytest.mark.parametrize(
    ("slug", "language", "cause"),
    [
        ("swahili", "sw", "already"),
        ("A b", "sw", "short name"),
        ("new", "Wolof", "tag"),
        ("new", "en", "differ"),
    ],
)
def test_a_bad_project_is_refused_whole(bench, slug, language, cause):
    with pytest.raises(Refusal, match=cause):
        projects.create(slug, language=language, gloss_languages=["en"], by=accounts.operator())
    assert Project.objects.count() == 1


def test_writing_systems_are_added_and_described_on_the_page(bench):
    client, page = bench.client(), bench.url("admin/writing-systems/")
    client.post(page + "add/", {"tag": "sw-arab", "own": "True"})
    assert "already has" in client.post(page + "add/", {"tag": "sw", "own": "False"}).text
    latin = WritingSystem.objects.get(tag="sw")
    client.post(f"{page}{latin.pk}/", {"name": "Latin", "tag": "xx", "own": "False"})
    assert list(WritingSystem.objects.filter(own=True).values_list("tag", "name")) == [
        ("sw", "Latin"),
        ("sw-Arab", "Swahili (Arabic)"),
    ]


def test_a_link_made_for_a_contributor_never_opens_a_higher_role(bench):
    person = bench.person()
    link = people.invite(person, by=bench.person("coordinator")).replace("invitation", "sign-in")
    session = bench.client(person)
    people.save(person, name=person.name, roles=["owner"], by=bench.owner)
    assert (Client().get(link).status_code, session.get(bench.url("settings/")).status_code) == (403, 302)
    assert people.invite(person, by=bench.owner)


def test_a_coordinator_records_the_withdrawal_of_someone_who_has_left(bench):
    bench.give(person := bench.person(), "sentence", "Hello.", "Jambo.")
    people.save(person, name=person.name, roles=[], by=bench.owner)
    bench.client(bench.person("coordinator")).post(bench.url(f"people/{person.pk}/withdraw/"))
    assert bench.training_text() == set()


def test_text_that_the_database_cannot_hold_is_refused(bench):
    client = bench.client()
    assert "at most 100" in client.post(bench.url("admin/people/add/"), {"name": "\u095b" * 60}).text
    assert client.get(bench.url("admin/log/?action=%00")).status_code == 400
