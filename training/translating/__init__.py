"""Translating with the dictionary and the grammar: models, pages, files and the command."""
