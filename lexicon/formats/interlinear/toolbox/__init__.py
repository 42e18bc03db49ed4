"""Toolbox and Shoebox interlinear texts."""

from lexicon.formats.interlinear.toolbox.reading import read
from lexicon.formats.interlinear.toolbox.writing import write

__all__ = ["read", "write"]
