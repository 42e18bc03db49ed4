"""FLEx interlinear text (`.flextext`)."""

from lexicon.formats.interlinear.flextext.reading import fits, read
from lexicon.formats.interlinear.flextext.writing import write

__all__ = ["fits", "read", "write"]
