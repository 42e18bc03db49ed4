import io

from lexicon.exchange import undoing
from lexicon.exchange.models import Import
from lexicon.grammar import abbreviations, books, editing, erasing
from lexicon.grammar.models import Abbreviation, Note
from tests.lexicon.grammar.notes import edit, line, standing, write
from tests.projects import Bench, new_project
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose
from workbench.projects.scoping import within

NOUNS = "Nouns fall into classes, which prefixes mark.\n\nMost classes come in pairs."
VERBS = "Verbs agree with their subject and with some objects."
BOOK = f"# 1 Nouns\n\n{NOUNS}\n\n## Notes\n\nFew.\n\n# 2 Verbs\n\n{VERBS}\n\n## Notes\n\nMany.\n"


def load(bench, text, name="sketch.md"):
    report = bench.load(text, "grammar", name)
    return report["added"], report["updated"], report["unchanged"]


def undo_last(bench):
    return undoing.undo(Import.objects.filter(change__undone_by=None).latest("pk"), by=bench.owner)


def exported(bench):
    out = io.BytesIO()
    books.write(Gate(bench.owner, Purpose.TAKE_OUT), out)
    return out.getvalue().decode()


def test_a_changed_copy_updates_by_section_and_can_be_undone(bench):
    assert load(bench, BOOK) == (4, 0, 0)
    first = standing()
    assert load(bench, BOOK + "\n") == (0, 0, 4)
    assert Import.objects.count() == 1
    changed = (
        f"# 1 Sounds\n\nFive vowels.\n\n# 2 Nouns\n\n{NOUNS}\n\n# 3 The verb\n\n{VERBS}\n\n## Notes\n\nMore."
    )
    assert load(bench, changed, "sketch v2.md") == (1, 3, 0)
    assert standing() == [
        ("1 Sounds", "Five vowels."),
        ("2 Nouns", NOUNS),
        ("3 The verb", VERBS),
        ("Notes", "More."),
    ]
    assert Note.objects.get(body="More.").pk == Note.objects.order_by("pk")[3].pk
    undo_last(bench)
    assert standing() == first
    undo_last(bench)
    assert standing() == []
    assert load(bench, BOOK) == (4, 0, 0)


def test_a_linguists_edits_and_deletions_outlast_a_changed_copy(bench):
    load(bench, BOOK)
    nouns, few, verbs, many = Note.objects.order_by("position")
    edit(bench, nouns, body=NOUNS.replace("pairs", "twos"))
    edit(bench, verbs, body="Verbs agree.")
    edit(bench, many, body="Mine.")
    editing.delete(few, version=1, by=bench.owner)
    changed = BOOK.replace("prefixes", "affixes").replace("some", "all").removesuffix("## Notes\n\nMany.\n")
    report = bench.load(changed, "grammar", "sketch.md")
    assert "clash with the file, and stay: 1" in report["notes"][0]
    merged = NOUNS.replace("pairs", "twos").replace("prefixes", "affixes")
    assert standing() == [("1 Nouns", merged), ("2 Verbs", "Verbs agree."), ("Notes", "Mine.")]
    client, url = bench.client(), bench.url(f"grammar/{verbs.pk}/")
    assert "2 Verbs" in client.get(bench.url("grammar/?show=clashes")).text
    assert "all objects.</ins>" in client.get(url).text
    client.post(url + "settle/", {"take": "", "version": 3})
    assert Note.objects.filter(pk=verbs.pk).values_list("body", "rival").get() == (
        VERBS.replace("some", "all"),
        None,
    )


def test_another_book_of_the_same_name_or_one_chapter_deletes_nothing(bench):
    load(bench, BOOK)
    assert load(bench, "# Tone\n\nHigh.\n\n# Stress\n\nPenultimate.") == (2, 0, 0)
    assert load(bench, f"# 2 Verbs\n\n{VERBS}", "chapter.md") == (0, 0, 1)
    assert len(standing()) == 6
    assert set(Note.objects.values_list("book", flat=True)) == {"sketch", "sketch (2)"}


def test_an_export_comes_back_unchanged_and_fills_another_project(bench, tmp_path):
    load(bench, BOOK)
    quoting = f"See:\n\n[[sentence:{line(bench).uuid}]]\n\n# Inside\n\n```\nleft open"
    note = write(bench, quoting, "C# --> #", glosses=["PL"], morphemes=["wa-"], status="draft")
    abbreviations.define({"PL": "plural | *many*"}, by=bench.owner)
    text, before = exported(bench), standing()
    assert "PL-person 3PL-PRS-eat banana all today\n‘People are" in text
    assert load(bench, text, "export.md") == (0, 0, 5)
    edit(bench, note, title="Later")
    assert load(bench, text.replace("Few.", "Some.\n\n## New\n\nAdded."), "export.md") == (1, 1, 4)
    assert standing()[:4] == [("Later", quoting), ("1 Nouns", NOUNS), ("Notes", "Some."), ("New", "Added.")]

    owner = new_project("other")
    with within(owner.project_id):
        other = Bench(owner, tmp_path)
        assert load(other, text) == (5, 0, 0)
        assert load(other, text + "\n") == (0, 0, 5)
        assert standing()[1:] == before[1:]
        copy = Note.objects.get(book="")
        assert (copy.title, copy.glosses, copy.morphemes, copy.status) == (
            "C# --> #",
            ["PL"],
            ["wa-"],
            "draft",
        )
        assert "banana" in copy.body
        assert abbreviations.meanings(Gate(owner, Purpose.SHOW)) == {"PL": "plural | *many*"}


def test_a_books_abbreviations_never_overrule_a_persons(bench):
    abbreviations.define({"PL": "more than two"}, by=bench.owner)
    gate, listed = Gate(bench.owner, Purpose.SHOW), "# Abbreviations\n\nPL plural\nSG single\nDU dual"
    load(bench, listed)
    abbreviations.define({"DU": ""}, by=bench.owner)
    load(bench, listed.replace("single", "singular"))
    assert abbreviations.meanings(gate) == {"PL": "more than two", "SG": "singular"}
    undo_last(bench)
    assert abbreviations.meanings(Gate(bench.owner, Purpose.SHOW))["SG"] == "single"


def test_an_erasure_takes_a_books_abbreviations_with_its_sections(bench):
    load(bench, f"{BOOK}\n# Abbreviations\n\nERG ergative\nABS absolutive\nPL plural\n")
    assert Abbreviation.objects.count() == 3
    erasing.erase(bench.owner, frozenset(Note.objects.values_list("source", flat=True)))
    assert not Note.objects.exists() and not Abbreviation.objects.exists()
