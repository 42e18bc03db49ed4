"""The inbox and the outbox, a step at a time, against the stand-in."""

import io
import json
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from collection.whatsapp import erasing, failures, inbox, lines, notices, outbox, receiving, sending, statuses
from collection.whatsapp.conversation import storing
from collection.whatsapp.graph import Client, check
from collection.whatsapp.models import Chat, Line, Message, Report, Update
from lexicon.corpus import media
from lexicon.formats.sound import listen
from tests.collection.whatsapp.graph_server import Graph
from workbench.errors import Refusal
from workbench.projects import sql
from workbench.projects.models import Identity
from workbench.projects.scoping import within


class Rig:
    def __init__(self, graph, owner, client):
        self.graph, self.owner, self.client = graph, owner, client
        self.url = reverse("whatsapp-webhook", args=[owner.project.slug])
        self.connect()

    def connect(self):
        graph = self.graph
        secrets = {"token": graph.token, "app_secret": graph.app_secret}
        self.line = lines.connect(number_id=graph.number_id, monthly_cap=1000, by=self.owner, **secrets)
        client = Client(graph.number_id, graph.token)
        self.receiver, self.sender = receiving.Receiver(self.line, client), sending.Sender(self.line, client)

    def post(self, updates, signature=None):
        body = updates if isinstance(updates, bytes) else self.graph.payload(updates)
        headers = {"X-Hub-Signature-256": self.graph.sign(body) if signature is None else signature}
        return self.client.post(self.url, body, "application/json", headers=headers).status_code

    def hear(self):
        """One round, as if every wait were over."""
        Update.objects.update(due_at=Now())
        while self.receiver.step():
            time.sleep(0.005)

    def send(self):
        """One round, as if every wait were over."""
        Message.objects.update(due_at=Now())
        self.sender.last.clear()
        self.sender.paused_until = 0
        while self.sender.step():
            time.sleep(0.005)

    def chat(self, hours=0):
        user = self.graph.person()
        user.wrote_at = time.time() - hours * 3600
        return user, Chat.objects.create(key=user.key, heard_at=timezone.now() - timedelta(hours=hours))

    def report(self, message, status, wamid=None, error=None):
        update = {"id": wamid or fresh(message).wamid, "status": status, "timestamp": "1700000000"}
        update |= {"recipient_user_id": message.chat.key, "biz_opaque_callback_data": str(message.token)}
        assert self.post([update | {"errors": [{"code": error}]}]) == 200
        statuses.apply()
        return fresh(message)


@pytest.fixture
def rig(committed, client, settings):
    with Graph() as graph:
        settings.WHATSAPP_API = graph.address
        graph.templates["kusanya_waiting", "en"] = "Something is waiting."
        yield Rig(graph, committed.owner, client)
        assert graph.broken == []


@pytest.fixture
def heard(monkeypatch):
    found = []

    def hear(chat, message):
        assert message.text != "poison"
        found.append(message)

    monkeypatch.setattr(inbox, "hear", hear)
    return found


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def ask(chat, text, **content):
    chat.question = Message.objects.create(chat=chat, content=content or {"text": text}, state={"step": text})
    chat.save(update_fields=["question"])
    return chat.question


def texts(user):
    return [message.text for message in user.received]


def test_the_challenge_needs_the_verify_token_and_a_line(rig):
    asked = {"hub.mode": "subscribe", "hub.challenge": "<b>7", "hub.verify_token": rig.line.verify_token}
    answer = rig.client.get(rig.url, asked)
    assert (answer.content, answer["Content-Type"]) == (b"<b>7", "text/plain; charset=utf-8")
    for wrong in ("", "é", "x"):
        assert rig.client.get(rig.url, asked | {"hub.verify_token": wrong}).status_code == 403
    Line.objects.update(app_secret="")
    assert rig.client.get(rig.url, asked).status_code == 403
    Line.objects.all().delete()
    assert rig.client.get(rig.url, asked).status_code == rig.post([]) == 403


def test_only_a_signed_body_within_the_limit_is_stored(rig):
    said = [rig.graph.person().text("a")]
    assert [rig.post(said, wrong) for wrong in ("", "sha256=" + "0" * 64, "sha256=é")] == [403] * 3
    assert rig.post(rig.graph.payload(said).ljust(4_000_001)) == 413
    assert [rig.post(body) for body in (b"{", b"[" * 100_000, b"[]")] == [400, 400, 200]
    assert not Update.objects.exists()
    assert rig.post(rig.graph.payload(said).ljust(3_000_000)) == 200
    assert Update.objects.count() == 1


