from django.urls import URLPattern, path

from training.mining.pages import aligning, proposals, sending
from training.mining.pages.proposals import PAIRS, WORDS, Section


def _lists(under: str, section: Section) -> list[URLPattern]:
    views = {"sent": proposals.sent, "aside": proposals.aside, "act": proposals.act, "send": sending.send}
    given = {"section": section}
    return [
        path(under, proposals.waiting, given, name=section.name),
        *(
            path(f"{under}{part}/", view, given, name=f"{section.name}-{part}")
            for part, view in views.items()
        ),
    ]


urlpatterns = [
    *_lists("", WORDS),
    *_lists("pairs/", PAIRS),
    path("align/", aligning.choose, name="align"),
    path("align/stored/", aligning.stored, name="align-stored"),
    path("align/<int:pk>/", aligning.page, name="alignment"),
    path("align/<int:pk>/download/", aligning.download, name="alignment-download"),
]
