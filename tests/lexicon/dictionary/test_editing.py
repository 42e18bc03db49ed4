import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from lexicon.dictionary import editing, history, suggesting
from lexicon.dictionary.models import Entry, Suggestion
from lexicon.documents.parts import Field
from tests.lexicon.entries import WAV, document, entry, retype, retyped, texts
from tests.servers import at_once
from workbench.errors import Refusal
from workbench.projects import consents
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose
from workbench.projects.roles import Forbidden


@pytest.fixture
def maji(bench):
    editing.save(None, document("maji", "water", "juice"), by=bench.owner)
    return entry("maji")


class Editor:
    """The entry's form, filled in as a browser would."""

    def __init__(self, client, address):
        self.client, self.address = client, address
        self.page = client.get(address).text

    def send(self, replacing=None, **more):
        values = dict(html.fromstring(self.page).get_element_by_id("editor").form_values())
        values = {name: (replacing or {}).get(value.strip(), value) for name, value in values.items()}
        self.page = self.client.post(self.address, values | more).text
        return self.page


def editor(bench, stored, person=None):
    return Editor(bench.client(person), bench.url(f"dictionary/{stored.uuid}/?edit"))


def test_people_at_once_keep_each_others_edits(committed):
    stored = editing.save(None, document("maji", *"abcd"), by=committed.owner)

    def edit(gloss):
        return lambda: editing.save(
            stored, retyped(stored.whole, gloss, gloss * 2), version=1, by=committed.owner
        )

    at_once(*map(edit, "abcd"))
    assert texts("maji") == ["aa", "bb", "cc", "dd"]


def test_a_clash_shows_both_and_keeps_what_was_typed(bench, maji):
    mine = editor(bench, maji)
    retype(bench.person("linguist"), "maji", "water", "rain")
    page = mine.send({"water": "sea", "juice": "sap"})
    assert "changed the same thing" in page
    assert re.search(r">rain</del>.*>sea</ins>", page, re.S)
    assert texts("maji") == ["rain", "juice"]
    mine.send()
    assert texts("maji") == ["sea", "sap"]


def test_an_untouched_choice_does_not_undo_anothers(bench, maji):
    mine = editor(bench, maji)
    editing.save(maji, maji.whole, version=1, visibility="team", by=bench.owner)
    mine.send({"water": "sea"})
    assert (entry("maji").visibility, texts("maji")) == ("team", ["sea", "juice"])


def test_saving_an_imported_entry_as_it_is_changes_nothing(bench):
    bench.load(
        "\\lx maji\n\\zz odd  value\n\\ps n\n\\ge water\n\\de a long\nline\n\\xv Maji!\n\\dt 01/Jan/2020\n",
        "dictionary",
    )
    form = editor(bench, entry("maji"))
    assert "odd  value" in form.page
    assert "Saved." in form.send()
    assert entry("maji").version == 1


def test_parts_and_fields_are_added_moved_and_removed(bench, maji):
    editing.save(None, document("mvua", "rain"), by=bench.owner)
    form = editor(bench, maji)

    def add(what, value, suffix="", **more):
        name = html.fromstring(form.send(add=what)).xpath("//form[@id='editor']//*[@autofocus]/@id")[0]
        return form.send(**{name + suffix: value}, **{name + key: text for key, text in more.items()})

    add("1 example", "Maji ni uhai.")
    add("0 relation:", "mvua", **{"-type": "synonym"})
    form.send(add="0 pronunciation")
    assert "not a recording" in add("1 audio:", SimpleUploadedFile("a.wav", b"<script>"), "-file")
    add("1 audio:", SimpleUploadedFile("a.wav", WAV), "-file")
    form.send(**{"raise": "4"})
    form.send()
    stored = entry("maji")
    assert (texts("maji"), texts("maji", "form"), stored.recorded) == (
        ["juice", "water"],
        ["Maji ni uhai."],
        True,
    )
    assert stored.whole.named("relation")[0].ref == str(entry("mvua").uuid)
    retype(bench.owner, "mvua", "mvua", "mvuaa")
    assert texts("maji", "relation") == ["mvuaa"]
    form = editor(bench, maji)
    form.send(remove="2")
    form.send({"mvuaa": ""})
    assert (texts("maji"), texts("maji", "relation")) == (["water"], [])


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        (Field("lexeme", " "), "needs a lexeme"),
        (Field("lexeme", "a" * 251), "longer than 250"),
        (Field("colour", "red"), "no field's name"),
    ],
)
def test_a_bad_entry_is_refused(bench, field, cause):
    bad = document("")
    bad.fields = [field]
    with pytest.raises(Refusal, match=cause):
        editing.save(None, bad, by=bench.owner)


