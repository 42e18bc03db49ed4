"""Answers about grammar, as draft notes."""

from textwrap import shorten
from uuid import UUID

from collection.tasks.accepting.work import Work
from lexicon.formats.grammars import markup
from lexicon.formats.grammars.book import MAX_TITLE
from lexicon.grammar import store
from lexicon.grammar.models import Note
from workbench.writing.text import typed

TITLE = 80


def accept(work: Work) -> UUID:
    shown, said = work.prompt.shown, work.answer.get("text", "")
    cells = [[cell, work.answer[str(n)]] for n, cell in enumerate(shown.parts) if str(n) in work.answer]
    question = typed(shown.text)
    parts = [
        f"> {markup.literal(question)}" if len(question) > MAX_TITLE else "",
        markup.literal(said),
        markup.table([["Meaning", "Form"], *cells]) if cells else "",
    ]
    title = question[:MAX_TITLE] or shorten(said, TITLE, placeholder="") or typed(said[:TITLE])
    note = Note(
        title=title.strip() or "A recording",
        body="\n\n".join(filter(None, parts)),
        writing_system=work.campaign.writing_system,
        dialect=work.dialect,
        source=work.derived,
        status=Note.Status.DRAFT,
    )
    store.save([note], work.change)
    return work.spoken(note.uuid)
