import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from collection.payouts import details
from collection.tasks.models import Campaign, Contribution
from collection.whatsapp import notices
from collection.whatsapp.models import Chat, Line, Message, Notice
from tests.collection.payouts import paying
from tests.collection.payouts.paying import settle
from tests.collection.whatsapp.chats import Speaker
from workbench.projects import consents
from workbench.projects.models import Person, Source


@pytest.fixture
def speaker(bench):
    Line.objects.create(number_id="1", number="1", monthly_cap=1000)
    (speaker := Speaker(bench)).join("Asha")
    speaker.send("/notices")
    return speaker


def after(days):
    """What is sent once everything is that much older, at the hour when the chat last wrote."""
    gone, now = timedelta(days=days), timezone.now()
    for chat in Chat.objects.all():
        chat.heard_at = now - timedelta(days=round((now - chat.heard_at) / notices.DAY) + days)
        chat.save(update_fields=["heard_at"])
    for table, column in ((Notice, "at"), (Source, "created_at"), (Contribution, "received_at")):
        table.objects.update(**{column: F(column) - gone})
    last = Message.objects.latest("pk").pk
    notices.keep_up()
    notices.keep_up()
    return " ".join(message.content["text"] for message in Message.objects.filter(pk__gt=last))


def pay(bench, person):
    way = paying.method(bench)
    paying.owe([person], "250")
    details.save(person, way, {"account": "+254712345678"}, by=person)
    return paying.send(bench, way)[0].payouts.get()


def test_work_is_told_weekly_and_three_times_at_most(bench, speaker):
    assert after(30) == ""
    bench.campaign("word", "water", "fire")
    assert after(0).count("new work") == 1
    assert after(6) == ""
    assert [after(8).count("is waiting") for _ in range(3)] == [1, 1, 0]
    speaker.send("Hello")
    assert after(2) == ""
    assert "is waiting" in after(6)


@pytest.mark.parametrize(
    "reason",
    ["unasked", "stopped", "withdrawn", "restricted", "taken", "spent", "active", "capped", "no line"],
)
def test_no_notice_of_work(bench, speaker, reason):
    after(10)
    campaign = bench.campaign("word", "water", restricted=reason == "restricted", people=[bench.owner])
    {
        "unasked": lambda: speaker.send("/notices") and after(10),
        "stopped": lambda: Chat.objects.update(stopped=True),
        "withdrawn": lambda: consents.withdraw(speaker.person, by=speaker.person),
        "restricted": lambda: None,
        "taken": lambda: bench.answer(bench.person(), "maji"),
        "spent": lambda: Campaign.objects.filter(pk=bench.pay(campaign, "5").pk).update(budget=1, cap=1),
        "active": lambda: (bench.campaign("word", "fire"), bench.answer(speaker.person, "maji")),
        "capped": lambda: Line.objects.update(monthly_cap=0),
        "no line": lambda: Line.objects.all().delete(),
    }[reason]()
    assert after(0) == "" and not Notice.objects.exists()


def test_a_payment_is_told_once_and_thanks_are_no_answer(bench, speaker):
    bench.campaign("word", "water", in_chat=True)
    assert "water" in speaker.send("/next")
    payout = pay(bench, speaker.person)
    settle(payout, "paid", by=bench.owner)
    assert after(0) == ""
    told = after(1)
    assert told.count("Hello Asha") == 1 and "250" in told and payout.reference in told
    assert after(1) == ""
    Message.objects.filter(status="queued").update(status="sent", sent_at=timezone.now())
    assert "water" in speaker.send("Asante")
    assert not Contribution.objects.exists()


def test_a_shared_chat_hears_no_amount_and_nothing_of_what_is_unpaid(bench, speaker):
    payout = pay(bench, speaker.person)
    speaker.join("Juma")
    assert after(1) == ""
    settle(payout, "paid", by=bench.owner)
    assert f"Hello Asha. A payment was sent to you ({payout.reference})." in after(0)


def test_a_notice_is_in_its_persons_language_whoever_has_the_phone(bench, speaker):
    Person.objects.filter(pk=(asha := speaker.person).pk).update(language="fr")
    speaker.join("Juma")
    settle(payout := pay(bench, asha), "paid", by=bench.owner)
    after(1)
    sent = {"name": "kusanya_payment", "params": ["Asha", payout.reference], "language": "fr"}
    assert (Message.objects.latest("pk").template, Chat.objects.get().language) == (sent, "en")


def test_templates_keep_to_metas_rules(bench):
    for template in notices.to_register():
        assert [tag for tag, _, _ in template.texts] == ["en", "fr", "sw", "ar"]
        for _, _, text in template.texts:
            assert re.findall(r"{{(\d)}}", text) == [str(n + 1) for n in range(len(template.samples))]
            assert not re.search(r"^{{|}}\W*$|\n", text)
