from typing import Any

from django.contrib import admin
from django.db.models import Prefetch, Q
from django.utils.html import format_html_join

from lexicon.corpus.models import Sentence, Translation
from workbench.projects.admin_site import RecordAdmin, site, written
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose
from workbench.writing.text import normalise


@admin.register(Sentence, site=site)
class SentenceAdmin(RecordAdmin):
    section, title = "sentences", "Sentences"
    empty = "Import running text or translations, or accept a contributor's sentence, and it shows here."
    list_display = ["sentence", "translation", "origin"]
    search_fields = ["text"]

    def get_queryset(self, request: Any) -> Any:
        pairs = Translation.objects.select_related("translation__writing_system")
        shown = Prefetch("translations", Gate(request.person, Purpose.SHOW).filter(pairs))
        return super().get_queryset(request).filter(writing_system__own=True).prefetch_related(shown)

    def get_search_results(self, request: Any, queryset: Any, search_term: str) -> Any:
        if not (wanted := normalise(search_term)):
            return queryset, False
        pairs = Translation.objects.filter(translation__text__icontains=wanted)
        translated = Gate(request.person, Purpose.SHOW).filter(pairs).values("sentence")
        return queryset.filter(Q(text__icontains=wanted) | Q(pk__in=translated)), False

    def sentence(self, row: Sentence) -> str:
        return written(row.text, row.writing_system.tag)

    def translation(self, row: Sentence) -> str:
        others = [pair.translation for pair in row.translations.all()]
        cells = ((other.writing_system.tag, other.text) for other in others)
        return format_html_join("", '<div lang="{}" dir="auto">{}</div>', cells)