def test_a_batch_is_heard_once_and_in_order_whatever_else_is_in_it(rig, heard, django_assert_num_queries):
    user = rig.graph.person()
    late, first, second = user.text("c\0\ud800"), user.text("a"), user.text("b")
    late["timestamp"] = str(int(second["timestamp"]) + 5)
    batch = json.loads(rig.graph.payload([late, first, second, first]))
    batch["entry"][0]["changes"][0]["value"]["messages"] += [None, {}, {"id": [], "from": {}}]
    elsewhere = rig.graph.payload([user.text("other")]).replace(rig.graph.number_id.encode(), b"1")
    batch["entry"] += [7, *json.loads(elsewhere)["entry"]]
    for _ in range(2):
        with django_assert_num_queries(2):
            assert rig.post(json.dumps(batch).encode()) == 200
        rig.hear()
    assert [each.text for each in heard] == ["a", "b", "c?"]
    assert set(Update.objects.values_list("key", "payload")) == {("", None)}


def test_an_update_that_two_workers_hold_is_heard_once(rig, heard):
    rig.post([rig.graph.person().text("a")])
    [update] = inbox.claim(5)
    assert inbox.claim(5) == []
    rig.hear()
    inbox.handle(update)
    assert len(heard) == 1


def test_a_poison_update_is_set_aside_and_its_chat_goes_on(rig, heard):
    user = rig.graph.person()
    rig.post([user.text("poison"), user.text("after"), rig.graph.person().text("beside")])
    rig.hear()
    assert [each.text for each in heard] == ["beside"]
    for _ in range(receiving.MOST_TRIES + 1):
        rig.hear()
    assert [each.text for each in heard] == ["beside", "after"]
    assert Update.objects.exclude(payload=None).get().payload["text"] == "poison"


@pytest.mark.parametrize("stopped", [False, True])
def test_what_is_set_aside_is_asked_for_again_and_counted(rig, committed, heard, stopped):
    user, _ = rig.chat(hours=30)
    Chat.objects.update(stopped=stopped, language="fr", shut=True)
    rig.post([user.text("poison")])
    for _ in range(receiving.MOST_TRIES + 2):
        rig.hear()
    rig.send()
    assert texts(user) == (
        [] if stopped else ["Un de vos messages n’a pas pu être lu. Merci de le renvoyer."]
    )
    assert '<dd id="unread">1</dd>' in committed.client().get(committed.url("whatsapp/")).text


def test_a_chat_known_by_its_number_stays_the_same_once_it_has_an_id(rig, monkeypatch):
    chats = []
    monkeypatch.setattr(inbox, "hear", lambda chat, message: chats.append(chat))
    user, chat = rig.graph.person(), Chat.objects.create(key="254700", person=rig.owner)
    Identity.objects.create(person=rig.owner, kind="whatsapp", key=chat.key)
    Update.objects.create(digest=uuid4(), key=chat.key, payload={}, at=Now(), handled_at=Now())
    rig.post([user.text("a") | {"from": chat.key, "from_user_id": "", "recipient_user_id": "KE.9"}])
    [by_number] = inbox.claim(5)
    rig.post([user.text("b") | {"from": chat.key}])
    inbox.handle(*inbox.claim(5))
    inbox.handle(by_number)
    rig.post([user.text("c")])
    rig.hear()
    assert chats == [chat.pk] * 3
    assert Chat.objects.get().key == Identity.objects.get().key == user.key
    assert Update.objects.exclude(payload=None).get().key == user.key


def test_erasing_waits_for_a_message_that_is_being_heard(rig, monkeypatch):
    def erase():
        try:
            with within(rig.line.project_id), transaction.atomic():
                erasing.erase(rig.owner, [])
        finally:
            connection.close()

    def hear(chat, message):
        begun.append(pool.submit(erase))
        waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        while not (begun[0].done() or sql.rows(waiting)):
            time.sleep(0.01)
        storing.lock(chat)

    user, _ = rig.chat()
    Chat.objects.update(person=rig.owner)
    monkeypatch.setattr(inbox, "hear", hear)
    rig.post([user.text("a")])
    begun = []
    with ThreadPoolExecutor(1) as pool:
        inbox.handle(*inbox.claim(1))
        begun[0].result()
    assert not Chat.objects.exists()


