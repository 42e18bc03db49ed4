"""A base model small enough to train in a test."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from tokenizers.pre_tokenizers import BertPreTokenizer
from transformers import BertConfig, BertForMaskedLM, BertTokenizer


def tiny_model(folder: Path, texts: Iterable[str]) -> Path:
    """Write a random two-layer BERT masked LM whose tokenizer knows the words and letters of `texts`."""
    words = Counter(word for text in texts for word, _ in BertPreTokenizer().pre_tokenize_str(text))
    letters = sorted({letter for word in words for letter in word})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    pieces += [word for word, _ in words.most_common(2000) if len(word) > 1]
    vocab = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, do_lower_case=False, model_max_length=64).save_pretrained(folder)

    config = BertConfig(
        vocab_size=len(vocab),
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=64,
        # An adapter leaves the output embeddings frozen, so they must start far apart.
        initializer_range=0.1,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertForMaskedLM(config).save_pretrained(folder)
    return folder
