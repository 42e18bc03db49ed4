"""Writing to the audit log."""

from django.db.models import Model

from workbench.projects.models import AuditEntry, Person


def record(by: Person, action: str, subject: Model, **details: int | str | list[str] | None) -> None:
    """Log an act. The log can never be erased, so `details` are ids, counts and fixed words only."""
    AuditEntry.objects.create(
        person=by,
        action=action,
        subject=str(subject._meta.verbose_name),
        subject_id=subject.pk,
        details=details,
    )