def test_history_reads_well_and_restores_a_deleted_entry(bench, maji):
    retype(bench.owner, "maji", "water", "rain")
    with pytest.raises(Refusal, match="just changed"):
        editing.delete(maji, version=1, by=bench.owner)
    deleted = editing.delete(maji, version=2, by=bench.owner)
    latest, edit, _ = history.versions(deleted, Gate(bench.owner, Purpose.SHOW))
    assert edit.differences == [("Sense 1: Gloss (en)", "en", "water", "rain")]
    assert latest.differences == [("Status", "", "Reviewed", "Deleted")]
    assert bench.client(bench.person()).get(bench.url(f"dictionary/{maji.uuid}/")).status_code == 404
    bench.client().post(bench.url(f"dictionary/{maji.uuid}/history/"), {"version": 1})
    assert (texts("maji"), entry("maji").version) == (["water", "juice"], 4)


def test_withdrawn_work_is_in_no_page_and_outlives_an_edit(bench, maji):
    bench.give(speaker := bench.person(), "word", "SAP", "maji")
    consents.withdraw(speaker, by=speaker)
    form = editor(bench, maji)
    assert "SAP" not in form.page + form.send({"water": "rain"})
    assert "SAP" not in bench.client().get(bench.url(f"dictionary/{maji.uuid}/history/")).text
    consents.give([], by=speaker)
    assert texts("maji") == ["rain", "juice", "SAP"]


def test_a_member_suggests_and_a_linguist_decides(bench, maji):
    member = bench.person()
    with pytest.raises(Forbidden):
        retype(member, "maji", "water", "rain")
    editor(bench, maji, member).send({"juice": "gum resin"}, comment="Of trees.")
    assert texts("maji") == ["water", "juice"]
    retype(bench.owner, "maji", "water", "rain")
    assert "Of trees." in bench.client().get(bench.url("dictionary/suggestions/")).text

    suggesting.decide(suggestion := Suggestion.objects.get(), accept=True, by=bench.owner)
    assert texts("maji") == ["rain", "gum resin"]
    with pytest.raises(Refusal, match="already decided"):
        suggesting.decide(suggestion, accept=True, by=bench.owner)
    consents.withdraw(member, by=member)
    assert "gum resin" not in editor(bench, maji).page


def test_a_value_that_a_member_corrected_stands_again_when_they_withdraw(bench, maji):
    member = bench.person()
    suggestion = suggesting.suggest(maji, edited=retyped(maji.whole, "maji", "mai"), version=1, by=member)
    suggesting.decide(suggestion, accept=True, by=bench.owner)
    consents.withdraw(member, by=member)
    assert entry("mai").shown(Gate(bench.owner, Purpose.SHOW)).text("lexeme") == "maji"


def test_a_suggestion_cannot_call_up_an_old_version(bench, maji):
    retype(bench.owner, "maji", "water", "rain")
    with pytest.raises(Refusal, match="has changed"):
        suggesting.suggest(entry("maji"), edited=document("maji"), version=1, by=bench.person())


def test_a_suggested_word_becomes_an_entry_only_when_accepted(bench):
    suggestion = suggesting.suggest(None, edited=document("nyota", "star"), by=bench.person())
    assert not Entry.objects.exists()
    suggesting.decide(suggestion, accept=True, by=bench.owner)
    assert texts("nyota") == ["star"]


def test_the_list_filters_and_pages_in_order(bench, django_assert_max_num_queries):
    bench.load(
        "headword\tgloss\n" + "".join(f"w{n:03}\t{'g' * (n % 60 > 0)}\n" for n in range(120)), "dictionary"
    )
    client = bench.client()

    def listed(query):
        with django_assert_max_num_queries(9):
            rows = html.fromstring(client.get(bench.url(f"dictionary/list/?{query}")).text)
        return [row.text for row in rows.find_class("language")]

    assert listed("filter=no-gloss") == ["w000", "w060"]
    assert listed(f"after={entry('w049').uuid}") == [f"w{n:03}" for n in range(50, 100)]
    assert listed(f"before={entry('w002').uuid}") == ["w000", "w001"]
