"""Counting tokens without the model's tokenizer."""

from collections.abc import Sequence

import regex

from training.spec.chat import Message

# Chat templates add a few tokens to each message, and some add the date or a system message of their own.
TEMPLATE = 64
PAIR = regex.compile(r" ?(?:[a-z][aeiou]|[aeiou][a-z])| [A-Za-z]")


def at_most(messages: Sequence[Message]) -> int:
    """A token for each byte, as with an unknown script, but a plain Latin vowel shares its neighbour's."""
    return TEMPLATE + sum(len(PAIR.sub(".", message.content).encode()) for message in messages)


def at_least(messages: Sequence[Message]) -> int:
    """A token for each word."""
    return sum(len(message.content.split()) for message in messages)
