"""A linguist keeps using another tool on the side."""

import io
import zipfile

import pytest

from lexicon.corpus.models import Annotation, Media, Sentence
from lexicon.dictionary import editing
from lexicon.dictionary.models import Entry
from lexicon.exchange import decisions, exporting, undoing
from lexicon.exchange.models import Decision, Import
from tests.lexicon.entries import WAV, document, entry, headwords, retype, texts
from workbench.errors import Refusal
from workbench.projects import consents
from workbench.projects.roles import Forbidden

WORDS = [
    ("maji", "water", "cold"),
    ("moto", "fire", "hot"),
    ("jiwe", "stone", "hard"),
    ("mti", "tree", "tall"),
]


def lift(words):
    body = "".join(
        f'<entry id="{note}" guid="00000000-0000-4000-8000-{int.from_bytes(note.encode()[:2]):012}">'
        f'<lexical-unit><form lang="sw"><text>{word}</text></form></lexical-unit>'
        f'<sense><gloss lang="en"><text>{gloss}</text></gloss>'
        f'<note><form lang="en"><text>{note}</text></form></note></sense></entry>'
        for word, gloss, note in words
    )
    return f'<lift version="0.13">{body}</lift>'


FILES = {
    "lift": lift,
    "toolbox": lambda words: "".join(f"\\lx {w}\n\\ge {g}\n\\nt {n}\n\n" for w, g, n in words),
    "tsv": lambda words: "headword\tgloss\tnote\n" + "".join("\t".join(word) + "\n" for word in words),
}
each_format = pytest.mark.parametrize("format_", FILES)


def load(bench, content, name="words"):
    report = bench.load(content, "dictionary", name)
    return report["added"], report["updated"], report["decisions"]


def export(bench, format_):
    exporting.export(format_, out := io.BytesIO(), by=bench.owner)
    return out.getvalue()


def decide(bench, take_theirs):
    return decisions.decide(Decision.objects.all(), take_theirs=take_theirs, by=bench.owner)


def undo(bench):
    return undoing.undo(Import.objects.filter(change__undone_by=None).latest("pk"), by=bench.owner)


@each_format
def test_edits_to_separate_fields_merge(bench, format_):
    load(bench, first := FILES[format_](WORDS))
    retype(bench.owner, "maji", "cold", "cool")
    assert load(bench, first.replace("water", "rain").replace("moto", "mooto"), "words") == (0, 2, 0)
    assert (texts("maji"), texts("maji", "note"), texts("mooto")) == (["rain"], ["cool"], ["fire"])


@each_format
@pytest.mark.parametrize("take_theirs", [True, False])
def test_clashes_and_deletions_wait_for_a_decision_and_are_asked_once(bench, format_, take_theirs):
    load(bench, FILES[format_](WORDS))
    retype(bench.owner, "maji", "water", "juice")
    changed = FILES[format_](WORDS[:3]).replace("water", "rain")
    assert load(bench, changed) == (0, 0, 2)
    assert (texts("maji"), len(headwords())) == (["juice"], 4)
    page = bench.client().get(bench.url("decisions/")).text
    assert all(word in page for word in ("juice", "rain", "mti"))

    assert decide(bench, take_theirs) == 2
    assert load(bench, changed + "\n") == (0, 0, 0)
    assert (texts("maji"), "mti" in headwords()) == ((["rain"], False) if take_theirs else (["juice"], True))


@pytest.mark.parametrize(
    "format_", [name for name in exporting.KINDS["dictionary"].formats if name != "print"]
)
@pytest.mark.parametrize("origin", FILES)
def test_any_export_comes_back_unchanged(bench, origin, format_):
    load(bench, FILES[origin](WORDS))
    retype(bench.owner, "maji", "water", "=juice")
    editing.save(None, document("nyota", "star", "luck"), by=bench.owner)
    assert load(bench, export(bench, format_), "back") == (0, 0, 0)


@each_format
@pytest.mark.parametrize("origin", FILES)
def test_an_export_is_merged_with_the_version_that_left(bench, origin, format_):
    load(bench, FILES[origin](WORDS))
    retype(bench.owner, "maji", "water", "juice")
    left = export(bench, format_)
    retype(bench.owner, "maji", "cold", "cool")
    assert load(bench, second := left.replace(b"juice", b"water"), "back") == (0, 1, 0)
    assert (texts("maji"), texts("maji", "note")) == (["water"], ["cool"])
    assert load(bench, second.replace(b"water", b"rain"), "back") == (0, 1, 0)
    assert (texts("maji"), texts("maji", "note")) == (["rain"], ["cool"])


