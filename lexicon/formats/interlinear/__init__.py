"""Interlinear texts in files."""
