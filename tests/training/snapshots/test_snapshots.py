import hashlib

import pytest

from training.snapshots.drawing import draw_text
from training.snapshots.freezing import freeze
from training.snapshots.models import Snapshot
from workbench.errors import Refusal
from workbench.projects import files, languages
from workbench.projects.models import Dialect

HELD = "Watoto wanacheza mpira shuleni."


def hold(bench):
    tagged = "Watoto NOUN\nwanacheza VERB\nmpira NOUN\nshuleni NOUN\n. PUNCT\n"
    bench.load(tagged, "labelled", "test.conll", task="pos", split="test")


@pytest.mark.parametrize("held_first", [True, False])
def test_test_text_trains_in_no_form(bench, held_first):
    if held_first:
        hold(bench)
    bench.load(
        f"Jambo.\nWATOTO wanachéza mpira shuleni\nAsante sana. {HELD} Kwaheri.\n", "sentences", "a.txt"
    )
    bench.load(f"text\ttranslation\n{HELD}\tThe children play.\nNdiyo.\tYes.\n", "parallel")
    bench.load(
        "text,label\nThe children play,a\nYes,b\n", "labelled", "en.csv", task="classify", language="en"
    )
    bench.load(f"text,label\n{HELD},a\n", "labelled", "sw.csv", task="classify")
    bench.load(f"headword\tgloss\n{HELD}\tthey play\nmpira\tball\n", "dictionary")
    bench.give(bench.person(), "sentence", "The children play!", "Watoto hucheza.")
    if not held_first:
        hold(bench)

    rows = bench.snapshot()
    assert {row["text"] for row in rows["text"]} == {"Jambo.", "Ndiyo.", "Watoto hucheza."}
    assert [row["translation"] for row in rows["parallel"]] == ["Yes."]
    assert [row["headword"] for row in rows["dictionary"]] == ["mpira"]
    assert [(row["task"], row["split"]) for row in rows["labelled"]] == [
        ("classify", "train"),
        ("pos", "test"),
    ]


def test_a_sentence_in_two_splits_is_scored_in_the_later_one(bench):
    for split in ("train", "test", "dev", "train"):
        bench.load("text,label\nNzuri,good\n", "labelled", "a.csv", task="classify", split=split)
        bench.load("Jambo.", "sentences", "a.txt", split=split)
    rows = bench.snapshot()
    assert [row["split"] for row in rows["labelled"] + rows["text"]] == ["test", "test"]


def test_a_snapshot_is_its_hash(bench, tmp_path):
    bench.load("Jambo.", "sentences", "a.txt")
    first = freeze(tmp_path / "first", by=bench.owner)
    assert freeze(tmp_path / "again", by=bench.owner) == first
    bench.load("Kwaheri.", "sentences", "a.txt")
    assert freeze(tmp_path / "later", by=bench.owner).hash != first.hash

    files.unpack(first.file.open("rb"), stored := tmp_path / "stored")
    digests = {file.stem: hashlib.sha256(file.read_bytes()).hexdigest() for file in stored.iterdir()}
    assert digests == {"manifest": first.hash} | {
        name: p["sha256"] for name, p in first.manifest["parts"].items()
    }


def test_a_refused_snapshot_is_not_kept(bench, tmp_path):
    def refuse(folder):
        raise Refusal("Too little.")

    with pytest.raises(Refusal):
        freeze(tmp_path / "snapshot", by=bench.owner, check=refuse)
    assert not Snapshot.objects.exists()


def test_test_text_is_drawn_once_from_each_dialect_and_spares_translated_sentences(bench):
    languages.save_dialect(Dialect(), name="Kiamu", by=bench.owner)
    bench.load("\n".join(f"Neno {n}" for n in range(50)), "sentences", "a.txt")
    bench.load("text\ttranslation\n" + "".join(f"Jozi {n}\tPair {n}\n" for n in range(50)), "parallel")
    bench.load("\n".join(f"Amu {n}" for n in range(60)), "sentences", "b.txt", dialect="kiamu")
    assert (draw_text(by=bench.owner), draw_text(by=bench.owner)) == (16, 0)
    held = [
        (row["dialect"], row["text"].split()[0]) for row in bench.snapshot()["text"] if row["split"] == "test"
    ]
    assert sorted(held) == [("", "Neno")] * 10 + [("Kiamu", "Amu")] * 6
    assert len(bench.training_text()) == 160 - 16


def test_both_sides_of_a_parallel_test_set_stay_unseen(bench):
    english = "The children are playing football."
    bench.load(f"text\ttranslation\n{HELD}\t{english}\n", "parallel", split="test")
    bench.load(f"text,label\nLook. {english},a\n", "labelled", "en.csv", task="classify", language="en")
    bench.load(f"headword\tgloss\nwanacheza\t{english}\n", "dictionary")
    bench.give(bench.person(), "sentence", english, "Watoto wanacheza kandanda.")
    assert [row["split"] for rows in bench.snapshot().values() for row in rows] == ["test"]