def test_a_quote_waits_for_the_id_that_it_names(rig, heard):
    user, chat = rig.chat()
    rig.post([user.text("a") | {"context": {"id": "soon"}}, user.text("b") | {"context": {"id": "never"}}])
    rig.hear()
    assert heard == []
    Message.objects.create(chat=chat, content={}, wamid="soon")
    rig.hear()
    assert [each.quoted for each in heard] == ["soon"]
    Update.objects.update(received_at=F("received_at") - timedelta(seconds=inbox.QUOTE_SECONDS))
    rig.hear()
    assert [each.quoted for each in heard] == ["soon", "never"]


def test_a_voice_note_outlasts_an_outage_and_an_expired_token(rig, heard, caplog):
    user, old = rig.graph.person(), rig.graph.token
    rig.post([user.voice(b"sound"), user.text("after")])
    rig.graph.down = True
    for _ in range(receiving.MOST_TRIES + 1):
        rig.hear()
    rig.graph.down, rig.graph.token = False, "new"
    rig.hear()
    assert (heard, fresh(rig.line).trouble) == ([], failures.TOKEN)
    rig.connect()
    rig.hear()
    assert [(each.kind, each.audio) for each in heard] == [("audio", b"sound"), ("text", b"")]
    assert old not in caplog.text


@pytest.mark.parametrize("fault", [{"sha256": "0"}, {"url": "file:///x"}, None])
def test_a_voice_note_that_cannot_be_had_is_lost(rig, heard, fault):
    rig.post([rig.graph.person().voice(b"sound")])
    describe = rig.graph.describe
    if fault:
        rig.graph.describe = lambda key: describe(key) | fault
    else:
        rig.graph.media.clear()
    for _ in range(receiving.MOST_DOWNLOADS):
        rig.hear()
    assert [each.kind for each in heard] == ["lost audio"]


def test_a_chat_s_messages_go_in_order_through_passing_errors(rig):
    user, chat = rig.chat()
    for text in "abc":
        outbox.notify(chat, text, "kusanya_waiting", [])
    rig.graph.faults += [130429, 131056, 131000]
    for _ in range(3):
        rig.send()
        assert (texts(user), outbox.sent_this_month()) == ([], 0)
    rig.send()
    assert (texts(user), outbox.sent_this_month()) == (["a", "b", "c"], 3)


def test_one_person_gets_no_more_than_their_burst(rig):
    user, chat = rig.chat()
    for number in range(50):
        outbox.notify(chat, str(number), "kusanya_waiting", [])
    rig.send()
    assert sending.PAIR_BURST <= len(user.received) < 45


def test_a_lost_reply_is_recovered_from_a_status_and_otherwise_sent_once_more(rig):
    user, chat = rig.chat()
    first = ask(chat, "a")
    rig.graph.faults += ["hang up"] * 3
    rig.send()
    assert fresh(first).sent_at
    assert rig.report(first, "sent", user.last.id).wamid == user.last.id
    second = ask(chat, "b")
    for _ in range(4):
        rig.send()
    assert (texts(user), fresh(second).status) == (["a", "b", "b"], "failed")
    assert rig.report(second, "delivered", user.last.id).status == "delivered"


def test_statuses_only_move_forward(rig):
    message = ask(rig.chat()[1], "a")
    rig.send()
    for status in ("read", "failed", "sent", "delivered"):
        after = rig.report(message, status)
        assert (after.status, after.content) == ("read", {})
    assert after.stamped_at.timestamp() == 1700000000
    assert not Report.objects.exists()


def test_a_failure_that_comes_as_a_status_is_resent_once_however_often_it_comes(rig):
    user, chat = rig.chat()
    message = ask(chat, "a")
    rig.send()
    failed = user.last.id
    for _ in range(2):
        rig.report(message, "failed", failed, 131000)
        rig.report(message, "sent", failed)
        rig.send()
    assert (texts(user), fresh(message).wamid) == (["a", "a"], user.last.id)
    assert rig.report(message, "failed", error=131026).status == "failed"


def test_outside_the_window_only_templates_go(rig):
    user, chat = rig.chat(hours=24)
    chat.language = "fr"
    question = ask(chat, "a")
    outbox.notify(chat, "b", "kusanya_waiting", [])
    rig.send()
    rig.send()
    assert ([each.kind for each in user.received], fresh(question).status) == (["template"], "dropped")
    assert [code for code, _ in rig.graph.broken] == [132001]
    rig.graph.broken.clear()


