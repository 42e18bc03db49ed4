import pytest

from lexicon.dictionary import store
from lexicon.dictionary.bulk import applying, previewing
from lexicon.dictionary.bulk.orders import Order
from tests.lexicon.dictionary.tidying import fresh, queries, state, withdrawn_source, word, worked
from tests.lexicon.documents.trees import field, part, sense
from tests.lexicon.entries import headwords, retype, texts
from workbench.errors import Refusal
from workbench.jobs.models import Job
from workbench.projects import sources
from workbench.projects.models import AuditEntry, Change, Channel
from workbench.projects.roles import Forbidden

BULK = "dictionary/bulk/"
UNTO = {"action": "replace", "field": "sense.gloss", "lang": "en", "find": "to "}


@pytest.fixture
def client(bench):
    return bench.client()


@pytest.fixture
def preview(bench, client):
    def preview(**typed):
        response = client.post(bench.url(BULK), typed)
        assert response.status_code == 302, response.context["form"].errors
        worked()
        return client.get(response.url)

    return preview


def apply(page):
    page.client.post(page.request["PATH_INFO"])
    return worked()


def test_an_edit_is_previewed_made_as_one_change_and_undone(bench, client, preview, monkeypatch):
    monkeypatch.setattr(applying, "BATCH", 1)
    for lexeme, gloss in [("la", "to eat"), ("nywa", "to drink"), ("nyanya", "tomato")]:
        word(bench, lexeme, gloss)
    before, page = state(), preview(**UNTO)
    assert "2 entries would change" in page.text
    assert [sample.differences[0][2:] for sample in page.context["samples"]] == [
        ("to eat", "eat"),
        ("to drink", "drink"),
    ]
    assert state() == before

    job = apply(page)
    assert job.result["sentence"] == "Changed 2 entries."
    assert [texts(each) for each in ("la", "nywa", "nyanya")] == [["eat"], ["drink"], ["tomato"]]
    assert AuditEntry.objects.get(action=applying.ACTION).details == {"entries": 2, "passed_over": 0}
    assert apply(page) == job
    assert Change.objects.filter(action=applying.ACTION).count() == 1

    undo = bench.url(f"{BULK}{job.pk}/undo/")
    assert undo in client.get(bench.url(BULK)).text
    client.post(undo)
    assert (worked().result["sentence"], state()) == ("Undid the edit in 2 entries.", before)
    assert undo not in client.get(bench.url(BULK)).text


def test_entries_edited_or_added_since_the_preview_are_left(bench, preview):
    word(bench, "la", "to eat"), word(bench, "nywa", "to drink")
    page = preview(**UNTO)
    retype(bench.owner, "la", "to eat", "to dine")
    word(bench, "lala", "to sleep")
    assert "Changed 1 entry. Left 1 entry" in apply(page).result["sentence"]
    assert [texts(each) for each in ("la", "nywa", "lala")] == [["to dine"], ["drink"], ["to sleep"]]


def test_an_edit_that_fails_part_way_changes_nothing_and_can_be_tried_again(bench, preview, monkeypatch):
    word(bench, "la", "to eat"), word(bench, "nywa", "to drink")
    page, before, save = preview(**UNTO), state(), store.save

    def save_only_the_first(entries, change):
        if entries[0].headword == "nywa":
            raise Refusal("No room.")
        save(entries, change)

    with monkeypatch.context() as patch:
        patch.setattr(applying, "BATCH", 1)
        patch.setattr(store, "save", save_only_the_first)
        assert (apply(page).error, state()) == ("No room.", before)
    assert apply(page).result["count"] == 2


@pytest.mark.parametrize(
    ("choice", "chosen"),
    [
        ({}, ["kaa", "kula", "mbwa"]),
        ({"filter": "no-gloss"}, ["kaa"]),
        ({"letter": "K"}, ["kaa", "kula"]),
        (
            {"test": "equals", "where_field": "sense.gloss", "where_text": "DOG", "ignore_case": "on"},
            ["mbwa"],
        ),
        ({"test": "contains", "where_field": "entry.headword", "where_text": "aa"}, ["kaa"]),
        ({"test": "empty", "where_field": "sense.pos", "where_lang": "en", "letter": "k"}, ["kaa"]),
    ],
)
def test_entries_are_chosen_by_filter_letter_and_field(bench, preview, choice, chosen):
    entries = [
        word(bench, "kaa", part("sense")),
        word(bench, "kula", sense("eat", pos="v")),
        word(bench, "mbwa", "dog"),
    ]
    page = preview(action="visibility", visibility="public", **choice)
    assert page.context["samples"][0].differences == [("Visibility", "", "All members", "The public")]
    apply(page)
    assert [entry.headword for entry in entries if fresh(entry).visibility == "public"] == chosen


