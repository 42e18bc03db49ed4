"""The Corpus page and its tabs."""
