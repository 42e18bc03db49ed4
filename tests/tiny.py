"""A base model small enough to train in a test."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from tokenizers.pre_tokenizers import BertPreTokenizer
from transformers import (
    BertConfig,
    BertForMaskedLM,
    BertTokenizer,
    GPT2Tokenizer,
    LlamaConfig,
    LlamaForCausalLM,
    T5Config,
    T5ForConditionalGeneration,
    T5Tokenizer,
)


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


def tiny_t5(folder: Path, texts: Iterable[str]) -> Path:
    """Write a random one-layer T5 whose tokenizer knows the words and letters of `texts`, and no others."""
    words = sorted({word for text in texts for word, _ in BertPreTokenizer().pre_tokenize_str(text)})
    pieces = ["<pad>", "</s>", "<unk>", "▁", *sorted(set("".join(words))), *(f"▁{word}" for word in words)]
    pieces += [f"<extra_id_{n}>" for n in range(8)]
    T5Tokenizer(vocab=[(piece, -5.0) for piece in pieces], extra_ids=8).save_pretrained(folder)

    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 128, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
    config = T5Config(
        vocab_size=len(pieces) + 3, feed_forward_proj="gated-gelu", decoder_start_token_id=0, **sizes
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder


def tiny_decoder(folder: Path, texts: Iterable[str]) -> Path:
    """Write a random two-layer Llama whose byte-level tokenizer has learnt `texts`."""
    tokenizer = GPT2Tokenizer().train_new_from_iterator([list(texts)], 600, show_progress=False)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        num_key_value_heads=2,
        max_position_embeddings=256,
        tie_word_embeddings=True,
        initializer_range=0.1,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        **sizes,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        LlamaForCausalLM(config).save_pretrained(folder)
    return folder
