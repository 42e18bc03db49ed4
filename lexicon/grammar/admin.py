from django.contrib import admin
from django.utils.html import format_html, format_html_join

from lexicon.grammar.models import Note
from workbench.projects.admin_site import RecordAdmin, site, written


@admin.register(Note, site=site)
class NoteAdmin(RecordAdmin):
    section, title = "grammar", "Grammar"
    intro = "What speakers have said about the grammar."
    empty = "Open a campaign with grammar questions or forms to fill in, and its accepted answers show here."
    list_display = ["subject", "answer", "dialect", "origin"]
    list_select_related = ["source", "writing_system", "dialect"]
    search_fields = ["title", "body"]

    def subject(self, row: Note) -> str:
        return format_html('<span dir="auto">{}</span>', row.title)

    def answer(self, row: Note) -> str:
        tag = row.writing_system.tag
        cells = ((cell, written(form, tag)) for cell, form in row.paradigm)
        forms = format_html_join("", '<dt dir="auto">{}</dt><dd>{}</dd>', cells)
        if forms:
            return format_html('<dl class="facts">{}</dl>', forms)
        return format_html('<div class="lines" dir="auto">{}</div>', row.body) if row.body else "A recording"
