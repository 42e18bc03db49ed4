"""The SIGMORPHON layout: \\t, \\m, \\p, \\g and \\l, with a space between words."""

from lexicon.formats.interlinear.backslash.reading import fits, read
from lexicon.formats.interlinear.backslash.writing import write

__all__ = ["fits", "read", "write"]
