import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexicon.dictionary import editing, store
from lexicon.dictionary.models import Entry, Form, Key
from lexicon.dictionary.search.finding import find
from lexicon.documents import provenance
from lexicon.documents.parts import Field, Part
from tests.projects import Bench, new_project
from workbench.projects import consents, sources
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Channel, Purpose, Source, Visibility
from workbench.projects.scoping import within
from workbench.writing.text import storable


def word(headword, *glosses, parts=()):
    sense = Part("sense", fields=[Field("gloss", gloss, "en") for gloss in glosses])
    return Part("entry", fields=[Field("lexeme", headword, "sw")], parts=[sense, *parts])


def fill(bench, *documents, **columns):
    source = sources.editorial()
    documents = [word(each) if isinstance(each, str) else each for each in documents]
    for document in documents:
        provenance.credit(document, source.pk)
    entries = [store.new(document, source=source, **columns) for document in documents]
    store.save(entries, Change.objects.create(by=bench.owner, action="created"))
    return entries


def found(bench, query, reader=None, **options):
    return [entry.headword for entry in find(query, Gate(reader or bench.owner, Purpose.SHOW), **options)]


def test_exact_then_unmarked_then_prefixes_then_near_misses(bench):
    fill(bench, "bala", "baraka", "bàrà", "barabara", "bara", "nyumba")
    assert found(bench, "bara") == ["bara", "bàrà", "baraka", "barabara", "bala"]
    assert found(bench, "ba\u0300ra\u0300")[:2] == ["bàrà", "bara"]


def test_the_exact_spelling_is_first_among_more_tone_patterns_than_are_read(bench):
    patterns = [f"b{one}r{two}" for one in "aáàâǎ" for two in "aáàâǎ"]
    fill(bench, *patterns)
    assert [found(bench, pattern, limit=1)[0] for pattern in patterns] == patterns


@pytest.mark.parametrize("query", ["ng'ombe", "ng’ombe", "ngʼombe", "NG'OMBE", "ngombe", "ng'o"])
def test_any_apostrophe_finds_the_word(bench, query):
    fill(bench, "ng’ombe", "nyumba")
    assert found(bench, query) == ["ng’ombe"]


@pytest.mark.parametrize("query", ["nymba", "nyumbba", "nyunba", "nuymba", "yumba", "huose"])
def test_one_typo_is_forgiven(bench, query):
    fill(bench, word("nyumba", "house"), word("mti", "tree"))
    assert found(bench, query) == ["nyumba"]


def test_meanings_are_found_whole_before_their_words(bench):
    fill(
        bench,
        word("paa", "the roof of a house"),
        word("kibanda", "small house"),
        word("nyumba", "home, house"),
        word("kaya", "household"),
    )
    assert found(bench, "house") == ["nyumba", "kibanda", "paa", "kaya"]
    assert found(bench, "house roo") == found(bench, "roof house") == ["paa"]
    assert found(bench, "nyumba home") == ["nyumba"]


def test_every_form_and_meaning_finds_the_entry_but_examples_do_not(bench):
    parts = [
        Part("variant", fields=[Field("form", "jumba", "sw")]),
        Part("subentry", fields=[Field("lexeme", "kinyumba", "sw")]),
        Part(
            "sense",
            fields=[Field("reversal", "dwelling", "en"), Field("definition", "บ้านหลังใหญ่", "th")],
            parts=[Part("example", fields=[Field("form", "tunakwenda", "sw")])],
        ),
    ]
    document = word("nyumba", parts=parts)
    document.fields.append(Field("citation", "نْيُمْبَ", "sw-Arab"))
    fill(bench, document)
    for query in ("jumba", "kinyumba", "dwelling", "ใหญ่", "نيمب"):
        assert found(bench, query) == ["nyumba"], query
    assert found(bench, "tunakwenda") == []


def test_homographs_are_listed_by_number(bench):
    second = word("paa", "roof")
    second.fields.append(Field("homograph", "2"))
    fill(bench, second, word("paa", "gazelle"))
    assert [entry.homograph for entry in find("paa", Gate(bench.owner, Purpose.SHOW))] == [1, 2]


def test_affixes_and_signs_are_found_as_written(bench):
    fill(bench, "a", "-a", "=a", "%", "\u0301")
    assert [found(bench, query)[0] for query in ("a", "-a", "=a", "%", "\u0301")] == [
        "a",
        "-a",
        "=a",
        "%",
        "\u0301",
    ]


def test_the_gate_and_the_filter_come_before_the_limit(bench):
    fill(bench, *(f"ka{number:02}" for number in range(40)), visibility=Visibility.TEAM)
    fill(bench, word("kalamu", "pen"))
    member = bench.person()
    assert found(bench, "ka", member, limit=1) == found(bench, "kalam0", member, limit=1) == ["kalamu"]
    assert found(bench, "ka", within=Entry.objects.filter(glossed=True), limit=1) == ["kalamu"]
    assert found(bench, "ka", within=Entry.objects.none()) == []
    assert find("kalamu", Gate(None, Purpose.SHOW)) == []


def test_a_withdrawn_speakers_gloss_finds_nothing(bench):
    speaker, source = bench.person(), Source.objects.create(channel=Channel.WEB)
    source.people.add(speaker)
    document = word("nyumba", "house", "secret shrine")
    document.parts[0].fields[1].sources = [source.pk]
    fill(bench, document)
    queries = ["secret shrine", "shrine", "shri", "shrone", "nyumba secret"]
    assert [found(bench, query) for query in queries] == [["nyumba"]] * 5
    consents.withdraw(speaker, by=speaker)
    assert [found(bench, query) for query in queries] == [[]] * 5
    assert found(bench, "house") == ["nyumba"]


def test_nothing_of_a_removed_text_stays_in_the_index(bench):
    first, second = fill(bench, word("nyumba", "house"), word("jumba", "big house"))
    editing.save(first, word("kaya", "home"), version=1, by=bench.owner)
    assert set(Key.objects.values_list("key", flat=True)) == {"kaya", "home", "jumba", "big", "house"}
    editing.delete(second, version=1, by=bench.owner)
    for table in (Form, Key):
        assert set(table.objects.values_list("key", flat=True)) == {"kaya", "home"}


def test_projects_do_not_find_each_others_words(bench):
    fill(bench, "nyumba")
    other = Bench(new_project("other"), bench.folder)
    with within(other.project.pk):
        fill(other, "nyumbu")
        assert found(other, "nyumba") == ["nyumbu"]


def test_any_query_is_safe(bench):
    fill(bench, word("nyumba", "house"))
    for query in (
        "",
        " ",
        "\0",
        "%",
        "_",
        "%s",
        "\\",
        "\u0301",
        "\ud800",
        "x" * 10**6,
        "b " * 10**5,
        "\U0010ffff",
    ):
        assert found(bench, query) == []

    @settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.text(min_size=1, max_size=120).map(storable).filter(bool))
    def is_found_by_itself(text):
        [entry] = fill(bench, text)
        if text.isprintable():
            assert entry in find(text, Gate(bench.owner, Purpose.SHOW))

    is_found_by_itself()
