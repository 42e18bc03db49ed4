"""The error that people are meant to read."""


class Refusal(Exception):
    """Kusanya will not or cannot do this. The message is one sentence that names the cause and the cure."""
