"""Work is never lost or doubled, whatever the phone and the network do."""

import io
from collections import Counter
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from collection.joining import phones
from collection.joining.models import Key
from collection.sync import outboxes
from collection.tasks.campaigns import Ask
from collection.tasks.models import Assignment, Attachment, Contribution
from collection.tasks.steps import Options, Payload
from frontend.app import release
from lexicon.corpus import media
from tests.frontend.app.phones import APP, MICROPHONE, Phone, code, standing
from tests.sounds import sound
from workbench.projects.models import Consent, Person

WORDS = ("water", "fire", "stone")
FILL_THE_PHONE = """() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...given) {
        if (window.full && this.name === "outbox") throw new DOMException("", "QuotaExceededError");
        return put.apply(this, given);
    };
    window.full = true;
}"""
REST = """(minutes) => {
    const now = Date.now;
    for (const value of [true, false]) {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
        Date.now = () => now() + minutes * 60000;
    }
}"""


def test_two_people_share_a_phone_offline_and_each_answer_arrives_once(bench, start, network):
    prompts = [f"word {n}" for n in range(25)]
    bench.campaign("word", *prompts, options=Options(voice="must"), answers_wanted=2, batch=25)
    people = {"Asha": "1234", "Baraka": "987654"}
    phone = start()
    phone.page.goto(APP)
    phone.press("Next")
    for name, pin in people.items():
        phone.page.get_by_label("Code").fill(code(bench).lower())
        phone.press("Next")
        phone.introduce(name, pin)
        phone.press("I agree")
        expect(phone.button("Start 25")).to_be_visible()
        phone.press("Switch person", "Join with a code")
    phone.wait_until_installed()

    network.down()
    phone.page.context.set_offline(True)
    for name, pin in people.items():
        phone.page.reload()
        phone.unlock(name, pin)
        phone.open("Start")
        for prompt in prompts:
            phone.is_asked(prompt)
            phone.record()
            phone.answer(prompt, f"{name} {prompt}")
        phone.is_at("No more tasks for now")
    phone.has_unsent(50)
    phone.page.context.close()

    phone = start(offline=True)
    phone.page.goto(APP)
    phone.is_at("Who are you?")
    phone.has_unsent(50)
    assert not Contribution.objects.exists()
    network.up()
    phone.page.context.set_offline(False)
    expect(phone.page.locator(".unsent")).to_have_text("Unsent: 0", timeout=90_000)

    rows = Contribution.objects.values_list(
        "author__name", "assignment__prompt__payload__text", "answer__text"
    )
    assert Counter(rows) == {(name, prompt, f"{name} {prompt}"): 1 for name in people for prompt in prompts}
    heard = set(Attachment.objects.filter(seconds__gt=0).values_list("person", "media__hash"))
    assert set(Contribution.objects.values_list("author", "audio")) == heard


def test_a_draft_survives_a_closed_tab_and_the_last_answer_can_be_changed(bench, start, network):
    bench.campaign("word", *WORDS, options=Options(voice="may"))
    phone = start().join(bench)
    phone.open("Start")
    phone.box.fill("maj")
    phone.record()
    phone.wait_for(lambda: phone.stored("recordings"))
    closing, phone = phone.page, Phone(phone.page.context.new_page())
    closing.close()

    phone.page.goto(APP)
    phone.open("Start")
    expect(phone.box).to_have_value("maj")
    phone.press("Listen", "Send", "Change my last answer")
    phone.answer("water", "maji")
    phone.is_asked("fire")
    phone.button("Skip").dblclick(delay=100)
    phone.is_asked("stone")
    phone.send_now()
    phone.has_unsent(0)
    first, second = Contribution.objects.exclude(answer={}).order_by("attempt")
    assert (first.answer["text"], first.status, second.attempt) == ("maj", "replaced", 1)
    assert standing() == [{"text": "maji", "audio": first.audio}, {}]


