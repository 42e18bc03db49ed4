import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collection.joining import invitations
from collection.tasks.campaigns import Ask
from collection.tasks.models import Contribution
from collection.tasks.steps import Options, Payload
from collection.whatsapp import shapes
from lexicon.corpus import media
from lexicon.dictionary.models import Entry
from tests.collection.whatsapp.chats import Speaker
from tests.sounds import sound
from workbench.projects import consents, languages
from workbench.projects.models import Dialect, Person, WritingSystem

WORDS = ("water", "fire", "stone", "sun", "moon")


@pytest.fixture
def speaker(bench):
    return Speaker(bench)


def words(bench, **options):
    return bench.campaign("word", *WORDS, in_chat=True, **options)


def standing():
    rows = Contribution.objects.exclude(status="replaced").order_by("assignment")
    return [(row.assignment.prompt.shown.text, row.answer.get("text")) for row in rows]


def test_joining_consenting_answering_and_the_balance(bench, speaker):
    bench.campaign("word", "only in the app")
    bench.pay(words(bench, instructions="Use everyday words."), "5")
    assert "send the code" in speaker.send("Hello")
    first = speaker.join("Mshiriki", ("Yes", "No", "Yes"))
    assert all(part in first for part in ("Use everyday words.", "water", "KES\u00a05.00"))
    assert consents.current(speaker.person).purposes == ["publish", "train"]
    reply = speaker.send("maji")
    assert (len(speaker.replies), "Thank you" in reply, "fire" in reply, "everyday" in reply) == (
        1,
        True,
        True,
        False,
    )
    assert "stone" in speaker.tap("Skip")
    answer = bench.accept(Contribution.objects.get(status="pending"))
    assert (answer.source.channel, Entry.objects.get().headword) == ("whatsapp", "maji")
    assert "Owed to you: KES\u00a05.00" in speaker.send("/balance")
    assert "stone" in speaker.tap("Next task")


def test_by_default_a_campaign_is_only_pointed_to(bench, speaker):
    bench.campaign("word", "water")
    reply = speaker.join("Mshiriki")
    assert ("given in the app" in reply, "water" in reply) == (True, False)


def test_a_dialect_is_asked_and_a_taken_name_is_refused(bench, speaker):
    languages.save_dialect(Dialect(), name="Kiamu", by=bench.owner)
    speaker.send(str(invitations.make(role="contributor", days=1, by=bench.owner)).lower())
    speaker.tap("English")
    assert "has that name already" in speaker.send("owner")
    speaker.send("Mgeni")
    speaker.tap("Kiamu")
    assert "Nothing has changed" in speaker.tap("Not now")
    assert (speaker.person.dialect.name, consents.current(speaker.person)) == ("Kiamu", None)


def test_guessing_codes_is_slowed(speaker):
    replies = [speaker.send("ACD-EFH-JKM") for _ in range(11)]
    assert ("wrong or too old" in replies[9], "Too many" in replies[10]) == (True, True)


def test_a_word_of_the_language_is_never_a_command(bench, speaker):
    words(bench)
    speaker.join("Mshiriki")
    for word in ("stop", "Skip", "/gam"):
        speaker.send(word)
    WritingSystem.objects.filter(own=True).update(alphabet=["a", "/"])
    speaker.send("/help")
    assert "#balance" in speaker.send("#help")
    assert [text for _, text in standing()] == ["stop", "Skip", "/gam", "/help"]


def test_a_quote_answers_its_own_prompt_and_the_latest_stands(bench, speaker):
    words(bench)
    speaker.join("Mshiriki")
    water = speaker.last
    speaker.send("mji")
    reply = speaker.send("maji", quoting=water, seconds=20)
    assert ("changed" in reply, "fire" in reply) == (True, True)
    speaker.send("overtaken", quoting=water, seconds=-10)
    speaker.send("mto")
    assert "fire" in speaker.send("/fix")
    assert "stone" in speaker.send("moto")
    assert standing() == [("water", "maji"), ("fire", "moto")]


def test_a_message_written_before_a_question_does_not_answer_it(bench, speaker):
    words(bench)
    speaker.join("Mshiriki")
    speaker.send("maji", deliver=False)
    assert "came before" in speaker.send("thanks")
    assert "came before" in speaker.send("held up on the way", seconds=-60)
    assert standing() == [("water", "maji")]


@pytest.mark.parametrize(
    ("voice", "sent", "kept"),
    [
        ("either", ["audio"], {"audio"}),
        ("either", ["text"], {"text"}),
        ("must", ["audio", "text"], {"text", "audio"}),
        ("must", ["text", "text", "audio"], {"text", "audio"}),
        ("may", ["text", "Leave it out"], {"text"}),
        ("none", ["audio", "lost audio", "other", "text"], {"text"}),
    ],
)
def test_writing_and_voice_notes(bench, speaker, voice, sent, kept):
    words(bench, options=Options(voice=voice))
    speaker.join("Mshiriki")
    for kind in sent:
        assert not Contribution.objects.exists()
        if kind == "Leave it out":
            speaker.tap(kind)
        else:
            speaker.send("maji", kind=kind, audio=sound(container="ogg") * (kind == "audio"))
    assert set(Contribution.objects.get().answer) == kept


