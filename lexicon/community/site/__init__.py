"""The read-only dictionary at /d/SLUG/."""
