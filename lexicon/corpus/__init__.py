"""Sentences, their translations and their labels."""
