"""The one way that notes are written: with their history, and the keys that they are found by."""

from collections.abc import Sequence

from lexicon.grammar import links
from lexicon.grammar.models import Note
from lexicon.texts import keys
from workbench.projects import revisions
from workbench.projects.models import Change
from workbench.projects.scoping import lock
from workbench.writing.folding import folding

LONGEST_WORD = 60


def hold() -> None:
    """Keep out other writers until this transaction ends. Call it before reading what you will change."""
    lock("grammar")


def save(notes: Sequence[Note], change: Change) -> None:
    for note in notes:
        glosses, morphemes = links.found(f"{note.title}\n{note.body}")
        note.gloss_keys = list(dict.fromkeys(map(keys.gloss, note.glosses + glosses)))
        note.form_keys = list(dict.fromkeys(map(keys.form, note.morphemes + morphemes)))
        note.words = " ".join(lexemes(" ".join([note.title, note.body, *note.glosses, *note.morphemes])))
    revisions.revise([note for note in notes if note.pk], change)
    revisions.add([note for note in notes if not note.pk], change)


def lexemes(text: str) -> list[str]:
    """Its words, folded by Kusanya's rules and quoted for PostgreSQL's text search."""
    fold = folding((), ())
    words = {word.strip("'")[:LONGEST_WORD] for token in set(text.split()) for word in fold(token).split()}
    return ["'{}'".format(word.replace("\\", "\\\\").replace("'", "''")) for word in sorted(words - {""})]
