import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexicon.dictionary import alphabets
from lexicon.dictionary.management.commands.search import Command
from lexicon.dictionary.models import Entry
from lexicon.dictionary.models.entries import DICTIONARY_ORDER
from tests.lexicon.dictionary.test_search import fill, found, word
from workbench.jobs import running
from workbench.jobs.models import Job
from workbench.projects.models import AuditEntry, Revision, Visibility, WritingSystem
from workbench.projects.roles import Forbidden
from workbench.writing.alphabet import Alphabet

LDML = b"<ldml><collations><collation><cr>&amp;n &lt; nd &lt; ny</cr></collation></collations></ldml>"


def swahili():
    return WritingSystem.objects.get(tag="sw")


def listed():
    return list(Entry.objects.order_by(*DICTIONARY_ORDER).values_list("initial", "headword"))


def page(bench):
    return bench.url(f"alphabets/{swahili().pk}/")


def test_saving_sorts_and_indexes_again_without_new_versions(bench):
    fill(bench, "nyo", "ng’a", "ngo", "nda", "nu", "ɔɔɔ")
    assert found(bench, "ooo") == []
    client = bench.client()
    assert page(bench) in client.get(bench.url("admin/writing-systems/")).text
    response = client.post(page(bench), {"letters": "n nd  ng ng’\nny ɔ", "confusables": "o ɔ\r\n\r\ne é"})
    assert swahili().alphabet == []
    running.run(Job.objects.get().pk)
    assert "6 entries are sorted" in client.get(response.url).text
    assert listed() == [
        ("n", "nu"),
        ("nd", "nda"),
        ("ng", "ngo"),
        ("ng’", "ng’a"),
        ("ny", "nyo"),
        ("ɔ", "ɔɔɔ"),
    ]
    assert found(bench, "ooo") == ["ɔɔɔ"]
    assert swahili().special_letters == ["ng’", "ɔ", "é"]
    assert not Revision.objects.exists()
    assert AuditEntry.objects.filter(action="changed the alphabet of").count() == 1


def test_previews_and_proposals_save_nothing_and_obey_the_gate(bench):
    fill(bench, "nyota", "nyumba", "nuru")
    fill(bench, "ʘsiri", visibility=Visibility.NAMED)
    client = bench.client()
    proposed = client.post(page(bench), {"step": "data"})
    assert proposed.context["form"]["letters"].value() == "a b m n ny o r t u"
    assert proposed.context["preview"] == [("n", ["nuru"]), ("ny", ["nyota", "nyumba"])]
    previewed = client.post(page(bench), {"step": "preview", "letters": "ny n u o"})
    assert previewed.context["preview"] == [("ny", ["nyumba", "nyota"]), ("n", ["nuru"])]
    from_file = client.post(page(bench), {"step": "file", "file": SimpleUploadedFile("sw.ldml", LDML)})
    assert from_file.context["form"]["letters"].value() == "nd ny"
    assert (swahili().alphabet, Job.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("sent", "cause"),
    [({"rules": "< <"}, "ICU cannot"), ({"step": "file"}, "Choose an LDML"), ({"step": "data"}, "no words")],
)
def test_a_refusal_keeps_what_was_typed(bench, sent, cause):
    response = bench.client().post(page(bench), {"letters": "a ng ny"} | sent)
    assert response.status_code == 400
    assert cause in response.text
    assert "a ng ny" in response.text


def test_only_linguists_change_an_alphabet(bench):
    member = bench.person()
    assert bench.client(member).get(page(bench)).status_code == 403
    with pytest.raises(Forbidden):
        alphabets.change(swahili(), Alphabet(["a"], []), by=member)


def test_an_imports_ldml_is_kept_and_fills_only_an_empty_alphabet(bench):
    fill(bench, "nda", "nu")
    assert not alphabets.adopt_ldml(swahili(), b"<ldml")
    assert alphabets.adopt_ldml(swahili(), LDML)
    assert listed() == [("n", "nu"), ("nd", "nda")]
    other = LDML.replace(b"nd", b"ng")
    assert not alphabets.adopt_ldml(swahili(), other)
    assert (swahili().alphabet, bytes(swahili().ldml)) == (["nd", "ny"], other)


@pytest.mark.parametrize(
    "arguments", [["-a", "--json"], ["--json", "--limit", "1", "-ha"], ["--json", "--", "-a"]]
)
def test_the_command_finds_an_affix(bench, capsys, arguments):
    [entry] = fill(bench, word("-a", "of"))
    command = Command()
    command.execute(**vars(command.create_parser("kusanya", "search").parse_args(["swahili", *arguments])))
    assert json.loads(capsys.readouterr().out) == [
        {"headword": "-a", "glosses": ["of"], "homograph": 0, "id": str(entry.uuid)}
    ]
