import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from collection.tasks.campaigns import Ask
from collection.tasks.models import Contribution
from collection.tasks.steps import Payload
from collection.whatsapp.models import Chat, Message
from tests.collection.whatsapp.chats import Speaker
from tests.phones import sound
from workbench.projects import consents, sources
from workbench.projects.models import Channel


class Browser:
    def __init__(self, bench, person=None):
        self.client = bench.client(person)
        self.address = self.client.post(bench.url("whatsapp/simulator/")).url
        self.chat = Chat.objects.get(pk=self.address.split("/")[-2])

    @property
    def last(self):
        return self.chat.messages.order_by("pk").last()

    def send(self, **fields):
        after = self.last.pk if self.last else ""
        return self.client.post(f"{self.address}send/", {"after": after, **fields})

    def tap(self, title):
        [row] = [row["id"] for row in self.last.content["rows"] if row["title"] == title]
        return self.send(about=self.last.pk, row=row)

    def join(self, name):
        self.send(join="")
        self.tap("English")
        self.send(text=name)
        return [self.tap(title) for title in ("I agree", "Yes", "No", "No")][-1]


def test_answers_are_real_and_never_count_as_whatsapp(bench):
    bench.campaign("word", "water", "fire", "stone", in_chat=True, restricted=True, people=[bench.owner])
    browser = Browser(bench, bench.person("coordinator"))
    assert "water" in browser.join("Asha").text
    water = browser.last
    reply = browser.send(text="<b>mai</b>").text
    assert "&lt;b&gt;mai" in reply and "fire" in reply and "Asha" not in reply
    assert "is changed" in browser.send(text="maji", about=water.pk).text
    latest = Contribution.objects.latest("pk")
    assert (latest.answer, latest.author.name, latest.source.channel) == ({"text": "maji"}, "Asha", "web")
    assert not Message.objects.filter(status="queued").exists()
    assert "maji" in browser.client.get(browser.address).text


def test_a_voice_note_plays_back_only_for_its_own_browser(bench):
    bench.campaign("record", "Habari za asubuhi.", in_chat=True)
    browser = Browser(bench)
    browser.join("Asha")
    refused = browser.send(voice=SimpleUploadedFile("a.ogg", b"not sound")).text
    assert "<audio" not in refused and not Contribution.objects.exists()
    address = re.search('<audio.*? src="(.*?)"', browser.send(voice=SimpleUploadedFile("a", sound())).text)[1]
    assert browser.client.get(address).getvalue() == sound()
    other = bench.client(bench.person("coordinator"))
    assert [other.get(address).status_code, other.get(browser.address).status_code] == [404, 404]
    assert other.post(f"{browser.address}send/", {"text": "/withdraw"}).status_code == 404


def test_a_real_chat_cannot_be_opened(bench):
    (speaker := Speaker(bench)).join("Asha")
    assert bench.client().get(bench.url(f"whatsapp/simulator/{speaker.chat.pk}/")).status_code == 404


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"text": " \0 "}, "Write a message"),
        ({"text": "a" * 4097}, "4,096"),
        ({"row": "x"}, "no such button"),
    ],
)
def test_bad_input_is_refused_and_stores_nothing(bench, fields, said):
    browser = Browser(bench)
    browser.send(join="")
    last = browser.last
    response = browser.send(about=last.pk, **fields)
    assert (response.status_code, browser.last) == (400, last)
    assert said in response.text


def test_withdrawn_words_leave_the_page(bench):
    source = sources.of(giver := bench.person(), Channel.WEB)
    bench.campaign("record", Ask(Payload("Siri yangu."), sources=[source.pk]), in_chat=True)
    browser = Browser(bench)
    assert "Siri" in browser.join("Asha").text
    consents.withdraw(giver, by=giver)
    assert "Siri" not in browser.client.get(browser.address).text


def test_another_phone_starts_afresh_and_the_first_is_kept(bench):
    first = Browser(bench)
    assert Browser(bench).chat == first.chat
    first.join("Asha")
    second = Browser(bench)
    assert second.last is None
    assert second.client.get(bench.url("whatsapp/simulator/")).url == second.address
    assert first.address in second.client.get(second.address).text
