"""How much Kusanya reads. A file past a limit is refused, and a record past one is skipped."""

MAX_BYTES = 200_000_000
MAX_LINES = 5_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_CELLS = 30_000_000
"""Rows times columns of one sheet, up to its last filled cell."""
MAX_COLUMNS = 260
"""Columns after IZ are passed over."""

MAX_TEXT = 20_000
"""Characters in a sentence, a translation or a gloss."""
MAX_HEADWORD = 250
MAX_LABEL = 100
"""Characters in a label, a tag or a part of speech."""
MAX_TURNS = 100
"""In a conversation."""

SAMPLE = 500
"""How many rows decide a file's format and columns."""
