"""Learning from the project's text which of a tokenizer's pieces belong together."""

import io
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import sentencepiece
from tokenizers import Tokenizer

from training.engine.pieces import Parts, Table
from training.engine.spelling import Spelling, is_letter

MIN_COUNT = 4
"""A rarer piece would be seen too seldom to learn a meaning."""
LONGEST = 12
SYMBOLS = 0xF0000
"""SentencePiece reads each of the tokenizer's pieces as one private character, from here on."""
SURPLUS = 3
"""Learn this many times the pieces wanted, since those that gloss-language words could use are dropped."""


@dataclass(frozen=True)
class Learnt:
    parts: Parts
    count: int
    score: float
    """Its log probability."""


def sample(texts: Sequence[str], size: int) -> list[str]:
    """Distinct lines of about `size` characters in all, whatever order the texts come in."""
    lines = sorted({line for text in texts for line in text.splitlines() if line.strip()})
    Random(0).shuffle(lines)
    chosen = []
    for line in lines:
        if size <= 0:
            break
        chosen.append(line[:size])
        size -= len(line)
    return chosen


def learn(
    table: Table, backend: Tokenizer, lines: list[str], spelling: Spelling, most: int
) -> Iterator[Learnt]:
    """Runs of pieces, commonest first. Reading pieces and not letters lets BPE's merges reach them."""
    runs = _runs(table, backend, lines, spelling)
    symbols = {piece: chr(SYMBOLS + n) for n, piece in enumerate(sorted({p for run in runs for p in run}))}
    written = {"".join(map(symbols.__getitem__, run)): count for run, count in runs.items() if len(run) > 1}
    if not written:
        return
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(f"{run}\t{count}" for run, count in written.items()),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=len(symbols) + SURPLUS * most + 3,
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        split_by_unicode_script=False,
        max_sentencepiece_length=LONGEST,
        num_threads=1,
        minloglevel=2,
    )
    learnt = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    counts = Counter[str]()
    for run, count in written.items():
        for start in range(len(run) - 1):
            for end in range(start + 2, min(len(run), start + LONGEST) + 1):
                counts[run[start:end]] += count
    pieces = list(symbols)
    for run in map(learnt.id_to_piece, range(len(learnt))):
        if counts[run] >= MIN_COUNT:
            parts = tuple(pieces[ord(symbol) - SYMBOLS] for symbol in run)
            yield Learnt(parts, counts[run], math.log(counts[run] / max(runs.total(), counts[run] + 1)))


def _runs(table: Table, backend: Tokenizer, lines: list[str], spelling: Spelling) -> Counter[Parts]:
    """The stretches of each word that a new piece may lie in: no foreign letters, digits or punctuation."""
    apart = {token.content for token in backend.get_added_tokens_decoder().values()}

    @cache
    def role(piece: str) -> tuple[bool, bool]:
        text = table.text(piece)
        joins = all(
            spelling.is_own(sign) and (is_letter(sign) or sign in spelling.telling)
            for sign in text.removeprefix(" ")
        )
        return text.startswith(" "), joins and piece not in apart

    runs = Counter[Parts]()
    for encoding in backend.encode_batch(lines, add_special_tokens=False):
        run: list[str] = []
        last = None
        for number, word in zip(encoding.ids, encoding.word_ids, strict=True):
            starts, joins = role(piece := str(backend.id_to_token(number)))
            if run and (starts or not joins or word != last or len(run) >= 10 * LONGEST):
                runs[tuple(run)] += 1
                run = []
            if joins:
                run.append(piece)
            last = word
        if run:
            runs[tuple(run)] += 1
    return runs
