"""Runs and their models: starting, watching, trying and taking out."""
