import json
from functools import cache
from random import Random

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from transformers import (
    AutoConfig,
    AutoTokenizer,
    BertTokenizer,
    GemmaTokenizer,
    GPT2Tokenizer,
    LlamaTokenizer,
    PreTrainedTokenizerFast,
    Qwen2Tokenizer,
    RobertaTokenizer,
    T5Tokenizer,
    XLMRobertaTokenizer,
)

from training.engine.vocabulary import grow, tokens_a_word, worth
from workbench.errors import Refusal

KEEP = [
    "The kangaroo came to the market, and it's buying a banana (or two).",
    "Mangoes are nice… but the woman didn't pay for 12 of them!",
    'He said: "a well-known café is open" - was it?',
]
UNSEEN = ["Quick  brown foxes jump over [lazy] dogs; why? ﬁne, 3.45%.", " Take\tthe\nbat. "]
ASCII = [chr(code) for code in range(33, 127)]
TEMPLATE = "{% for message in messages %}<|turn|>{{ message.content }}{% endfor %}"


def language(consonants, vowels, marks, signs, seed, count=300):
    """Sentences of one set of made-up words, with punctuation that is spaced in every way."""
    random = Random(0)
    syllables = [c + v + m for c in consonants for v in vowels for m in marks]
    words = ["".join(random.choices(syllables, k=random.randint(1, 3))) for _ in range(60)]
    random = Random(seed)
    return [
        "".join(random.choice(words) + random.choice([" "] * 12 + signs) for _ in range(8))
        + random.choice(words)
        for _ in range(count)
    ]


def nko(seed, count=300):
    signs = [". ", " . ", "-", " (", ") ", '", ', " ߸ ", "  ", " ߁߉ ", " (42%) "]
    return language("ߓߕߘߞߟߡ", "ߊߌߏ", ["", "߫", "߲߬"], signs, seed, count)


def latin(seed, count=300):
    """With what NFKC or an uncased model rewrites: a raised letter, a joiner, accents and a tone number."""
    return language(
        ["k", "ng", "b", "ŋ", "tʰ", "n\u200d"], ["a", "o", "é", "ɔ́"], ["", "", "²"], [], seed, count
    )


def merged(pre_tokenizer, alphabet, specials):
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizer
    trainer = trainers.BpeTrainer(initial_alphabet=alphabet, special_tokens=specials, show_progress=False)
    learner.train_from_iterator([line.replace("é", "e") for line in KEEP], trainer)
    model = json.loads(learner.to_str())["model"]
    return {"vocab": model["vocab"], "merges": list(map(tuple, model["merges"]))}


def byte_level(kind, specials, **settings):
    splitter = pre_tokenizers.ByteLevel(add_prefix_space=False)
    # As SmolLM2's does, it lacks a byte: the first of “߫”'s two is there, and the second is not.
    return kind(**merged(splitter, sorted(set(splitter.alphabet()) - {"«"}), specials), **settings)


def byte_fallback(kind, specials):
    return kind(**merged(pre_tokenizers.Metaspace(), ASCII, specials + [f"<0x{n:02X}>" for n in range(256)]))


def unigram(kind, first, last=(), **settings):
    pieces = merged(pre_tokenizers.Metaspace(), ASCII, [])["vocab"]
    vocab = [(piece, 0.0) for piece in first] + [(piece, -8.0) for piece in sorted(pieces)]
    tokenizer = kind(vocab=vocab + [(piece, 0.0) for piece in last], **settings)
    tokenizer.backend_tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.Replace("\u200d", " ")]
    )
    return tokenizer


def word_piece(**settings):
    words = sorted({*" ".join(KEEP).lower().split(), "…"} - {*ASCII, "café"})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ASCII, *words]
    pieces += [f"##{sign}" for sign in ASCII if sign.isalnum()]
    return BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}, **settings)


