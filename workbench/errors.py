"""The error that people are meant to read."""

import errno

from workbench.phrases import Said

POSTGRESQL_DISK_FULL = "53100"


class Refusal(Exception):
    """Kusanya will not or cannot do this. The message is one sentence that names the cause and the cure.

    One that contributors see is a `phrase`, with `values` for its blanks, so that it can be translated.
    """

    def __init__(self, sentence: str, /, **values: str | int) -> None:
        self.said = Said(sentence, values)
        super().__init__(sentence.format(**values) if values else sentence)


def explain(error: BaseException | None) -> str | None:
    """The sentence for a foreseen error or for one that caused it; None for a fault in Kusanya."""
    if error is None:
        return None
    if isinstance(error, Refusal):
        return str(error)
    full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if full or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL:
        return "The disk is full: free some space and try again."
    return explain(error.__cause__)
