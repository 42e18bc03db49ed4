"""Every kind of task, from its prompt to the record that it becomes."""

from uuid import uuid4

import pytest

from collection.tasks.campaigns import Ask
from collection.tasks.models import Contribution
from collection.tasks.offers import Offer
from collection.tasks.steps import Options, Payload
from collection.tasks.submitting import Submission
from lexicon.corpus import media
from lexicon.corpus.models import Annotation, Judgement, Recording, Sentence, Translation
from lexicon.dictionary.models import Entry
from lexicon.documents.reading import glosses
from lexicon.grammar.models import Note
from tests.collection.tasks.work import send
from tests.sounds import sound, spoken
from workbench.projects import consents, languages
from workbench.projects.gate import Gate
from workbench.projects.models import Dialect, Purpose


@pytest.fixture
def speaker(bench):
    person = bench.person()
    person.dialect = languages.save_dialect(Dialect(), name="Kiamu", by=bench.owner)
    person.save()
    return person


def shown(bench, table):
    return Gate(bench.owner, Purpose.SHOW).filter(table.objects.all())


def pairs(bench):
    return sorted(shown(bench, Translation).values_list("sentence__text", "translation__text"))


def about(record, **payload):
    """The options for a campaign on one record."""
    ask = Ask(Payload(**payload), origin=record.uuid, sources=[record.source_id])
    return {"prompt": ask, "drawn_from": type(record).__name__.lower()}


def parts(entry, kind):
    return [part for part in entry.walk() if part.kind == kind]


def test_a_word_is_an_entry_with_its_speaker_dialect_and_recording(bench, speaker):
    audio = spoken(speaker)
    given = bench.give(
        speaker, "word", "water", {"text": "maji", "audio": audio}, options=Options(voice="may")
    )
    entry = Entry.objects.get(uuid=given.record)
    assert (entry.headword, glosses(entry.whole)) == ("maji", ["water"])
    assert parts(entry.whole, "sense")[0].text("dialect") == "Kiamu"
    assert parts(entry.whole, "pronunciation")[0].fields[0].file == audio
    assert (list(entry.source.people.all()), entry.change.by) == ([speaker], bench.owner)


def test_two_valid_words_are_variants_while_both_speakers_consent(bench, speaker):
    bench.campaign("word", "water", answers_wanted=3)
    other = bench.person()
    for person, text in ((speaker, "mai"), (other, "maji"), (bench.person(), "maji")):
        bench.accept(bench.answer(person, text))

    def variants():
        gate = Gate(bench.owner, Purpose.SHOW)
        return {
            entry.headword: [[f.text for f in part.fields] for part in parts(entry.shown(gate), "variant")]
            for entry in shown(bench, Entry)
        }

    assert variants() == {"mai": [["maji"]], "maji": [["mai", "Kiamu"]]}
    consents.withdraw(speaker, by=speaker)
    assert variants() == {"maji": []}


def test_translations_of_one_prompt_share_it(bench, speaker):
    bench.campaign("sentence", "Hello.", answers_wanted=2)
    for person, text in ((speaker, "Jambo."), (bench.person(), "Habari.")):
        bench.accept(bench.answer(person, text))
    assert pairs(bench) == [("Habari.", "Hello."), ("Jambo.", "Hello.")]
    assert (Sentence.objects.count(), Sentence.objects.get(text="Jambo.").dialect.name) == (3, "Kiamu")


def test_the_projects_own_sentence_is_translated_out(bench, speaker):
    bench.load("Mvua inanyesha.", "sentences", "a.txt")
    ours = about(sentence := Sentence.objects.get(), text=sentence.text)
    bench.give(speaker, "sentence", answer="It rains.", asked_in="sw", answered_in="en", **ours)
    assert (pairs(bench), Translation.objects.get().sentence) == (
        [("Mvua inanyesha.", "It rains.")],
        sentence,
    )


def test_a_sentence_for_a_word_is_text_and_that_senses_example(bench, speaker):
    bench.load("headword\tgloss\npaa\troof\npaa\tgazelle", "dictionary")
    entry = Entry.objects.order_by("pk").last()
    sense = parts(entry.whole, "sense")[-1]
    bench.give(
        speaker, "write", answer="Paa anakimbia.", asked_in="sw", **about(entry, text="paa", sense=sense.id)
    )
    after = parts(Entry.objects.get(pk=entry.pk).whole, "sense")[-1]
    assert (after.text("gloss"), after.parts[0].text("form")) == ("gazelle", "Paa anakimbia.")
    assert bench.training_text() == {"Paa anakimbia."}


def test_a_sentence_for_a_picture(bench, speaker):
    given = bench.give(speaker, "write", Ask(Payload(picture=media.store(b"picture").hash)), "Ni mti.")
    assert Sentence.objects.get().uuid == given.record


def test_reading_aloud_records_a_sentence_or_a_headword(bench, speaker):
    bench.give(speaker, "record", "Jambo sana.", {"audio": spoken(speaker)}, asked_in="sw")
    recording = Recording.objects.get()
    assert Sentence.objects.get(uuid=recording.of).text == "Jambo sana."
    page = bench.client(speaker).get(bench.url("admin/recordings/"))
    assert "Jambo sana." in page.text

    bench.load("headword\tgloss\nmaji\twater", "dictionary")
    word = about(Entry.objects.get(), text="maji")
    bench.give(speaker, "record", answer={"audio": spoken(speaker, 2)}, asked_in="sw", **word)
    assert Entry.objects.get().recorded

    address = bench.url(f"admin/recordings/{recording.pk}/")
    assert bench.client().get(address).status_code == 200
    consents.withdraw(speaker, by=speaker)
    assert bench.client().get(address).status_code == 404


