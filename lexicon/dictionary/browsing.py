"""Which entries a list shows: the filters for unfinished work."""

from django.db.models import Q

from workbench.projects.models import Record

FILTERS = {
    "no-gloss": ("No gloss", Q(glossed=False)),
    "no-recording": ("No recording", Q(recorded=False)),
    "not-reviewed": ("Not reviewed", Q(status=Record.Status.DRAFT)),
}
