"""A glance at the project's text, to refuse a run's options before it waits in the queue."""

from lexicon.corpus.models import Sentence, Translation
from lexicon.dictionary.models import Entry
from training.spec.corpora import Texts
from training.spec.languages import written_language
from training.spec.options import Options
from training.spec.rows import ForeignRow, PairRow, TextRow
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, WritingSystem

LINES = 50


def check(options: Options, by: Person) -> None:
    """A project with no text at all is told so by the snapshot's check."""
    if (found := _texts(by)).train:
        found.check(options)


def _texts(by: Person) -> Texts:
    """A few rows of each kind. It errs towards there being some: the snapshot is checked exactly."""
    gate, found = Gate(by, Purpose.TRAIN, scoring=True), Texts([], [])
    has_words = gate.filter(Entry.objects.all()).exists()
    for system in WritingSystem.with_text_only.only("tag", "own"):
        tag, key = system.tag, written_language(system.tag)
        lines = gate.filter(Sentence.objects.filter(writing_system=system)).values_list("text", flat=True)
        if system.own:
            found.train.extend(TextRow(language=tag, text=line) for line in lines[:LINES])
        elif rows := [ForeignRow(language=tag, text=line) for line in lines[:1]]:
            found.foreign[key] = rows
            if has_words:
                found.words[key] = []
    if gate.filter(Translation.objects.all()).exists():
        found.pairs.append(PairRow(language="", text="", translation="", translation_language=""))
    return found
