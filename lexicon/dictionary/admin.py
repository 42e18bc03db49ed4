from typing import Any

from django.contrib import admin
from django.utils.html import format_html_join

from lexicon.dictionary.models import Entry
from workbench.projects.admin_site import RecordAdmin, site, written
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose


@admin.register(Entry, site=site)
class EntryAdmin(RecordAdmin):
    section, title = "dictionary", "Dictionary"
    empty = "Import a word list, or accept a contributor's word, and it shows here."
    search_fields = ["headword"]

    def get_list_display(self, request: Any) -> Any:
        gate = Gate(request.person, Purpose.SHOW)

        def senses(row: Entry) -> str:
            cells = (
                (sense["pos"], tag, "; ".join(glosses))
                for sense in row.senses(gate)
                for tag, glosses in sense["glosses"].items()
            )
            return format_html_join("", '<div><i class="quiet">{}</i> <bdi lang="{}">{}</bdi></div>', cells)

        return ["word", senses, "origin"]

    def word(self, row: Entry) -> str:
        return written(row.headword, row.writing_system.tag)
