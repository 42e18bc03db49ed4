from datetime import timedelta
from uuid import uuid4

from django.db.models import F
from django.utils import timezone

from collection.whatsapp import erasing, outbox
from collection.whatsapp.models import Chat, Message, Update
from tests.collection.whatsapp.chats import Speaker
from workbench.projects import erasure, people
from workbench.projects.models import Identity


def everything():
    return str([list(model.objects.values()) for model in (Chat, Message, Update)])


def test_erasing_deletes_a_chat_of_one_and_keeps_its_count(bench):
    speaker = Speaker(bench)
    speaker.join("Zuwena")
    Update.objects.create(digest=uuid4(), key=speaker.chat.key, payload={"text": "Zuwena"}, at=timezone.now())
    shown = Chat.objects.create(key="shown", simulator=bench.owner)
    Message.objects.create(chat=shown, content={"text": "Zuwena"}, status="read")
    sent = outbox.sent_this_month()
    erasure.apply(speaker.person)
    assert "Zuwena" not in everything()
    assert speaker.chat.key not in everything()
    assert outbox.sent_this_month() == sent > 0
    assert Update.objects.get().handled_at


def test_a_shared_chat_goes_on_without_the_erased_person(bench):
    speaker = Speaker(bench)
    speaker.join("Baraka")
    speaker.join("Zuwena")
    speaker.send("/who")
    erasure.apply(speaker.person)
    assert "Zuwena" not in everything()
    assert "Who are you?" in speaker.send("hello")
    assert "Welcome, Baraka" in speaker.tap("Baraka")


def test_a_person_who_is_shut_out_leaves_their_chat(bench):
    speaker = Speaker(bench)
    speaker.join("Zuwena")
    speaker.send("/notices", deliver=False)
    people.save(speaker.person, name="Zuwena", roles=[], by=bench.owner)
    assert not Identity.objects.exists()
    assert not speaker.chat.notified.exists()
    assert outbox.is_empty()
    assert "send the code" in speaker.send("hello")


def test_pruning_keeps_the_present_question_the_counts_and_a_week_of_ids(bench):
    speaker, stranger = Speaker(bench), Speaker(bench)
    speaker.join("Zuwena")
    stranger.send("hello")
    now, sent = timezone.now(), outbox.sent_this_month()
    for days in (7, 9):
        Update.objects.create(digest=uuid4(), at=now, received_at=now - timedelta(days=days), tries=days)
    Message.objects.update(created_at=F("created_at") - timedelta(days=61))
    Chat.objects.update(heard_at=now - timedelta(days=61))
    erasing.keep_up()
    assert list(Message.objects.all()) == [Chat.objects.get().question]
    assert (outbox.sent_this_month(), Update.objects.get().tries) == (sent, 7)
