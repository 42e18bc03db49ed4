import pytest
from django.test import Client
from lxml import html

from collection.phrasebook import catalogue, translating
from collection.phrasebook.models import Interface
from tests.projects import new_project
from workbench.projects.roles import Forbidden

ASK, ACCEPT = "How do you say this in {language}?", "Accept"


def served(slug, path=""):
    return Client().get(f"/a/{slug}/phrases/{path}").json()


def filled(page, wordings):
    """The form's values as a browser would send them, with these phrases typed in."""
    [form] = html.fromstring(page).xpath("//main//form")
    values = dict(form.form_values())
    for label, wording in wordings.items():
        [name] = form.xpath("//label[.=$label]/@for", label=label)
        values[name.removeprefix("id_")] = wording
    return values


def test_a_project_words_its_own_language_over_a_shipped_one(bench):
    client, french = bench.client(bench.person("linguist")), catalogue.shipped("fr")
    new = {"tag": "BM-nkoo", "name": "ߓߊߡߊߣߊ߲ߞߊ߲", "fallback": "fr"}
    address = client.post(bench.url("admin/translations/add/"), new).url
    opened = client.get(address).text
    refused = client.post(address, filled(opened, {french[ASK]: "ߒߞߏ {lang}"})).text
    assert "Keep {language} as written" in refused
    assert "ߒߞߏ {lang}" in refused

    # Two people who opened the page together each keep their phrase.
    client.post(address, filled(opened, {french[ASK]: "ߒߞߏ {language}"}))
    client.post(address, filled(opened, {french[ACCEPT]: "ߐ߲߬ߤߐ߲"}))
    assert served("swahili", "bm-Nkoo.json") == french | {ASK: "ߒߞߏ {language}", ACCEPT: "ߐ߲߬ߤߐ߲"}
    assert served("swahili")[-1] == {"tag": "bm-Nkoo", "name": "ߓߊߡߊߣߊ߲ߞߊ߲", "rtl": True, "machine": True}

    new_project("other")
    assert served("other") == served("unknown") == served("swahili")[:4]


def test_a_shipped_language_is_model_written_until_people_have_worded_it_all(bench):
    def marked():
        return {each.tag: (each.machine, each.rtl) for each in catalogue.languages()}

    assert marked() == {"en": (False, False), "fr": (True, False), "sw": (True, False), "ar": (True, True)}
    translating.word(translating.begin("sw", by=bench.owner), catalogue.shipped("sw"), by=bench.owner)
    assert marked()["sw"] == (False, False)
    translating.word(Interface.objects.get(), {ACCEPT: " "}, by=bench.owner)
    assert (marked()["sw"], catalogue.phrases("sw")) == ((True, False), catalogue.shipped("sw"))


def test_a_contributor_cannot_change_the_wording(bench):
    with pytest.raises(Forbidden):
        translating.begin("fr", by=bench.person("reviewer"))