def test_a_portal_and_lost_replies_cost_nothing_and_text_goes_first(bench, start, network):
    bench.campaign("word", *WORDS, options=Options(voice="may"))
    phone = start().join(bench)
    network.fault = lambda line: "portal"
    phone.open("Start")
    phone.record()
    phone.answer("water", "maji")
    phone.answer("fire", "moto")
    phone.is_asked("stone")
    phone.send_now()
    phone.sees("No connection")
    phone.has_unsent(2)

    network.fault = lambda line: "blocked" if "uploads" in line else "submit" in line and "lost"
    phone.press("Send now")
    phone.wait_for(standing)
    phone.has_unsent(2)
    network.fault = lambda line: "uploads" in line and "blocked"
    phone.press("Send now")
    phone.has_unsent(1)
    assert standing() == [{"text": "moto"}]
    phone.press("Home")
    expect(phone.button("Start 1")).to_be_visible()
    network.fault = lambda line: None
    phone.send_now()
    phone.has_unsent(0)
    assert Contribution.objects.count() == 2


def test_an_upload_carries_on_from_where_it_broke_off(bench, start, network, tmp_path):
    bench.campaign("record", "water")
    (loud := tmp_path / "loud.wav").write_bytes(sound(loudness=5, pitch=1234, container="wav"))
    phone = start(args=[*MICROPHONE, f"--use-file-for-fake-audio-capture={loud}"]).join(bench)
    network.fault = lambda line: "PUT" in line and "offset=0&" not in line and "blocked"
    phone.page.evaluate(
        """() => {
            const Recorder = MediaRecorder;
            window.MediaRecorder = class extends Recorder {
                constructor(stream, options) {
                    super(stream, {...options, audioBitsPerSecond: 500_000});
                }
            };
        }"""
    )
    phone.open("Start")
    phone.record(1500)
    phone.press("Send")
    phone.has_unsent(1)
    phone.send_now()
    phone.sees("No connection")
    network.fault = lambda line: None
    phone.send_now()
    phone.has_unsent(0)
    offsets = [line.split("?")[1].split("&")[0] for line in network.requests if "PUT" in line]
    assert offsets.count("offset=0") == 1 < offsets.count(offsets[1])
    assert Attachment.objects.get().seconds > 1


def test_two_tabs_send_one_answer_once_whatever_the_clock_says(bench, start):
    bench.campaign("word", *WORDS)
    phone = start()
    phone.page.clock.set_system_time("2090-01-01")
    phone.join(bench)
    other = Phone(phone.page.context.new_page())
    other.page.goto(APP)
    for tab in (phone, other):
        tab.open("Start")
        tab.is_asked("water")
    for tab in (phone, other):
        tab.answer("water", "maji")
    phone.answer("fire", "motto")
    phone.is_asked("stone")
    phone.page.clock.set_system_time("1999-01-01")
    phone.press("Change my last answer")
    phone.answer("fire", "moto")
    phone.is_asked("stone")
    for tab in (phone, other):
        tab.send_now()
        tab.has_unsent(0)
    assert (standing(), Contribution.objects.count()) == ([{"text": "maji"}, {"text": "moto"}], 3)
    assert all(0 <= seconds < 120 for seconds in Contribution.objects.values_list("seconds", flat=True))


def test_an_expired_key_and_a_forgotten_pin_keep_the_outbox(bench, start):
    bench.campaign("word", *WORDS)
    phone = start().join(bench)
    phone.open("Start")

    def answer_when_expired(prompt, text):
        Key.objects.update(seen_at=timezone.now() - timedelta(days=400))
        phone.answer(prompt, text)
        phone.has_unsent(1)
        phone.send_now()
        phone.sees("Sign in again to send your work")
        phone.press("Sign in")

    answer_when_expired("water", "maji")
    phone.page.get_by_label("PIN").fill("١٢٣٤")
    phone.press("Sign in")
    phone.has_unsent(0)

    phone.open("Start")
    answer_when_expired("fire", "moto")
    phone.page.get_by_text("I forgot my PIN").click()
    phone.press("Join with a code")
    personal = phones.restore(Person.objects.get(name="Asha"), lost=False, by=bench.owner)
    phone.page.get_by_label("Code").fill(personal.code)
    phone.press("Next")
    phone.choose_pin("5555")
    phone.press("Join")
    phone.has_unsent(0)
    assert standing() == [{"text": "maji"}, {"text": "moto"}]
    phone.press("Switch person")
    phone.unlock("Asha", "5555")
    expect(phone.button("Start 1")).to_be_visible()