MAKERS = {
    "xlm-roberta": lambda: unigram(XLMRobertaTokenizer, ["<s>", "<pad>", "</s>", "<unk>"], ["<mask>"]),
    "t5": lambda: unigram(T5Tokenizer, ["<pad>", "</s>", "<unk>"], extra_ids=3),
    "bert": lambda: word_piece(do_lower_case=False),
    "distilbert": lambda: word_piece(do_lower_case=True),
    "gpt2": lambda: byte_level(GPT2Tokenizer, ["<|endoftext|>"]),
    "qwen2": lambda: byte_level(Qwen2Tokenizer, ["<|endoftext|>"]),
    "roberta": lambda: byte_level(RobertaTokenizer, ["<s>", "<pad>", "</s>", "<unk>"], add_prefix_space=True),
    "llama": lambda: byte_fallback(LlamaTokenizer, ["<unk>", "<s>", "</s>"]),
    "gemma2": lambda: byte_fallback(GemmaTokenizer, ["<pad>", "<eos>", "<bos>", "<unk>"]),
}
every_kind = pytest.mark.parametrize("kind", MAKERS)
both_scripts = pytest.mark.parametrize("script", [nko, latin])


@cache
def base(kind):
    """With a chat template, and tokens numbered after the model's own."""
    tokenizer = MAKERS[kind]()
    tokenizer.add_special_tokens({"extra_special_tokens": [*tokenizer.extra_special_tokens, "<|turn|>"]})
    tokenizer.add_tokens(["<tool>"])
    tokenizer.chat_template, tokenizer.model_max_length = TEMPLATE, 777
    return tokenizer


@cache
def grown(kind, script):
    return grow(base(kind), script(1), pieces=150, keep=KEEP)


def ids(tokenizer, texts):
    return tokenizer(texts, add_special_tokens=False).input_ids


def decoded(tokenizer, texts):
    return [text.removeprefix(" ") for text in tokenizer.batch_decode(ids(tokenizer, texts))]


@every_kind
@both_scripts
def test_new_text_of_the_language_decodes_as_written_from_fewer_tokens(kind, script):
    tokenizer, texts = grown(kind, script).tokenizer, script(2, 50)
    assert decoded(tokenizer, texts) == texts
    letters = grow(base(kind), script(1), pieces=0, keep=KEEP).tokenizer
    assert decoded(letters, texts) == texts
    after, before = (tokens_a_word(each.backend_tokenizer, texts) for each in (tokenizer, letters))
    assert after < 0.85 * before


@every_kind
@both_scripts
def test_old_ids_stay_and_each_new_one_starts_from_its_own_blend_of_them(kind, script):
    old, new = base(kind), grown(kind, script)
    assert old.get_vocab().items() <= new.tokenizer.get_vocab().items()
    assert new.old == len(old)
    assert sorted(new.tokenizer.get_vocab().values()) == list(range(new.old + len(new.blends)))
    for blend in new.blends:
        assert max(blend) < new.old
        assert sum(blend.values()) == pytest.approx(1)
        assert not set(blend) & set(old.all_special_ids)
    learnt = new.blends[-60:]
    assert len({tuple(sorted(blend.items())) for blend in learnt}) > 0.95 * len(learnt)


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_without_learnt_pieces_a_script_that_bytes_spell_is_left_to_them(kind):
    new = grow(base(kind), nko(1), pieces=0, keep=KEEP)
    assert not any("ߊ" in new.tokenizer.decode([number]) for number in range(new.old, len(new.tokenizer)))


@every_kind
def test_a_new_script_leaves_all_english_as_it_was(kind):
    assert grown(kind, nko).tokenizer(KEEP + UNSEEN).data == base(kind)(KEEP + UNSEEN).data
    assert grown(kind, nko).tokenizer(*KEEP[:2]).data == base(kind)(*KEEP[:2]).data


@pytest.mark.parametrize("kind", ["xlm-roberta", "t5"])
def test_a_sign_that_the_base_rewrites_is_kept_only_beside_the_languages_script(kind):
    texts = ["ﬁ… ߓߊ", "ߓߊ (a word or  two) ﬁ…", *nko(1, 30)]
    new = grow(base(kind), texts, pieces=0, keep=KEEP).tokenizer
    assert decoded(new, texts) == texts
    assert ids(new, KEEP + UNSEEN) == ids(base(kind), KEEP + UNSEEN)


