from django.contrib import admin

from collection.phrasebook import catalogue
from collection.phrasebook.forms import LanguageForm, WordingForm
from collection.phrasebook.models import Interface
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.roles import Permission


@admin.register(Interface, site=site)
class InterfaceAdmin(ProjectAdmin):
    section, title, permission = "translations", "App languages", Permission.TRANSLATE
    intro = "Contributors can read the app in English, and in model-written French, Swahili and Arabic."
    empty = "Put the app into your own language, or correct one of those."
    add_form, edit_form = LanguageForm, WordingForm
    list_display = ["language", "tag", "in_your_words"]
    ordering = ("pk",)

    def language(self, row: Interface) -> str:
        return self.link(row)

    def in_your_words(self, row: Interface) -> str:
        english = catalogue.english()
        return f"{len(row.phrases.keys() & english):,} of {len(english):,} phrases"