def test_a_full_phone_keeps_the_answer_on_the_screen(bench, start):
    bench.campaign("word", *WORDS, spoken_instructions=media.store(sound()).hash)
    phone = start().join(bench)
    phone.wait_for(lambda: phone.stored("media"))
    phone.open("Start")
    phone.page.evaluate(FILL_THE_PHONE)
    phone.answer("water", "maji")
    phone.sees("This phone is full")
    expect(phone.box).to_have_value("maji")
    assert [phone.stored(store) for store in ("media", "tasks", "drafts", "outbox")] == [0, 3, 1, 0]
    phone.page.evaluate("window.full = false")
    phone.press("Send")
    phone.is_asked("fire")
    phone.has_unsent(0)
    phone.wait_for(lambda: standing() == [{"text": "maji"}])


def test_a_new_release_arrives_whole_and_disturbs_nothing(bench, start, network, monkeypatch):
    bench.campaign("word", *WORDS)
    phone = start().join(bench)
    phone.wait_until_installed()
    phone.open("Start")
    network.fault = lambda line: "submit" in line and "blocked"
    phone.answer("water", "maji")
    phone.is_asked("fire")
    phone.box.fill("mo")
    old = release.current()
    new = release.of(old.files | {"main.js": old.files["main.js"] + b"window.renewed = true;"})
    monkeypatch.setattr(release, "current", lambda: new)

    def update():
        return phone.page.evaluate(
            """async () => {
                const {installing} = await (await navigator.serviceWorker.ready).update();
                while (!["activated", "redundant"].includes(installing.state)) {
                    await new Promise((resolve) => installing.onstatechange = resolve);
                }
                return installing.state;
            }"""
        )

    network.fault = lambda line: ("submit" in line or "steps.js" in line) and "portal"
    assert update() == "redundant"
    network.fault = lambda line: "submit" in line and "blocked"
    assert update() == "activated"
    expect(phone.box).to_have_value("mo")

    network.down()
    phone.page.reload()
    phone.open("Start")
    expect(phone.box).to_have_value("mo")
    phone.has_unsent(1)
    assert phone.page.evaluate("window.renewed")


def test_a_refused_answer_is_kept_until_it_is_mended(bench, start, network):
    bench.campaign("word", *WORDS)
    phone = start().join(bench)
    turn = Assignment.objects.order_by("pk")[:1]
    phone.open("Start")
    phone.is_asked("water")
    Assignment.objects.filter(pk__in=turn).update(payee=bench.owner)
    phone.answer("water", "maji")
    phone.answer("fire", "moto")
    phone.is_asked("stone")
    phone.send_now()
    phone.sees("This task was not given to you")
    phone.has_unsent(1)
    phone.check()
    Assignment.objects.update(payee=Person.objects.get(name="Asha"))
    phone.press("Mend")
    expect(phone.box).to_have_value("maji")
    phone.press("Send")
    phone.has_unsent(0)
    assert standing() == [{"text": "maji"}, {"text": "moto"}]


