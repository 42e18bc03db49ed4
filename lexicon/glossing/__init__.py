"""Morphology: segmenting words and ranking their glosses."""
