import errno
import json
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lexicon.corpus.models import Annotation, Sentence, Translation
from lexicon.dictionary.models import Entry
from lexicon.exchange import importing, texts
from tests.servers import at_once
from workbench.errors import Refusal
from workbench.projects import consents
from workbench.projects.models import Revision, Scoped, WritingSystem

WORDS = "headword\tgloss\tpos\nmaji\twater\tn\nkaa\tcrab\tn\nkaa\tsit\tv\n=ka\tnan\t\nmaji\twater\tn\n"
FILES = [
    (WORDS, "dictionary", {}),
    ("Jambo.\nHabari?\nJambo.\n", "sentences", {"name": "a.txt"}),
    ("Jambo.\nHabari?\n", "sentences", {"name": "a.txt", "split": "test"}),
    ("text\ttranslation\nJambo.\tHello.\nJambo.\tHi.\n", "parallel", {"split": "dev"}),
    ("Mimi PRON\nnaja VERB\n\nMimi PRON\nnaja NOUN\n", "labelled", {"name": "a.conll", "task": "pos"}),
    (
        "text,label\nNzuri,good\nMbaya,bad\n",
        "labelled",
        {"name": "a.csv", "task": "classify", "split": "test"},
    ),
]


def everything():
    tables = [model for model in apps.get_models() if issubclass(model, Scoped)]
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in tables}


def counts(report):
    return report["added"], report["updated"], report["unchanged"]


def senses(headword):
    found = Entry.objects.get(headword=headword).whole.of_kind("sense")
    return [
        (sense.text("pos"), {gloss.lang: [gloss.text] for gloss in sense.named("gloss")}) for sense in found
    ]


@pytest.mark.parametrize(("text", "kind", "choices"), FILES)
def test_importing_again_changes_nothing(bench, text, kind, choices):
    first = bench.load(text, kind, **choices)
    before = everything()
    second = bench.load(text, kind, **choices)
    assert first["added"] > 0
    assert sum(counts(first)) == first["read"]
    assert counts(second) == (0, 0, first["read"])
    assert everything() == before


def test_a_headwords_glosses_are_its_senses(bench):
    assert counts(bench.load(WORDS, "dictionary")) == (5, 0, 0)
    assert senses("kaa") == [("n", {"en": ["crab"]}), ("v", {"en": ["sit"]})]
    assert senses("=ka") == [("", {"en": ["nan"]})]


def test_another_list_adds_to_entries_and_keeps_their_history(bench):
    bench.load("headword\tgloss\nmáji\twater\n", "dictionary")
    assert counts(bench.load("headword\tgloss\tpos\nma\u0301ji\twater\tn\n", "dictionary", "b.tsv")) == (
        0,
        1,
        0,
    )
    assert counts(bench.load("Swahili\tFrench\nmáji\teau\n", "dictionary", "c.tsv")) == (0, 1, 0)
    assert senses("máji") == [("n", {"en": ["water"]}), ("", {"fr": ["eau"]})]
    assert Revision.objects.count() == 2


def test_a_later_file_corrects_labels_and_the_earlier_one_does_not_undo_it(bench):
    def load(label):
        return counts(bench.load(f"text,label\nNzuri,{label}\n", "labelled", "a.csv", task="classify"))

    assert [load("bad"), load("good"), load("bad")] == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    assert Annotation.objects.get().data == {"label": "good"}


@pytest.mark.parametrize(("text", "kind", "choices"), FILES)
def test_a_file_saved_anew_changes_nothing(bench, text, kind, choices):
    bench.load(text, kind, **choices)
    assert counts(bench.load(text.replace("\n", "\r\n"), kind, **choices))[:2] == (0, 0)


def test_files_on_other_terms_share_nothing(bench):
    bench.load("Jambo.", "sentences", "a.txt", visibility="team")
    with pytest.raises(Refusal, match="already imported with its visibility as “team”"):
        bench.load("Jambo.", "sentences", "a.txt")
    bench.load("text\ttranslation\nJambo.\tHello.\n", "parallel")
    assert "Hello." in bench.client(bench.person()).get(bench.url("admin/sentences/")).text


