"""ELAN annotation files (`.eaf`)."""

from lexicon.formats.interlinear.elan.reading import read
from lexicon.formats.interlinear.elan.writing import write

__all__ = ["read", "write"]
