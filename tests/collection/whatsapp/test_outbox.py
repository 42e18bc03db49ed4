"""The outbox and its statuses."""

import io
import wave
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db.models.functions import Now
from django.utils import timezone
from PIL import Image

from collection.whatsapp import erasing, failures, lines, notices, outbox, sending
from collection.whatsapp.graph import check
from collection.whatsapp.models import Chat, Message, Report
from lexicon.corpus import media
from lexicon.formats.sound import listen
from tests.collection.whatsapp.rig import ask, fresh, texts
from workbench.errors import Refusal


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
