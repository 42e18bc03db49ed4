"""Encode sentences for a tagger or classifier, and read its predictions. Nothing is truncated."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import torch

from training.engine.batches import Example, even_parts
from training.engine.model import Model
from training.synthesis.sentence import Sentence


def windows(model: Model, tokens: list[str]) -> list[Example]:
    """The inputs that together cover the words of a sentence, or the one text of a classifier."""
    if model.task == "classify":
        ids = model.tokenizer(tokens[0], add_special_tokens=False).input_ids
        parts = even_parts(ids, model.room) or [[]]
        size = 1 + size_in_words(tokens) // len(parts)
        return [Example(model.framed(part), [0], [], size) for part in parts]

    encoded = model.tokenizer(tokens, is_split_into_words=True, add_special_tokens=False)
    pieces: list[list[int]] = [[] for _ in tokens]
    for word, piece in zip(encoded.word_ids(), encoded.input_ids, strict=True):
        pieces[word].append(piece)
    groups: list[tuple[list[int], list[int]]] = []
    filled = room = model.room
    for word in pieces:
        # A tokenizer drops some characters, such as joiners, but every word needs a place for its tag.
        word = word[:room] or [model.tokenizer.unk_token_id]
        if filled + len(word) > room:
            groups.append(([], []))
            filled = 0
        groups[-1][0].extend(word)
        groups[-1][1].append(1 + filled)
        filled += len(word)
    return [Example(model.framed(ids), starts, [], len(starts)) for ids, starts in groups]


def training_examples(model: Model, sentences: Iterator[Sentence]) -> Iterator[Example]:
    numbers = {label: number for number, label in enumerate(model.labels)}
    for sentence in sentences:
        parts = windows(model, sentence.tokens)
        labels = iter(sentence.labels * (len(parts) if model.task == "classify" else 1))
        for part in parts:
            known = {at: numbers[label] for at in part.positions if (label := next(labels)) is not None}
            yield replace(part, positions=list(known), targets=list(known.values()))


def probabilities(model: Model, sentences: Sequence[list[Example]]) -> list[torch.Tensor]:
    """For each sentence's windows, a row for each word, or for a classifier one row: the windows' mean."""
    found = dict(model.predict(list(chain(*sentences))))
    rows = (found[at].exp() for at in range(len(found)))
    joined = [torch.cat([next(rows) for _ in parts]) for parts in sentences]
    return [table.mean(0, keepdim=True) for table in joined] if model.task == "classify" else joined


def predict(model: Model, sentences: Sequence[list[Example]]) -> list[list[str]]:
    return [[model.labels[n] for n in table.argmax(-1).tolist()] for table in probabilities(model, sentences)]


def size_in_words(tokens: list[str]) -> int:
    """Where a script has no spaces, ten characters count as a word."""
    return sum(max(len(token.split()), len(token) // 10, 1) for token in tokens)
