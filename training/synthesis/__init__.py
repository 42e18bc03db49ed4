"""Pseudo data: labelled sentences of a gloss language, rewritten with the dictionary's words."""
