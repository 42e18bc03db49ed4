"""The project's models: their addresses, keys and caps."""

import json
import socket

import pytest

from tests.chat_server import chat_server, error
from tests.servers import at_once
from tests.training.translating.making import KEY, add, command, grant
from training.prompting import addresses
from training.translating import chat_models, spending
from training.translating.chat_models import Terms
from training.translating.models import ChatModel
from training.translating.spending import Capped, Charge
from workbench.errors import Refusal
from workbench.projects import grants, projects
from workbench.projects.models import AuditEntry
from workbench.projects.roles import Forbidden

NOWHERE = "https://models.invalid/v1"
FORM = {"name": "big", "address": NOWHERE, "model": "big-1", "context": 8000, "currency": "usd"}


@pytest.mark.parametrize(
    "host",
    [
        "169.254.169.254",
        "169.254.0.1.:8080",
        "2852039166",
        "0xa9.0xfe.0xa9.0xfe",
        "0251.0376.0251.0376",
        "１６９。254。169。254",
        "[::ffff:169.254.169.254]",
        "[fe80::1%25eth0]",
        "[fd00:ec2::254]",
        "100.100.100.200",
        "Metadata.Google.Internal.",
    ],
)
def test_link_local_and_metadata_addresses_are_refused_as_text(host, monkeypatch):
    monkeypatch.delattr(socket, "getaddrinfo")
    monkeypatch.delattr(socket, "socket")
    with pytest.raises(Refusal, match="link-local or cloud metadata"):
        addresses.clean(f"http://{host}/v1")


@pytest.mark.parametrize(
    "address",
    [
        "localhost:11434",
        "file:///etc",
        "http://",
        "http://a b/",
        "http://a:x/",
        "http://[",
        "http://a:b@c/",
        "http://a/?k=1",
    ],
)
def test_what_is_no_address_is_refused(address):
    with pytest.raises(Refusal, match="address"):
        addresses.clean(address)


def test_an_address_has_one_spelling():
    assert addresses.clean(" HTTP://LocalHost:11434/v1/chat/completions/ ") == "http://localhost:11434/v1"


def test_a_key_is_sealed_never_shown_and_forgotten_with_its_address(bench):
    client = bench.client()
    refused = client.post(bench.url("models/add/"), FORM | {"key": KEY, "cap": "5"})
    assert "needs the prices" in refused.text and KEY not in refused.text
    client.post(bench.url("models/add/"), FORM | {"key": KEY, "prompt_price": "0.15", "cap": "5"})
    row = ChatModel.objects.get()
    assert (row.inside, row.prompt_price, row.cap, row.currency) == (False, 150_000, 5_000_000, "USD")
    assert KEY.encode() not in bytes(row.key) and chat_models.key_of(row) == KEY
    assert all(KEY not in client.get(bench.url(page)).text for page in ("models/", f"models/{row.pk}/"))
    assert KEY not in str([command("model", "list", "swahili", "--json"), *AuditEntry.objects.values()])

    client.post(bench.url(f"models/{row.pk}/"), FORM | {"context": 9000})
    assert chat_models.key_of(ChatModel.objects.get()) == KEY
    moved = client.post(
        bench.url(f"models/{row.pk}/"), FORM | {"address": "https://other.invalid"}, follow=True
    )
    assert "Its key was forgotten" in moved.text and chat_models.key_of(ChatModel.objects.get()) == ""


def test_a_server_that_moves_is_outside_until_an_owner_says_otherwise(bench):
    address = bench.url(f"models/{add(bench, 'http://ours.invalid').pk}/")
    for inside in (False, True):
        bench.client().post(address, FORM | {"inside": "on"})
        assert ChatModel.objects.get().inside is inside


def test_a_changed_secret_key_asks_for_the_key_again(bench, settings):
    row = add(bench, NOWHERE, KEY)
    settings.SECRET_KEY = "another"
    with pytest.raises(Refusal, match="must enter the key of “tiny” again"):
        chat_models.key_of(row)


def test_only_an_owner_sets_up_models_and_only_the_operator_names_a_folder(bench, tmp_path):
    with pytest.raises(Forbidden):
        chat_models.save(ChatModel(), Terms("a", "b", NOWHERE), by=bench.person("researcher", "linguist"))
    with pytest.raises(Forbidden, match="runs the server"):
        chat_models.save(ChatModel(), Terms("a", str(tmp_path)), by=bench.person("owner"))


def test_one_of_several_approvers_cannot_call_a_server_the_projects_own(bench):
    second = bench.person("owner")
    projects.configure(name="Swahili", approvals_needed=2, by=bench.owner)
    with pytest.raises(Forbidden, match="needs 2 owners"):
        add(bench, NOWHERE)
    grant(bench)
    grants.approve("outside_model", None, by=second)
    assert add(bench, NOWHERE).inside


def test_the_command_adds_changes_tests_and_removes(project):
    def model(action, *options, **more):
        return command("model", action, "swahili", *options, **more)

    with chat_server("The cat sleeps.", error(401, "Incorrect API key")) as server:
        model("add", "big", "--address", server.url, "--model", "big-1", "--key", given=f"{KEY}\n")
        assert "have not granted" in model("test", "big")[2] and server.requests == []
        model("change", "big", "--runs", "inside", "--reply-price", "2", "--token-cap", "9000")
        assert "as “The cat sleeps.”" in model("test", "big")[0][0]
        assert server.headers[0]["authorization"] == f"Bearer {KEY}"
        assert "key" in model("test", "big")[2]
    assert model("list")[0][0].endswith("Used: 110 of 9,000 tokens, USD\u00a00.00002.")

    _, told, _ = model("change", "big", "--address", NOWHERE)
    [now] = json.loads(model("list", "--json")[0][0])
    assert "forgotten" in told and (now["inside"], now["has_key"], now["is_default"]) == (False, False, True)
    model("add", "small", "--model", "some/model", "--default")
    assert [(row.name, row.is_default) for row in ChatModel.objects.all()] == [
        ("small", True),
        ("big", False),
    ]
    assert "already has" in model("add", "big", "--model", "x")[2]
    model("remove", "big")
    assert "choose one of small, embedded" in model("test", "big")[2]


def test_requests_at_once_cannot_pass_the_cap_together(committed):
    row = add(committed, NOWHERE, prompt_price=10**6, cap=250)

    def reserve():
        try:
            return spending.reserve(row, Charge.of(row, 100, 0)) is None
        except Capped:
            return False

    assert sum(at_once(*[reserve] * 8)) == 2
    assert ChatModel.objects.get().spent == 200
