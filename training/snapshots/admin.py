from django.contrib import admin

from training.snapshots.models import Snapshot
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.roles import Permission


@admin.register(Snapshot, site=site)
class SnapshotAdmin(ProjectAdmin):
    section, title, permission = "snapshots", "Snapshots", Permission.TRAIN
    intro = "The project's data as it stood when a run began, without anything that may not train."
    empty = "Start a run, and it freezes the first snapshot."
    list_display = ["snapshot", "created_at", "rows"]

    def snapshot(self, row: Snapshot) -> str:
        return str(row)

    def rows(self, row: Snapshot) -> str:
        return row.contents if row.file else "Deleted, because it held work that has been erased"
