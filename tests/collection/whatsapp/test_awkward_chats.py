"""People who wander off, tap twice and share phones, while the project changes under them."""

import pytest
from django.utils import timezone

from collection.joining import invitations
from collection.joining.models import Invitation
from collection.tasks import attachments
from collection.tasks.campaigns import Ask
from collection.tasks.models import Assignment, Campaign, Contribution, Prompt
from collection.tasks.steps import Options, Payload
from lexicon.corpus.models import Sentence
from tests.collection.whatsapp.chats import Speaker
from tests.sounds import sound
from workbench.projects import consents, languages, people, terms
from workbench.projects.models import Dialect, Person


@pytest.fixture
def speaker(bench):
    return Speaker(bench)


def forms(bench, *verbs, **options):
    asks = (Ask(Payload(verb, parts=("I", "you", "they"))) for verb in verbs)
    return bench.campaign("paradigm", *asks, in_chat=True, **options)


def answers():
    rows = Contribution.objects.filter(status="pending").order_by("pk")
    return [(row.author.name, *row.answer.values()) for row in rows]


def begin_joining(bench, speaker):
    speaker.send(f"/join {invitations.make(role='contributor', days=1, by=bench.owner)}")
    speaker.tap("English")


@pytest.mark.parametrize("between", ["/balance", "/help", "/next", "/review", "/stop", "/who", "/consent"])
def test_a_task_goes_on_where_it_was_left(bench, speaker, between):
    forms(bench, "eat")
    speaker.join("Asha")
    speaker.send("nala")
    speaker.send(between)
    assert "→ you" in speaker.send("/next")
    speaker.send("wala")
    speaker.send("hula")
    assert answers() == [("Asha", "nala", "wala", "hula")]


def test_a_correction_in_the_middle_of_a_task_loses_neither(bench, speaker):
    forms(bench, "eat", "go")
    speaker.join("Asha")
    for text in ("a", "b", "c", "naenda", "/fix", "nala", "wala", "hula", "waenda", "huenda"):
        speaker.send(text)
    assert answers() == [("Asha", "nala", "wala", "hula"), ("Asha", "naenda", "waenda", "huenda")]


def test_an_answer_to_a_menu_is_said_not_to_be_taken(bench, speaker):
    bench.campaign("word", "water", in_chat=True)
    speaker.join("Asha")
    speaker.send("/help")
    reply = speaker.send("maji")
    assert ("not taken as an answer" in reply, "water" in reply, answers()) == (True, True, [])


def test_sharers_are_told_whose_answer_it_is(bench, speaker):
    forms(bench, "eat", "go", batch=1)
    speaker.join("Asha")
    speaker.send("nala")
    hers = speaker.last
    speaker.join("Juma")
    speaker.send("naenda")
    assert "now count as Asha's" in speaker.send("wala", quoting=hers)
    hers = speaker.last
    speaker.send("/who")
    assert "go\n\n→ you" in speaker.tap("Juma")
    assert "was Asha's" in speaker.send("hula", quoting=hers)
    assert (answers(), speaker.person.name) == ([("Asha", "nala", "wala", "hula")], "Juma")
    assert [speaker.send(command).split()[0] for command in ("/balance", "/withdraw")] == ["Juma", "Juma"]


def test_a_sharer_answers_after_the_other_is_shut_out(bench, speaker):
    bench.campaign("word", "water", "fire", in_chat=True, batch=1)
    speaker.join("Asha")
    hers = speaker.last
    speaker.join("Juma")
    Person.objects.filter(name="Juma").update(roles=[])
    assert "no longer take part" in speaker.send("moto")
    assert "Thank you" in speaker.send("maji", quoting=hers)
    assert answers() == [("Asha", "maji")]


def test_a_code_that_expires_while_joining_leads_back_to_the_code(bench, speaker):
    begin_joining(bench, speaker)
    Invitation.objects.update(expires_at=timezone.now())
    reply = speaker.send("Asha")
    assert ("used up" in reply, "send the code" in reply) == (True, True)


def test_a_name_taken_while_choosing_a_dialect_is_asked_again(bench, speaker):
    languages.save_dialect(Dialect(), name="Kiamu", by=bench.owner)
    begin_joining(bench, speaker)
    speaker.send("Asha")
    people.save(Person(), name="Asha", roles=["contributor"], by=bench.owner)
    assert "What is your name?" in speaker.tap("Kiamu")


def test_the_language_can_be_changed_before_and_while_joining(bench, speaker):
    speaker.send("/language")
    assert "code" in speaker.tap("Français")
    begin_joining(bench, speaker)
    speaker.send("/language")
    speaker.tap("العربية")
    assert "\u200e/help" in speaker.send("Asha")
    assert speaker.person.language == "ar"
    assert "/balance" in speaker.send("\u200e/help")


