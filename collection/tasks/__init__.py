"""Campaigns, assignments, contributions and review."""
