import io
import re

from django.template.loader import render_to_string
from django.utils.html import strip_tags

from lexicon.dictionary import display, editing, printing
from lexicon.dictionary.models.entries import DICTIONARY_ORDER
from lexicon.documents.parts import Field, Part
from lexicon.formats.entries import Outgoing, Publication
from tests.lexicon.community.words import extend, recording, sense, speaker, word
from workbench.projects import consents, languages
from workbench.projects.gate import Gate
from workbench.projects.models import Channel, Purpose, Source

URLS = {"entry_url": "/e/{}".format, "media_url": "/m/{}/{}".format}


def typeset(entry, reader):
    article = display.article(entry, Gate(reader, Purpose.SHOW), **URLS)
    return render_to_string("dictionary/article.html", {"article": article})


def plain(html):
    return " ".join(strip_tags(html).split())


def printed(reader):
    gate, out = Gate(reader, Purpose.SHOW), io.BytesIO()
    entries = editing.visible(reader).order_by(*DICTIONARY_ORDER)
    outgoing = (Outgoing(str(entry.uuid), entry.shown(gate)) for entry in entries)
    printing.write(outgoing, Publication("Kamusi", ("sw",), ("en", "fr")), out)
    return out.getvalue().decode()


def test_an_entry_reads_in_a_dictionarys_order(bench):
    word(bench, "kaa")
    example = Part(
        "example", fields=[Field("form", "Kaa hapa.", "sw"), Field("translation", "Sit here.", "en")]
    )
    verb = Field("pos", "verb")
    entry = word(
        bench,
        "kaa",
        Part("pronunciation", fields=[Field("form", "kaː", "sw-fonipa")]),
        recording(9),
        sense("sit", verb, parts=[example, sense("<squat>")]),
        sense("stay", verb, Field("other", "1967", type="First heard")),
        Part("variant", fields=[Field("form", "keti", "sw"), Field("dialect", "Amu")]),
        fields=[Field("lexeme", "كا", "sw-Arab")],
    )
    entry.refresh_from_db()
    html = typeset(entry, bench.owner)
    assert plain(html) == (
        "kaa2 [kaː] verb كا sw-Arab 1 sit Kaa hapa. Sit here. 1.1 &lt;squat&gt; 2 stay Variant keti Amu "
        "More fields Sense 2 First heard1967"
    )
    assert '<span lang="sw-Arab" dir="auto">كا</span>' in html
    assert f'src="/m/{entry.uuid}/' in html
    row = display.summary(entry, Gate(bench.owner, Purpose.SHOW))
    assert (row.headword, row.lang, row.homograph, row.pos) == ("kaa", "sw", 2, "verb")
    assert [gloss.text for gloss in row.glosses] == ["sit", "<squat>", "stay"]


def test_only_what_a_machine_wrote_is_marked(bench):
    model = Source.objects.create(channel=Channel.IMPORT, machine=True)
    entry = extend(bench, word(bench, "maji", sense("water")), sense("juice"), source=model)
    assert plain(typeset(entry, bench.owner)) == "maji 1 water 2 juice by machine"
    assert "maji 1 water 2 juice by machine" in plain(printed(bench.owner))


def test_a_relation_never_names_a_withheld_entry(bench, django_assert_num_queries):
    target, _ = word(bench, "moto"), word(bench, "siri", visibility="team")
    entry = word(bench, "joto", fields=[Field("relation", name) for name in ("moto", "siri", "jua")])
    member = bench.person()
    html = typeset(entry, member)
    assert plain(html) == "joto See moto, jua"
    assert re.findall('href="(.*?)"', html) == [f"/e/{target.uuid}"]
    assert "siri" not in printed(member)
    assert "siri" in typeset(entry, bench.owner)
    gate = Gate(member, Purpose.SHOW)
    entries = list(gate.filter(type(entry).objects.all()))
    with django_assert_num_queries(3):
        assert len(display.articles(entries * 20, gate, **URLS)) == 40


def test_a_withdrawn_headword_is_in_no_row_article_or_book(bench):
    person, source = speaker(bench)
    entry = extend(bench, word(bench, "siri", source=source), sense("secret"))
    consents.withdraw(person, by=person)
    row = display.summary(entry, Gate(bench.owner, Purpose.SHOW))
    assert "siri" not in f"{row}{typeset(entry, bench.owner)}{printed(bench.owner)}"


def test_the_book_has_letters_and_an_index_in_each_languages_order(bench):
    languages.writing_system("fr", by=bench.owner)
    word(bench, "kaa", sense("sit; stay", Field("gloss", "être assis", "fr")))
    word(bench, "kaa", sense("crab", Field("gloss", "crabe", "fr")))
    word(bench, "baki", sense("remain", Field("reversal", "stay", "en"), Field("gloss", "rester", "fr")))
    html = printed(bench.owner)
    body, english, french = (plain(section).lower() for section in html.split("<section")[1:])
    assert body.endswith("b baki remain | rester k kaa1 sit; stay | être assis kaa2 crab | crabe")
    assert english.endswith("c crab kaa2 s sit kaa1 stay baki, kaa1")
    assert french.endswith("c crabe kaa2 e être assis kaa1 r rester baki")
    assert "counter(page)" in html
    assert not re.search(r"(src|href)=|url\(", html)
