"""Editing many entries at once, after a preview."""
