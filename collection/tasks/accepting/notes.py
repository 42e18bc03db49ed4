"""Answers about grammar, as draft notes."""

from textwrap import shorten
from uuid import UUID

from collection.tasks.accepting.work import Work
from lexicon.grammar.models import Note

TITLE = 80


def accept(work: Work) -> UUID:
    shown, body = work.prompt.shown, work.answer.get("text", "")
    cells = [[cell, work.answer[str(n)]] for n, cell in enumerate(shown.parts) if str(n) in work.answer]
    note = Note(
        title=shown.text or shorten(body, TITLE, placeholder="") or body[:TITLE],
        body=body,
        paradigm=cells,
        writing_system=work.campaign.writing_system,
        dialect=work.dialect,
        source=work.derived,
        status=Note.Status.DRAFT,
    )
    return work.spoken(work.add(note).uuid)