def test_a_file_and_a_speaker_who_gave_the_same_stand_apart(bench):
    speaker = bench.person()
    bench.give(speaker, "word", "water", "maji")
    bench.give(speaker, "word", "juice", "maji")
    bench.give(speaker, "sentence", "Hello.", "Jambo.")
    bench.load("headword\tgloss\nmaji\twater\n", "dictionary")
    bench.load("Jambo.", "sentences", "a.txt")
    consents.withdraw(speaker, by=speaker)
    rows = bench.snapshot()
    assert [(row["headword"], row["gloss"]) for row in rows["dictionary"]] == [("maji", "water")]
    assert ([row["text"] for row in rows["text"]], rows["parallel"]) == (["Jambo."], [])
    page = bench.client().get(bench.url("dictionary/")).text
    assert ("water" in page, "juice" in page) == (True, False)


def test_a_sense_for_the_team_does_not_join_an_entry_that_members_see(bench):
    bench.load("headword\tgloss\nmaji\twater\n", "dictionary")
    bench.load("headword\tgloss\nmaji\tsacred\n", "dictionary", "b.tsv", visibility="team")
    assert "sacred" not in bench.client(bench.person()).get(bench.url("dictionary/")).text
    assert "sacred" in bench.client().get(bench.url("dictionary/")).text


def test_a_new_tag_joins_the_right_side(bench):
    bench.load("Bonjour.", "sentences", "a.txt", language="fr")
    assert not WritingSystem.objects.filter(tag="fr").exists()
    bench.load("text,label\nBonjour.,a\n", "labelled", "a.csv", task="classify", language="fr")
    bench.load("جامبو", "sentences", "a.txt", language="sw-Arab")
    assert dict(WritingSystem.objects.values_list("tag", "own")) == {
        "sw": True,
        "sw-Arab": True,
        "en": False,
        "fr": False,
    }


@pytest.mark.parametrize(
    ("kind", "choices", "cause"),
    [
        ("labelled", {}, "needs its task"),
        ("dictionary", {"split": "test"}, "cannot be a development or test set"),
        ("dictionary", {"language": "fr"}, "not fr"),
        ("sentences", {"dialect": "Kiamu", "columns": ["text"]}, "no dialect"),
    ],
)
def test_wrong_choices_are_named_and_leave_nothing(bench, kind, choices, cause):
    before = everything()
    with pytest.raises(Refusal, match=cause):
        bench.load(WORDS, kind, **choices)
    assert everything() == before


def test_a_failure_half_way_leaves_nothing(bench, monkeypatch):
    def progress(stage, fraction):
        if fraction:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(texts, "BATCH", 1)
    before = everything()
    with pytest.raises(OSError, match="No space"):
        importing.import_file(
            importing.File(b"a\nb\n", "a.txt"),
            importing.Choices("sentences"),
            by=bench.owner,
            progress=progress,
        )
    assert everything() == before


def test_two_imports_of_one_file_at_once_add_it_once(committed):
    text = "text\ttranslation\n" + "".join(f"neno {n}\tword {n}\n" for n in range(300))
    reports = at_once(*[lambda: committed.load(text, "parallel")] * 2)
    assert sorted(report["added"] for report in reports) == [0, 300]
    assert (Translation.objects.count(), Sentence.objects.count()) == (300, 600)


def test_queries_do_not_grow_with_the_file(bench):
    def queries(prefix, size):
        with CaptureQueriesContext(connection) as captured:
            bench.load(
                "headword\tgloss\n" + "".join(f"{prefix}{n}\tg\n" for n in range(size)), "dictionary", prefix
            )
        return len(captured)

    assert queries("a", 400) < queries("b", 4) + 5  # A large batch also has its tables analysed.


def test_the_command_reports_and_a_dry_run_changes_nothing(bench, tmp_path):
    (file := tmp_path / "words.tsv").write_text("water\tmaji\nfire\t\n")

    def run(*options):
        arguments = ["swahili", file, "--as", "dictionary", "--columns", "gloss,headword", "--json", *options]
        call_command("import", *arguments, stdout=(out := StringIO()))
        return json.loads(out.getvalue())

    dry = run("--dry-run")
    assert not Entry.objects.exists()
    assert run("--licence", "CC BY 4.0") == dry
    assert (dry["read"], dry["added"], [skip["place"] for skip in dry["skipped"]]) == (2, 1, ["line 2"])
    assert Entry.objects.get().source.licence == "CC BY 4.0"