def test_an_entry_deleted_here_stays_deleted_unless_a_linguist_says(bench):
    load(bench, lift(WORDS))
    editing.delete(entry("maji"), version=1, by=bench.owner)
    assert load(bench, lift(WORDS) + "\n") == (0, 0, 0)
    assert load(bench, lift(WORDS).replace("water", "rain"))[2] == 1
    assert "maji" not in headwords()
    decide(bench, take_theirs=True)
    assert texts("maji") == ["rain"]


@each_format
def test_another_dictionary_of_the_same_name_deletes_and_changes_nothing(bench, format_):
    load(bench, FILES[format_](WORDS))
    assert load(bench, FILES[format_]([("nyota", "star", "far"), ("jua", "sun", "big")])) == (2, 0, 0)


def test_homographs_stay_apart_and_are_numbered(bench):
    homographs = "\\lx kaa\n\\ge crab\n\n\\lx kaa\n\\hm 1\n\\ge sit\n\n\\lx kaa\n\\ge coal\n\\nt black\n"
    load(bench, homographs)
    assert load(bench, "\\lx kaa\n\\ge coal\n\\nt burnt\n\n" + homographs.rpartition("\\lx")[0]) == (0, 1, 0)
    assert [(e.homograph, e.whole.parts[0].text("gloss")) for e in Entry.objects.order_by("homograph")] == [
        (1, "sit"),
        (2, "crab"),
        (3, "coal"),
    ]


@each_format
def test_undoing_keeps_later_edits_and_the_file_can_come_again(bench, format_):
    load(bench, first := FILES[format_](WORDS))
    load(bench, first.replace("water", "rain"))
    retype(bench.owner, "maji", "cold", "cool")
    with pytest.raises(Refusal, match="undo that first"):
        undoing.undo(Import.objects.earliest("pk"), by=bench.owner)
    undo(bench)
    assert (texts("maji"), texts("maji", "note")) == (["water"], ["cool"])
    assert "3 taken back. 1 stay" in undo(bench)
    assert headwords() == ["maji"]
    load(bench, first)
    assert headwords() == sorted(word for word, _, _ in WORDS)


def test_undoing_text_spares_what_later_files_use(bench):
    bench.load("Nzuri\nMbaya\n", "sentences", "a.txt")
    bench.load("text,label\nNzuri,good\n", "labelled", "a.csv", task="classify")
    bench.load("text,label\nNzuri,fine\n", "labelled", "a.csv", task="classify")
    undo(bench)
    assert Annotation.objects.get().data == {"label": "good"}
    undoing.undo(Import.objects.earliest("pk"), by=bench.owner)
    assert dict(Sentence.objects.values_list("text", "status")) == {"Nzuri": "accepted", "Mbaya": "deleted"}


def test_recordings_come_in_a_zip_survive_a_copy_without_them_and_go_out(bench):
    spoken = lift(WORDS).replace("<sense>", '<pronunciation><media href="a.wav"/></pronunciation><sense>', 1)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("Words/Words.lift", spoken)
        archive.writestr("Words/audio/a.wav", WAV)
    load(bench, packed.getvalue(), "Words.zip")
    load(bench, spoken.replace("water", "rain"), "Words.lift")

    address = f"media/{Media.objects.get().hash}"
    client = bench.client(bench.person())
    part = client.get(bench.url(f"dictionary/{entry('maji').uuid}/{address}"), headers={"Range": "bytes=0-3"})
    assert (part.status_code, part.content) == (206, b"RIFF")
    assert client.get(bench.url(f"dictionary/{entry('moto').uuid}/{address}")).status_code == 404
    with zipfile.ZipFile(io.BytesIO(export(bench, "lift-zip"))) as archive:
        assert [archive.read(name) for name in archive.namelist() if name.endswith("a.wav")] == [WAV]


@pytest.mark.parametrize("format_", ["lift", "toolbox", "csv", "print"])
def test_an_export_needs_a_grant_and_leaves_out_withdrawn_work(bench, format_):
    load(bench, lift(WORDS))
    bench.give(speaker := bench.person(), "word", "sap", "maji")
    assert b"sap" in export(bench, format_)
    consents.withdraw(speaker, by=speaker)
    assert b"sap" not in export(bench, format_)
    with pytest.raises(Forbidden, match="not granted"):
        exporting.export(format_, io.BytesIO(), by=bench.person("linguist"))


def test_a_changed_toolbox_file_is_read_with_the_markers_chosen_before(bench):
    bench.load(
        first := "\\lx maji\n\\ge water\n\\dn eau\n", "dictionary", "words", markers={"dn": "definition:fr"}
    )
    assert load(bench, first.replace("eau", "pluie")) == (0, 1, 0)
    assert [(field.lang, field.text) for field in entry("maji").whole.parts[0].named("definition")] == [
        ("fr", "pluie")
    ]