def test_the_outbox_travels_as_a_file_and_its_reply_brings_tasks(bench, start, network):
    bench.campaign("word", "water", options=Options(voice="must"))
    phone = start().join(bench)
    phone.page.context.set_offline(True)
    network.down()
    phone.press("Settings", "Your consent")
    phone.page.get_by_label("Publish it").check()
    phone.press("I agree")
    phone.open("Start")
    phone.record()
    phone.answer("water", "ng’ombe 🐄")
    phone.has_unsent(1)
    phone.page.locator(".unsent").click()
    with phone.page.expect_download() as download:
        phone.press("Save the file")
    outbox = download.value.path().read_bytes()
    bench.campaign("transcribe", Ask(Payload(audio=media.store(sound()).hash)))
    delivery = outboxes.bring_in(io.BytesIO(outbox), by=bench.owner)
    outboxes.write_reply(delivery, reply := io.BytesIO(), by=bench.owner)
    assert standing() == [{"text": "ng’ombe 🐄", "audio": Attachment.objects.get().media.hash}]
    assert Consent.objects.get(withdrawn_at=None).purposes == ["publish"]

    def open_reply(content, outcome):
        with phone.page.expect_file_chooser() as chooser:
            phone.press("Open a reply file")
        chooser.value.set_files({"name": "reply.txt", "mimeType": "text/plain", "buffer": content})
        phone.sees(outcome)

    open_reply(reply.getvalue()[:-50], "This file is damaged")
    open_reply(outbox, "This is not a reply file")
    open_reply(reply.getvalue().replace(b"Asha", b"Isha"), "This file is damaged")
    phone.has_unsent(1)
    open_reply(reply.getvalue(), "The reply has been read")
    phone.has_unsent(0)
    with phone.page.expect_download() as download:
        phone.press("Save the file")
    assert b"publish" not in download.value.path().read_bytes()
    phone.press("Home", "Start 1", "Listen")
    expect(phone.page.locator(".icon-pause")).to_be_visible()


def test_more_tasks_can_be_taken_for_weeks_with_no_signal(bench, start, network):
    bench.campaign("word", *WORDS, batch=2)
    phone = start().join(bench)
    phone.press("Send and receive", "Take more tasks for offline")
    phone.sees("New tasks: 1")


def test_without_https_text_still_works_and_the_server_checks_the_pin(bench, start, network, settings):
    settings.ALLOWED_HOSTS = ["phone.test"]
    bench.campaign("word", *WORDS, options=Options(voice="may"))
    args = ["--host-resolver-rules=MAP phone.test 127.0.0.1", "--no-proxy-server"]
    phone = start(args=args, base_url=f"http://phone.test:{network.port}").join(bench)
    phone.press("Switch person")
    phone.unlock("Asha", "4321")
    phone.sees("The PIN is wrong")
    phone.page.get_by_label("PIN").fill("1234")
    phone.press("Sign in", "Start 3", "Record")
    phone.sees("Recording needs an address that starts with https")
    phone.answer("water", "maji")
    phone.wait_for(lambda: standing() == [{"text": "maji"}])


def test_skipping_in_a_stale_tab_leaves_the_answer(bench, start):
    bench.campaign("word", *WORDS)
    phone = start().join(bench)
    phone.open("Start")
    stale = Phone(phone.page.context.new_page())
    stale.page.goto(APP)
    stale.open("Start")
    stale.is_asked("water")
    phone.answer("water", "maji")
    phone.is_asked("fire")
    stale.press("Skip")
    stale.is_asked("fire")
    stale.send_now()
    stale.has_unsent(0)
    assert standing() == [{"text": "maji"}]


def test_a_shared_phone_asks_who_is_there_after_a_rest(bench, start):
    def rest(minutes):
        phone.page.evaluate(REST, minutes)

    bench.campaign("word", *WORDS, answers_wanted=2)
    phone = start().join(bench)
    rest(60)
    phone.press("Switch person", "Join with a code")
    phone.page.get_by_label("Code").fill(code(bench))
    phone.press("Next")
    phone.introduce("Baraka", "5678")
    phone.press("I agree")
    phone.open("Start")
    rest(9)
    phone.box.fill("maj")
    phone.wait_for(lambda: phone.stored("drafts"))
    rest(11)
    phone.is_at("Who are you?")
    phone.unlock("Baraka", "5678")
    phone.open("Start")
    expect(phone.box).to_have_value("maj")
