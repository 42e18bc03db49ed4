"""Encode sentences for a tagger or classifier, and read its predictions. Nothing is truncated."""

from collections.abc import Iterator, Sequence
from itertools import chain

import torch

from training.engine import forward
from training.engine.batches import Labels, even_parts
from training.engine.model import Model
from training.spec.rows import Task
from training.synthesis.sentence import Sentence

TEXTS_FOR_CENTRE = 40


class Windows:
    """Cuts what is too long for the model into inputs that together cover it."""

    def __init__(self, model: Model) -> None:
        self.model, self.room = model, model.base.room
        self.opening = int(model.base.family != "encoder-decoder")
        self.pieces: dict[str, list[int]] = {}

    def of_texts(self, texts: Sequence[str]) -> list[list[Labels]]:
        """For each text, inputs that are one span each."""
        parts = (even_parts(ids, self.room) or [[]] for ids in self.model.encode(texts))
        return [[Labels(ids, [(0, len(ids))], []) for ids in map(self.model.framed, some)] for some in parts]

    def of_words(self, tokens: list[str], first_piece: bool = False) -> list[Labels]:
        """Inputs with a span for each word: all its pieces, or the first."""
        model = self.model
        new = [token for token in tokens if token not in self.pieces]
        # The space tells a byte-level tokenizer that a word begins. A tokenizer drops some characters,
        # such as joiners, but every word needs a place for its tag.
        for token, ids in zip(new, model.encode([f" {token}" for token in new]), strict=True):
            self.pieces[token] = ids[: self.room] or [model.tokenizer.unk_token_id or 0]
        groups: list[tuple[list[int], list[tuple[int, int]]]] = []
        filled = self.room
        for word in map(self.pieces.__getitem__, tokens):
            if filled + len(word) > self.room:
                groups.append(([], []))
                filled = 0
            start = self.opening + filled
            groups[-1][0].extend(word)
            groups[-1][1].append((start, start + (1 if first_piece else len(word))))
            filled += len(word)
        return [Labels(model.framed(ids), spans, []) for ids, spans in groups]


class Labeller:
    def __init__(self, model: Model, task: Task) -> None:
        self.model, self.whole, self.cut = model, task == "classify", Windows(model)

    def windows(self, tokens: list[str]) -> list[Labels]:
        """The inputs that together cover the words of a sentence, or the one text of a classifier."""
        return self.cut.of_texts(tokens)[0] if self.whole else self.cut.of_words(tokens, first_piece=True)

    def examples(self, sentences: Iterator[Sentence]) -> Iterator[Labels]:
        for sentence in sentences:
            parts = self.windows(sentence.tokens)
            labels = iter(sentence.labels * (len(parts) if self.whole else 1))
            for part in parts:
                known = {span: label for span in part.spans if (label := next(labels)) is not None}
                odds = [{label: 1.0} if isinstance(label, str) else label for label in known.values()]
                rows = [[row.get(label, 0.0) for label in self.model.labels] for row in odds]
                yield Labels(part.ids, list(known), rows)

    def size(self, sentences: Sequence[list[str]]) -> int:
        return sum(part.size for tokens in sentences for part in self.windows(tokens))

    def probabilities(self, sentences: Sequence[list[str]]) -> torch.Tensor:
        """A row for each token of each sentence. A classifier's one row is the mean of its windows."""
        windows = [self.windows(tokens) for tokens in sentences]
        found = dict(forward.predict(self.model, forward.label_logits, list(chain(*windows))))
        rows = (found[at].exp() for at in range(len(found)))
        tables = [torch.cat([next(rows) for _ in parts]) for parts in windows if parts]
        tables = [table.mean(0, keepdim=True) for table in tables] if self.whole else tables
        return torch.cat(tables).cpu() if tables else torch.zeros(0, len(self.model.labels))

    def best(self, probabilities: torch.Tensor, sentences: Sequence[list[str]]) -> list[list[str]]:
        tables = probabilities.argmax(-1).split(list(map(len, sentences)))
        return [[self.model.labels[number] for number in table.tolist()] for table in tables]

    def predict(self, sentences: Sequence[list[str]]) -> list[list[str]]:
        return self.best(self.probabilities(sentences), sentences)

    @torch.no_grad()
    def expect(self, examples: Sequence[Labels]) -> None:
        """Start the head at the labels' frequencies, which spares the layers from learning them."""
        prior = (1 + torch.tensor([row for example in examples for row in example.odds]).sum(0)).log()
        self.model.classifier.bias.copy_(prior - prior.mean())
        self.centre_on(examples)

    @torch.no_grad()
    def centre_on(self, examples: Sequence[Labels]) -> None:
        """Fit a classifier to where these texts lie. A tagger's states are spread widely enough."""
        if self.whole and examples:
            states = [forward.span_states(self.model, [example]) for example in examples[:TEXTS_FOR_CENTRE]]
            self.model.classifier.standardise(torch.cat(states))