def test_buttons_tapped_twice(bench, speaker):
    begin_joining(bench, speaker)
    speaker.send("Asha")
    speaker.tap("I agree")
    first = speaker.last
    speaker.tap("Yes")
    assert "earlier question" in speaker.tap("Yes", on=first)
    speaker.tap("No")
    speaker.tap("No")
    offer = speaker.last
    for _ in range(2):
        speaker.tap("Send me notices", on=offer)
    assert (consents.current(speaker.person).purposes, speaker.chat.notified.count()) == (["train"], 1)


def test_new_terms_are_explained_and_the_answer_is_kept(bench, speaker):
    bench.campaign("word", "water", "fire", in_chat=True)
    speaker.join("Asha")
    terms.write("en", "New terms.", new_meaning=True, by=bench.owner)
    assert "terms have changed" in speaker.send("maji")
    assert "terms have changed" in speaker.send("/fix")
    assert answers() == [("Asha", "maji")]


def test_a_stopped_chat_holds_no_new_task_and_can_still_withdraw(bench, speaker):
    speaker.join("Asha")
    speaker.send("/stop")
    bench.campaign("word", "water", in_chat=True)
    assert (speaker.send("hello"), Assignment.objects.count()) == ("", 0)
    speaker.send("/withdraw")
    assert "withdrawn" in speaker.tap("Withdraw")


def test_a_closed_campaign_takes_the_task_that_was_begun(bench, speaker):
    forms(bench, "eat", "go")
    speaker.join("Asha")
    speaker.send("nala")
    Campaign.objects.update(open=False)
    Prompt.objects.update(retired=True)
    speaker.send("wala")
    assert "No more tasks" in speaker.send("hula")
    assert answers() == [("Asha", "nala", "wala", "hula")]


def test_a_spent_budget_is_explained(bench, speaker):
    bench.pay(bench.campaign("word", "water", "fire", in_chat=True), "5", budget="5")
    speaker.join("Asha")
    assert "used up" in speaker.send("maji")


@pytest.mark.parametrize("correcting", [False, True])
def test_a_withdrawn_sentence_is_not_shown_again(bench, speaker, correcting):
    author = bench.person()
    bench.give(author, "write", "cats", "Paka analala.")
    sentence = Sentence.objects.get()
    bench.campaign("judge", Ask(Payload(sentence.text), sources=[sentence.source_id]), in_chat=True)
    assert "Paka" in speaker.join("Asha")
    if correcting:
        speaker.tap("It is right")
        speaker.send("/fix")
    asked = speaker.last
    consents.withdraw(author, by=author)
    assert "Paka" not in speaker.send("what?") + speaker.tap("It needs correcting", on=asked)


def test_a_long_prompt_costs_one_message(bench, speaker):
    bench.campaign("sentence", "A long one. " * 120, in_chat=True)
    assert "/skip: Skip" in speaker.join("Asha")
    assert len(speaker.replies) == 1


def test_a_voice_note_that_comes_before_the_writing_is_acknowledged(bench, speaker):
    bench.campaign("word", "water", in_chat=True, options=Options(voice="must"))
    speaker.join("Asha")
    assert "Thank you" in speaker.send(kind="audio", audio=sound(container="ogg"))


def test_a_choice_tapped_twice_is_one_answer(bench, speaker):
    bench.campaign("judge", "Paka analala.", in_chat=True)
    speaker.join("Asha")
    asked = speaker.last
    speaker.tap("It is right")
    bench.accept(Contribution.objects.get())
    assert "changed" not in speaker.tap("It is right", on=asked)
    assert Contribution.objects.count() == 1
    assert "changed" in speaker.tap("It is wrong", on=asked)


def test_a_command_that_a_stop_overtook_does_not_undo_it(speaker):
    speaker.join("Asha")
    speaker.send("/stop", seconds=20)
    assert speaker.send("/balance", seconds=-10) == ""


def test_a_withdrawn_answer_is_not_shown_to_its_voter_again(bench, speaker):
    bench.campaign("word", "water", in_chat=True, votes_wanted=2)
    author = bench.person()
    bench.answer(author, "maji")
    speaker.join("Asha")
    assert "maji" in speaker.send("/review")
    consents.withdraw(author, by=author)
    assert "maji" not in speaker.tap("Reject")


def test_a_reply_to_a_spoken_prompt_answers_its_task(bench, speaker):
    heard = [attachments.receive(sound(n), by=bench.person()).media.hash for n in (1, 2)]
    bench.campaign("transcribe", *(Ask(Payload(audio=each)) for each in heard), in_chat=True)
    speaker.join("Asha")
    recording = speaker.replies[0]
    speaker.tap("Skip")
    speaker.send("Habari.", quoting=recording)
    written = Contribution.objects.get(status="pending")
    assert (written.assignment.prompt.shown.audio, written.answer) == (heard[0], {"text": "Habari."})