def test_a_new_field_is_the_projects_own_and_a_replaced_one_keeps_its_source(bench, preview):
    speaker = sources.of(bench.person(), Channel.WEB)
    entry = word(
        bench, "paa", sense("roof", field("pos", "noun", kept={"lift": 1})), "gazelle", source=speaker
    )
    apply(preview(action="set", field="sense.pos", lang="en", text="n"))
    assert [each.named("pos") for each in fresh(entry).whole.parts] == [
        [field("pos", "n", kept={"lift": 1}, sources=[speaker.pk])],
        [field("pos", "n", sources=[sources.editorial().pk])],
    ]


def test_no_entry_is_left_without_a_headword(bench, preview):
    word(bench, "la", field("citation", "kula")), word(bench, "mbwa")
    page = preview(action="clear", field="entry.lexeme")
    assert "1 entry is left out. An entry needs a headword." in page.text
    apply(page)
    assert (headwords(), texts("kula", "lexeme")) == (["kula", "mbwa"], [])


def test_what_the_gate_hides_is_not_shown_counted_or_changed(bench, preview):
    hidden = field("gloss", "to conceal", sources=[withdrawn_source(bench).pk])
    word(bench, "ficha", sense("to hide", hidden))
    word(bench, "siri", "to whisper", visibility="named", source=sources.of(bench.person(), Channel.WEB))
    probe = preview(
        action="status", status="draft", test="contains", where_field="sense.gloss", where_text="conceal"
    )
    assert "No entry would change" in probe.text
    page = preview(**UNTO)
    assert "1 entry would change" in page.text
    assert "conceal" not in page.text
    apply(page)
    assert (texts("ficha"), texts("siri")) == (["hide", "to conceal"], ["to whisper"])


def test_an_entry_for_named_people_is_not_opened_in_bulk(bench, preview):
    source = sources.of(bench.person(), Channel.WEB)
    source.readers.add(bench.owner)
    word(bench, "siri", visibility="named", source=source)
    page = preview(action="visibility", visibility="public")
    assert "No entry would change" in page.text
    assert "for named people" in page.text


def test_many_entries_and_regular_expressions_are_previewed_by_a_worker(bench, client, monkeypatch):
    monkeypatch.setattr(previewing, "AT_ONCE", 1)
    word(bench, "la", "to eat")
    assert "would change" in client.post(bench.url(BULK), UNTO, follow=True).text
    assert "<progress" in client.post(bench.url(BULK), UNTO | {"is_pattern": "on"}, follow=True).text
    word(bench, "nywa", "to drink")
    page = client.post(bench.url(BULK), UNTO, follow=True)
    assert "<progress" in page.text
    assert "has not finished" in client.post(page.request["PATH_INFO"]).text


def test_the_pages_ask_no_more_for_more(bench, client, preview):
    counts = []
    for size in (1, 25):
        for number in range(size):
            word(bench, f"la{number}", "to eat")
        page = preview(**UNTO)
        asked = queries(client, page.request["PATH_INFO"])
        apply(page)
        counts.append((asked, queries(client, bench.url(BULK))))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        ({"find": "(to", "is_pattern": "on"}, "not a regular expression"),
        ({"test": "contains"}, "text to look for"),
        ({"field": ""}, "Choose a field"),
        ({"action": "status"}, "Choose what to change"),
        ({"action": "visibility", "visibility": "named"}, "valid choice"),
        ({"find": "a\x00"}, "Null characters"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_stays(bench, client, typed, sentence):
    response = client.post(bench.url(BULK), UNTO | {"text": "kept "} | typed)
    assert (response.status_code, Job.objects.count()) == (400, 0)
    assert sentence in response.text
    assert 'value="kept "' in response.text


def test_the_form_starts_from_a_filter_or_an_earlier_preview(bench, client, preview):
    assert 'value="no-gloss" selected' in client.get(bench.url(BULK + "?filter=no-gloss")).text
    job = preview(**UNTO).context["job"]
    assert 'value="to "' in client.get(bench.url(f"{BULK}?like={job.pk}")).text


def test_only_curators_edit_in_bulk_and_only_their_own_previews(bench, preview):
    word(bench, "la", "to eat")
    page, researcher = preview(**UNTO), bench.person("researcher")
    assert bench.client(bench.person("linguist")).post(page.request["PATH_INFO"]).status_code == 404
    for path in (BULK, f"{BULK}{apply(page).pk}/undo/"):
        assert bench.client(researcher).post(bench.url(path)).status_code == 403
    with pytest.raises(Forbidden):
        previewing.start(Order(status="draft"), by=researcher)