def test_the_platform_can_shut_the_window_until_the_person_writes(rig, heard):
    user, chat = rig.chat()
    notice = outbox.notify(chat, "a", "kusanya_waiting", [])
    rig.send()
    rig.report(notice, "failed", error=131047)
    rig.send()
    rig.post([user.text("hello")])
    rig.hear()
    ask(chat, "b")
    rig.send()
    assert [each.kind for each in user.received] == ["text", "template", "text"]


def test_the_cap_holds_messages_back_and_only_the_latest_question_waits(rig):
    user, chat = rig.chat()
    lines.set_cap(rig.line, 1, by=rig.owner)
    for text in "abc":
        ask(chat, text)
        rig.send()
    assert (texts(user), fresh(rig.line).trouble) == (["a"], failures.CAP)
    lines.set_cap(rig.line, 9, by=rig.owner)
    rig.send()
    assert (texts(user), fresh(rig.line).trouble) == (["a", "c"], "")


def test_a_payment_notice_outlasts_a_month_at_the_cap(rig):
    user, chat = rig.chat()
    lines.set_cap(rig.line, 0, by=rig.owner)
    for text, template in (("paid", notices.PAYMENT), ("work", notices.WAITING)):
        outbox.notify(chat, text, template, [])
    ask(chat, "old")
    Message.objects.update(state={"scene": "idle"}, created_at=Now() - timedelta(days=30))
    ask(chat, "new")
    rig.send()
    erasing.prune()
    lines.set_cap(rig.line, 9, by=rig.owner)
    rig.send()
    assert texts(user) == ["paid", "new"]


def test_an_outage_is_told_and_loses_nothing(rig):
    user, chat = rig.chat()
    ask(chat, "a")
    rig.graph.down = True
    for _ in range(5):
        rig.send()
    assert fresh(rig.line).trouble == failures.OUTAGE
    rig.graph.down, token, rig.graph.token = False, rig.graph.token, "new"
    rig.send()
    assert fresh(rig.line).trouble == failures.TOKEN
    rig.graph.token = token
    rig.send()
    assert (texts(user), fresh(rig.line).trouble) == (["a"], "")


def test_a_stopped_chat_gets_only_its_goodbye_and_a_simulator_nothing(rig):
    user, chat = rig.chat()
    ask(chat, "goodbye")
    outbox.notify(chat, "a", "kusanya_waiting", [])
    Chat.objects.update(stopped=True)
    shown = ask(Chat.objects.create(key=uuid4().hex, simulator=rig.owner, heard_at=timezone.now()), "b")
    rig.send()
    assert (texts(user), fresh(shown).tries) == (["goodbye"], 0)


def test_trouble_ends_though_nothing_waits(rig):
    failures.tell(rig.line, failures.OUTAGE)
    rig.send()
    assert fresh(rig.line).trouble == ""


def test_a_file_is_converted_and_goes_up_once_until_its_id_is_refused(rig):
    sound, drawing = io.BytesIO(), io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes(bytes(range(252)) * 700)
    Image.new("LA", (4000, 2000)).save(drawing, "PNG")
    audio, picture = (media.store(each.getvalue()).hash for each in (sound, drawing))
    people = [rig.chat() for _ in range(3)]
    for _, chat in people:
        for content in ({"audio": audio}, {"picture": picture}, {"audio": "erased"}, {"text": "a"}):
            Message.objects.create(chat=chat, content=content)
    rig.send()
    user, chat = people[0]
    voice, image, text = user.received
    assert (voice.file[0], round(listen(voice.file[1], most_seconds=9).seconds, 1)) == ("audio/ogg", 1)
    assert Image.open(io.BytesIO(image.file[1])).size == (1600, 800)
    assert (text.text, len(rig.graph.media)) == ("a", 2)

    rig.graph.media.clear()
    ask(chat, "", audio=audio)
    rig.send()
    rig.send()
    assert (len(user.received), len(rig.graph.broken)) == (4, 1)
    rig.graph.broken.clear()


def test_checking_credentials_names_what_is_wrong(rig):
    number_id, token = rig.graph.number_id, rig.graph.token
    assert check(number_id, token) == "+1 555-078-3881"
    for given, said in [((number_id, "é\n"), "access token"), (("1", token), "no such phone number")]:
        with pytest.raises(Refusal, match=said):
            check(*given)
    rig.graph.down = True
    with pytest.raises(Refusal, match="cannot be reached"):
        check(number_id, token)
