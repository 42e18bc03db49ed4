"""Interlinear texts, stored a line at a time."""
