"""Long work: claim, progress, cancel, retry. PostgreSQL is the truth; Celery only carries ids."""
