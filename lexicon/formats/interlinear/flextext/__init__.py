"""FLEx interlinear text (`.flextext`)."""

from lexicon.formats.interlinear.flextext.reading import read
from lexicon.formats.interlinear.flextext.writing import write

__all__ = ["read", "write"]
