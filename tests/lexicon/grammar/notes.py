"""Short ways to write notes and the texts that they quote."""

from lexicon.grammar import editing
from lexicon.grammar.models import Note
from lexicon.texts.models import Line
from workbench.projects.models import WritingSystem

TEXT = r"""\t Watu wanakula ndizi zote leo.
\m wa-tu wa-na-kula ndizi zote leo
\g PL-person 3PL-PRS-eat banana all today
\l People are eating all the bananas today.
"""


def write(bench, body="", title="Nouns", **values):
    system = WritingSystem.objects.get(own=True)
    return editing.add(
        {"title": title, "body": body, "writing_system_id": system.pk, **values}, by=bench.owner
    )


def edit(bench, note, **values):
    given = {"title": note.title, "body": note.body, **values}
    return editing.save(note, given, version=note.version, by=bench.owner)


def line(bench, **choices):
    bench.load(TEXT, "interlinear", "meal.txt", **choices)
    return Line.objects.get()


def standing():
    notes = Note.objects.exclude(status="deleted").order_by("book", "position", "pk")
    return list(notes.values_list("title", "body"))