@every_kind
def test_latin_pieces_stay_out_of_the_english_given(kind):
    texts = ["kanga bana mango woma zongo zongo"] * 10 + [
        f"{n} kanga bana mango woma zongo" for n in range(10)
    ]
    new = grow(base(kind), texts, pieces=50, keep=KEEP).tokenizer
    assert ids(new, KEEP) == ids(base(kind), KEEP)
    assert len(ids(new, ["a zongo"])[0]) == len(ids(new, ["a"])[0]) + 1


@every_kind
def test_it_reloads_beside_the_bases_config_with_its_template_and_special_tokens(kind, tmp_path):
    old, new = (
        base(kind),
        grow(grown(kind, latin).tokenizer, [*nko(1), "ߓʷߊ"], pieces=50, keep=KEEP).tokenizer,
    )
    new.save_pretrained(tmp_path)
    AutoConfig.for_model(kind).save_pretrained(tmp_path)
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    texts = [*nko(3, 20), *latin(3, 20), "ߓʷߊ"]
    assert decoded(loaded, texts) == texts
    texts += [*KEEP, *UNSEEN, "a<tool>b <|turn|>"]
    assert loaded(texts).data == new(texts).data
    assert loaded.special_tokens_map == old.special_tokens_map
    assert (set(loaded.all_special_ids), loaded.model_max_length) == (set(old.all_special_ids), 777)
    chat = [{"role": "user", "content": KEEP[0]}]
    assert loaded.apply_chat_template(chat) == old.apply_chat_template(chat)


def test_the_same_text_in_any_order_gives_the_same_tokenizer():
    again, first = grow(base("t5"), nko(1)[::-1], pieces=150, keep=KEEP), grown("t5", nko)
    assert again.tokenizer.backend_tokenizer.to_str() == first.tokenizer.backend_tokenizer.to_str()
    assert again.blends == first.blends


@pytest.mark.parametrize("kind", ["t5", "bert", "gpt2", "llama"])
def test_pieces_are_counted_apart_from_letters_and_a_new_letter_starts_near_its_sound(kind):
    letters, more = (grow(base(kind), nko(1), pieces=n, letters="ߛ") for n in (1, 21))
    assert len(more.blends) == len(letters.blends) + 20
    *_, letter = ids(letters.tokenizer, ["ߊߛ"])[0]
    blend = letters.blends[letter - letters.old]
    assert {"s", "##s"} & set(base(kind).convert_ids_to_tokens(list(blend)))


@pytest.mark.parametrize("kind", ["t5", "bert", "gpt2", "llama"])
def test_a_given_word_is_one_piece_that_starts_near_what_it_means(kind):
    new = grow(base(kind), ["a PST"], pieces=0, words={"PST": {"was": 0.7}})
    _, word = ids(new.tokenizer, ["a PST"])[0]
    assert new.blends[word - new.old][ids(base(kind), ["a was"])[0][-1]] == pytest.approx(0.7)


@pytest.mark.parametrize("texts", [[], [""], ["a"], ["?!", "12"]])
def test_a_base_that_lacks_nothing_is_left_alone(texts):
    new = grow(base("bert"), texts, pieces=100)
    assert (new.tokenizer, new.blends) == (base("bert"), [])
    assert worth(base("bert"), texts, 10**6)[0] == 0


def test_a_script_without_spaces_is_read_in_clauses_of_any_length():
    texts = [line.replace(" ", "") * 4 for line in language("กขคงจ", "าะ", ["", "่"], [], 1, 15)]
    assert max(map(len, texts)) > 100
    assert decoded(grow(base("bert"), texts, pieces=50).tokenizer, texts) == texts


def test_pieces_pay_only_if_training_meets_them_often_and_they_shorten_the_text():
    few, short, long = (worth(base("t5"), nko(1), tokens)[0] for tokens in (100, 5000, 10**6))
    assert 0 == few < short < long
    count, reason = worth(base("t5"), [f"{KEEP[0]} {n} ok" for n in range(20)], 10**6)
    assert (count, "would only cut tokens a word" in reason) == (0, True)


def test_a_tokenizer_of_whole_words_is_refused():
    words = PreTrainedTokenizerFast(tokenizer_object=Tokenizer(models.WordLevel({"?": 0}, "?")))
    with pytest.raises(Refusal, match="cannot be given new letters"):
        grow(words, ["ߊ"], pieces=0)