@pytest.mark.parametrize("kind", ["word", "sentence"])
def test_a_spoken_answer_is_written_down_by_another_and_needs_them_both(bench, speaker, kind):
    bench.give(speaker, kind, "water", {"audio": spoken(speaker)}, options=Options(voice="either"))
    recording = Recording.objects.get(of=None)
    heard = about(recording, audio=recording.media.hash)
    written = bench.give(bench.person(), "transcribe", answer="maji", **heard)

    def known():
        return pairs(bench) + [(entry.headword, *glosses(entry.whole)) for entry in shown(bench, Entry)]

    assert (known(), Recording.objects.get().of) == ([("maji", "water")], written.record)
    consents.withdraw(speaker, by=speaker)
    assert (known(), bench.training_text()) == ([], set())


def test_a_reviewer_writes_down_a_spoken_word(bench, speaker):
    bench.campaign("word", "water", options=Options(voice="either"))
    bench.answer(speaker, {"audio": spoken(speaker)})
    bench.vote(bench.owner, "correct", text="maji")
    assert list(Entry.objects.values_list("headword", "recorded")) == [("maji", True)]


def test_an_uploaded_recording_is_transcribed(bench, speaker):
    bench.give(speaker, "transcribe", Ask(Payload(audio=media.store(sound()).hash)), "Jambo.")
    assert Recording.objects.get().of == Sentence.objects.get(text="Jambo.").uuid


@pytest.mark.parametrize(
    ("answer", "learnt", "machine"),
    [
        ({"judgement": "right"}, ["Mimi ni kula."], [True]),
        ({"judgement": "fix", "text": "Ninakula."}, ["Ninakula."], [False]),
        ({"judgement": "wrong", "text": "ignored"}, [], []),
    ],
)
def test_a_machines_suggestion_trains_only_as_a_speaker_leaves_it(bench, speaker, answer, learnt, machine):
    suggestion = Ask(Payload("Mimi ni kula.", note="I eat.", note_language="en"))
    bench.give(speaker, "judge", suggestion, answer, machine=True)
    assert (sorted(bench.training_text()), pairs(bench)) == (learnt, [(text, "I eat.") for text in learnt])
    assert [Sentence.objects.get(text=text).source.machine for text in learnt] == machine
    assert Judgement.objects.get().right == (answer["judgement"] == "right")


def test_a_sentence_stops_training_while_most_judges_fault_it(bench, speaker):
    bench.load("Mvua inanyesha.", "sentences", "a.txt")
    ours = about(sentence := Sentence.objects.get(), text=sentence.text)
    bench.campaign("judge", ours.pop("prompt"), answers_wanted=2, **ours)
    trains = []
    for judgement in ("wrong", "right"):
        bench.accept(bench.answer(bench.person(), {"judgement": judgement}))
        trains.append(bool(bench.training_text()))
    assert trains == [False, True]
    assert "judged right by 1 of 2" in bench.client().get(bench.url("admin/sentences/")).text


def test_labels_and_tags_train(bench, speaker):
    bench.give(speaker, "label", "Nzuri sana.", {"label": "good"}, options=Options(labels=("good", "bad")))
    pos, names = Options(labels=("NOUN", "VERB"), task="pos"), Options(labels=("PER", "LOC"), task="ner")
    bench.give(speaker, "tag", "paka paka", {"0": "VERB", "1": "NOUN"}, options=pos)
    tags = dict(zip("0123", ["PER", "PER", "O", "LOC"], strict=True))
    bench.give(speaker, "tag", "Mama Juma yuko Lamu", tags, options=names)
    rows = [(row["task"], row["label"] or row["tags"]) for row in bench.snapshot()["labelled"]]
    assert rows == [
        ("classify", "good"),
        ("pos", ["VERB", "NOUN"]),
        ("ner", ["B-PER", "I-PER", "O", "B-LOC"]),
    ]
    assert {annotation.source.people.get() for annotation in Annotation.objects.all()} == {speaker}


def test_grammar_answers_and_paradigms_are_draft_notes(bench, speaker):
    bench.give(speaker, "grammar", "How do you ask?", "Add <je>.\nJe, unakula?")
    bench.give(
        speaker, "paradigm", Ask(Payload("eat", parts=("I", "you", "we"))), {"0": "nala", "2": "twala"}
    )
    assert list(Note.objects.order_by("pk").values_list("title", "body", "status")) == [
        ("How do you ask?", "Add <je>.\nJe, unakula?", "draft"),
        ("eat", "| Meaning | Form |\n| --- | --- |\n| I | nala |\n| we | twala |", "draft"),
    ]
    page = "".join(bench.client().get(bench.url(f"grammar/{note.pk}/")).text for note in Note.objects.all())
    assert "Add &lt;je&gt;." in page
    assert "twala" in page


def test_offers_enter_the_dictionary_the_texts_and_the_grammar(bench, speaker):
    offered = [
        ("word", {"text": "maji", "meaning": "water"}),
        ("sentence", {"text": "Jambo.", "meaning": "Hello."}),
        ("sentence", {"text": "Karibu."}),
        ("note", {"text": "Nouns have classes."}),
    ]
    send(
        speaker, *(Submission(uuid4(), answer=a, offer=Offer(f"offered-{k}", "sw", "en")) for k, a in offered)
    )
    for contribution in Contribution.objects.all():
        bench.accept(contribution)
    assert glosses(Entry.objects.get(headword="maji").whole) == ["water"]
    assert (pairs(bench), bench.training_text()) == ([("Jambo.", "Hello.")], {"Jambo.", "Karibu."})
    assert Note.objects.get().title == "Nouns have classes."
    consents.withdraw(speaker, by=speaker)
    assert not any(shown(bench, table).exists() for table in (Entry, Sentence, Translation, Note))
