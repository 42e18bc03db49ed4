from itertools import groupby
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexicon.exchange.models import Import, Upload
from lexicon.exchange.undoing import undo
from lexicon.texts import editing
from lexicon.texts.models import Line
from training.runs.starting import start
from training.snapshots import glancing
from training.snapshots.documents import reads_on
from training.snapshots.drawing import draw_text
from training.snapshots.freezing import freeze
from training.spec import needs
from training.spec.options import Options
from training.synthesis import english
from workbench.errors import Refusal
from workbench.projects import languages
from workbench.projects.models import WritingSystem


def documents(rows):
    training = groupby((row for row in rows if row["split"] == "train"), lambda row: row["document"])
    return [(bool(number), [row["text"] for row in lines]) for number, lines in training]


def words(random, count):
    return " ".join("".join(random.choices("abcdefghiklmnopstuwyz", k=6)) for _ in range(count))


def test_a_file_is_cut_at_blank_lines_and_at_held_out_lines(bench):
    bench.load("Moja.\nMbili.\n\nTatu.\nNne.\nTano.\nSita.\nSaba.\n", "sentences", "a.txt")
    bench.load("Nane.\nTisa.\n", "sentences", "b.txt")
    bench.load("Tano.", "sentences", "test.txt", split="test")
    bench.give(bench.person(), "sentence", "Ten.", "Kumi.")
    assert documents(bench.snapshot()["text"]) == [
        (True, ["Moja.", "Mbili."]),
        (True, ["Tatu.", "Nne."]),
        (True, ["Sita.", "Saba."]),
        (True, ["Nane.", "Tisa."]),
        (False, ["Kumi."]),
    ]


def test_an_edited_text_keeps_its_order_and_its_refrain(bench):
    told = ["Paukwa", "Pakawa", "Kosa", "Paukwa", "Mwisho"]
    bench.load("".join(f"\\t {line}\n\\g x\n\\l Line {line}\n\n" for line in told), "interlinear", "a.txt")
    lines = list(Line.objects.order_by("position"))
    editing.delete(lines[2], version=lines[2].version, by=bench.owner)
    editing.add(lines[0].document, {"text": "Hadithi"}, beside=lines[0], before=True, by=bench.owner)
    assert documents(bench.snapshot()["text"]) == [
        (True, ["Hadithi", "Paukwa", "Pakawa", "Paukwa", "Mwisho"])
    ]


def test_a_list_of_unrelated_sentences_is_no_document(bench):
    random = Random(1)
    subjects = [words(random, 2) for _ in range(5)]
    running = [f"{subject} {words(random, 6)}" for subject in subjects for _ in range(60)]
    assert reads_on(running)
    bench.load("\n".join(random.sample(running, 300)), "sentences", "a.txt")
    assert {row["document"] for row in bench.snapshot()["text"]} == {0}


def test_development_text_is_drawn_beside_an_imported_test_set(bench):
    bench.load("\n".join(f"Neno {n}" for n in range(200)), "sentences", "a.txt")
    bench.load("\n".join(f"Jaribio {n}" for n in range(5)), "sentences", "b.txt", split="test")
    assert (draw_text(by=bench.owner), draw_text(by=bench.owner)) == (10, 0)
    splits = [row["split"] for row in bench.snapshot()["text"]]
    assert [splits.count(split) for split in ("train", "dev", "test")] == [190, 10, 5]


def test_another_language_is_frozen_without_becoming_a_gloss_language(bench, tmp_path):
    bench.load("\n".join(f"Neno {n}" for n in range(10)), "sentences", "a.txt")
    before = list(WritingSystem.objects.all())
    report = bench.load("Muraho neza.\nAmakuru?", "sentences", "rw.txt", language="kin")
    bench.load("\n".join(english.paragraphs("test")[:5]), "sentences", "en.txt", language="en", split="test")
    assert report["notes"] == ["Kinyarwanda is not the project's language: pretraining can mix this text in."]
    assert list(WritingSystem.objects.all()) == before

    snapshot = freeze(tmp_path / "frozen", by=bench.owner)
    data = needs.texts(tmp_path / "frozen")
    assert [row.text for row in data.foreign["rw-Latn"]] == ["Muraho neza.", "Amakuru?"]
    assert (list(data.foreign), data.english_test) == (["rw-Latn"], english.paragraphs("test")[:5])
    imported = Import.objects.get(name="rw.txt")
    (topic,) = snapshot.lessons.filter(sources__contains=[imported.source_id]).values_list("topic", flat=True)
    assert topic in needs.topics("pretrain", "") and topic not in needs.topics("dictionary", "pos")

    undo(imported, by=bench.owner)
    assert {row["language"] for row in bench.snapshot()["foreign"]} == {"en"}
    assert languages.describe("rw", name="", own=False, by=bench.owner) == WritingSystem.objects.last()


def test_the_import_page_takes_the_tag_of_another_language(bench):
    given = {
        "file": SimpleUploadedFile("a.txt", b"Muraho neza."),
        "kind": "sentences",
        "language": WritingSystem.objects.first().pk,
        "other_language": "KIN",
        "split": "train",
        "visibility": "members",
    }
    bench.client(bench.owner).post("/p/swahili/import/", given)
    assert Upload.objects.get().choices["language"] == "rw"


def test_no_sentence_of_a_held_out_translation_is_replayed(bench):
    pair = "Watoto wanacheza. Mvua inanyesha.\tThe children are playing. It is raining hard."
    bench.load(f"text\ttranslation\n{pair}\n", "parallel")
    bench.load("It is raining hard.\nThe sun is shining.", "sentences", "en.txt", language="en")
    assert len(bench.snapshot()["foreign"]) == 3
    bench.load("Watoto wanacheza. Mvua inanyesha.", "sentences", "test.txt", split="test")
    assert [row["text"] for row in bench.snapshot()["foreign"]] == ["The sun is shining."]


def test_a_file_in_step_with_the_projects_loses_the_lines_that_face_held_out_ones(bench):
    random = Random(0)
    sizes = [random.randint(3, 30) for _ in range(100)]
    ours, theirs = ([words(random, size + random.randint(0, 3)) for size in sizes] for _ in range(2))
    bench.load("\n".join(ours), "sentences", "sw.txt")
    bench.load("\n".join(theirs[3:]), "sentences", "en.txt", language="en")
    bench.load("\n".join([ours[0], ours[50], ours[99]]), "sentences", "test.txt", split="test")
    assert [row["text"] for row in bench.snapshot()["foreign"]] == theirs[3:50] + theirs[51:99]


def test_text_that_the_project_lacks_is_refused_before_the_queue(bench):
    bench.load("Jambo.", "sentences", "a.txt")
    options = Options(texts=["own", "related", "parallel", "synthetic"], related=["kin"])
    for cure, text, kind, language in [
        ("--as sentences --language TAG", "Muraho.", "sentences", "rw"),
        ("--as parallel", "text\ttranslation\nNdiyo.\tYes.\n", "parallel", ""),
        ("--as dictionary", "headword\tgloss\nmpira\tball\n", "dictionary", ""),
    ]:
        with pytest.raises(Refusal, match=cure):
            start(recipe="pretrain", task="", model="", minutes=1, options=options, by=bench.owner)
        bench.load(text, kind, "file.txt", language=language)
    glancing.check(options, bench.owner)
