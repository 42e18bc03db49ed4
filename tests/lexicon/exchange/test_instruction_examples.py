import json

from lexicon.corpus.models import Annotation
from lexicon.exchange.models import Import
from lexicon.exchange.undoing import undo
from training.snapshots.rows import Rows
from training.spec.rows import InstructionRow

HELD, MEANING = "Watoto wanacheza mpira shuleni.", "The children are playing ball at school."
TEMPLATE = "Answer the following question: "


def load(bench, *examples, **choices):
    records = [dict(zip(("prompt", "answer"), example, strict=True)) for example in examples]
    return bench.load(json.dumps(records), "labelled", "examples.json", task="generate", **choices)


def frozen(bench, split="train"):
    rows = [found.row for found in Rows(bench.owner).instructions()]
    return [(row.prompt, row.answer) for row in rows if row.split == split]


def test_a_later_file_corrects_an_answer_and_undoing_puts_it_back(bench):
    first = [("Habari?", "Nzuri."), ("Hali?", "Nzuri.")]
    assert load(bench, *first)["added"] == 2
    report = load(bench, ("Habari?", "Njema."), first[1], ("Jambo?", "Nzuri."))
    assert (report["added"], report["updated"], report["unchanged"]) == (1, 1, 1)
    assert frozen(bench) == [("Habari?", "Njema."), first[1], ("Jambo?", "Nzuri.")]
    undo(Import.objects.last(), by=bench.owner)
    load(bench, ("Habari?", "Salama."))
    for left in (first, []):
        undo(Import.objects.filter(change__undone_by=None).last(), by=bench.owner)
        assert frozen(bench) == left
    assert not list(Rows(bench.owner).texts())


def test_a_test_example_trains_in_no_form_but_its_wording_does(bench):
    kept = [(f"{TEMPLATE}Mvua?", "Ndiyo."), (f"{TEMPLATE}Jua?", "Jibu sahihi ni kweli.")]
    leaks = [(f"{TEMPLATE}je, upo?", "Nipo."), ("Sema.", HELD), (f"Tafsiri “{HELD}”", "Sijui.")]
    load(bench, *kept, *leaks)
    load(bench, ("What do they do?", MEANING), ("Hi?", "Hello."), language="en")
    bench.load(f"text\ttranslation\n{HELD}\t{MEANING}\n", "parallel")
    tests = [(f"{TEMPLATE}Je, upo?", "Ndiyo."), (f"{TEMPLATE}Nini?", HELD)]
    tests += [(f"{TEMPLATE}{number}?", "Jibu sahihi ni kweli.") for number in range(6)]
    load(bench, *tests, split="test")

    assert frozen(bench) == [*kept, ("Hi?", "Hello.")]
    assert frozen(bench, "test") == tests
    rows = bench.snapshot()
    assert (rows["parallel"], rows["labelled"]) == ([], [])


def test_a_pair_that_a_prompt_quotes_is_withheld(bench):
    load(bench, (f"Tafsiri kwa Kiswahili {MEANING}", "Sijui."))
    bench.load(f"text\ttranslation\n{HELD}\t{MEANING}\n", "parallel", split="test")
    assert frozen(bench) == []


def test_an_example_keeps_its_translation_and_its_source(bench):
    table = "prompt,answer,prompt (en),answer (en)\nHabari?,Nzuri.,How are you?,Fine.\n"
    bench.load(table, "labelled", "examples.csv", task="generate")
    ((row, sources, _),) = Rows(bench.owner).instructions()
    rendering = {"language": "en", "prompt": "How are you?", "answer": "Fine."}
    assert row == InstructionRow(language="sw", prompt="Habari?", answer="Nzuri.", translation=rendering)
    assert set(sources) == {Annotation.objects.get().source_id}