def test_choices_by_button_list_and_number_and_tasks_of_several_steps(bench, speaker):
    bench.campaign("judge", "Mimi ni kula.", in_chat=True)
    bench.campaign("tag", "paka analala", in_chat=True, options=Options(labels=tuple("ABCDEFGHIJKL")))
    bench.campaign("paradigm", Ask(Payload("eat", parts=("I", "you"))), in_chat=True)
    speaker.join("Mshiriki")
    speaker.tap("It needs correcting")
    assert "12. L" in speaker.send("Ninakula.")
    assert "not one of the choices" in speaker.send("13")
    speaker.send("٢")
    speaker.send("l")
    speaker.tap("Leave it out")
    assert "No more tasks" in speaker.send("wala")
    assert [row.answer for row in Contribution.objects.order_by("pk")] == [
        {"judgement": "fix", "text": "Ninakula."},
        {"0": "B", "1": "L"},
        {"1": "wala"},
    ]


def test_people_who_share_a_chat_keep_their_own_work_and_vote_on_each_others(bench, speaker):
    bench.campaign("word", "water", "fire", in_chat=True, votes_wanted=2, batch=1)
    speaker.join("Wa kwanza")
    first, asked = speaker.person, speaker.last
    speaker.join("Wa pili", ("No", "No", "No"))
    speaker.send("maji", quoting=asked)
    speaker.send("moto")
    assert dict(Contribution.objects.values_list("answer__text", "author")) == {
        "maji": first.pk,
        "moto": speaker.person.pk,
    }
    assert "→ maji" in speaker.send("/review")
    speaker.tap("Reject")
    assert "nothing to review" in speaker.tap("It is copied")
    assert Contribution.objects.get(status="voted").answer == {"verdict": "reject", "reason": "copied"}
    speaker.send("/who")
    speaker.tap("Wa kwanza")
    assert speaker.person == first


def test_one_person_has_one_account_across_the_app_and_chats(bench, speaker):
    person, lost = bench.person(), Speaker(bench)
    for phone in (lost, speaker):
        phone.send(f"/join {invitations.make_personal(person, by=bench.owner)}")
        if phone is lost:
            phone.tap("English")
    assert (speaker.person, "send the code" in lost.send("/balance")) == (person, True)
    code = speaker.send("/link").partition("#code=")[2]
    assert invitations.find(code).person == person
    assert Person.objects.count() == 2


def test_stopping_and_withdrawing(bench, speaker):
    words(bench)
    speaker.join("Mshiriki")
    speaker.send("/notices")
    assert "No more messages" in speaker.send("STOP")
    assert (speaker.send("hello"), speaker.send("/stop"), speaker.chat.notified.count()) == ("", "", 0)
    assert "water" in speaker.send("/start")
    asked = speaker.last
    speaker.send("/withdraw")
    assert "withdrawn" in speaker.tap("Withdraw")
    assert "only with your consent" in speaker.send("maji", quoting=asked)
    assert (consents.current(speaker.person), standing()) == (None, [])


@given(
    st.text("a e\u0301\n😀", max_size=20),
    st.integers(1, 900),
    st.lists(st.text("ab😀", min_size=1, max_size=90), max_size=10),
)
def test_whatever_is_said_fits_the_platforms_lengths(text, times, labels):
    text = f"x{text * times}x"
    parts = shapes.fit(text, [(str(n), label) for n, label in enumerate(labels)], "Choose")
    said = "".join(part.text for part in parts).removesuffix("Choose")
    assert "".join(said.split()) == "".join(text.split())
    for part in msgspec.convert(msgspec.to_builtins(parts), list[shapes.Content]):
        assert shapes.length(part.text) <= (1024 if part.rows else 4096)
        assert len(part.rows) <= (10 if part.menu else 3)
        assert all(shapes.length(row.title) <= (24 if part.menu else 20) for row in part.rows)


def test_a_picture_and_a_spoken_prompt_come_before_their_question_and_can_be_quoted(bench, speaker):
    picture, audio = media.store(b"picture").hash, media.store(sound()).hash
    bench.campaign("write", Ask(Payload(picture=picture, audio=audio)), "rain", in_chat=True)
    speaker.join("Mshiriki")
    shown, heard, asked = speaker.replies
    assert (shown.content, heard.content) == ({"picture": picture}, {"audio": audio})
    assert "Make a sentence" in asked.content["text"]
    assert "rain" in speaker.send("Ni mti.", quoting=shown)
    assert Contribution.objects.get().assignment.prompt.shown.picture == picture
