"""Which characters are the language's own, and a tokenizer's steps mended so that it keeps them."""

import string
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import icu
import regex
from transformers.models.qwen2.tokenization_qwen2 import PRETOKENIZE_REGEX as QWEN2_WORDS

MAIN_SHARE = 0.05
"""A script with less of a text's letters is only quoted in it."""
WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d]+")
EXTRA_SPACE = "␣"
NEAR = 200
"""Characters. A sign so close to the language's own script, in one line, is part of its text."""
SHIELDS = 0x50000
"""Unassigned code points, which no normaliser touches. BERT's drops the private ones."""
GPT2_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"

Spec = dict[str, Any]
"""A `tokenizer.json`, or one step of it."""


class Spelling:
    """How the language's text differs from gloss-language text, which must tokenise as it did."""

    def __init__(self, texts: Iterable[str], letters: str, keep: Sequence[str]) -> None:
        counts, kept = Counter("".join(texts) or letters), "\n".join(keep)
        self.signs = {sign for sign in {*counts, *letters} if not sign.isspace()}
        self.scripts = _main_scripts(counts)
        self.own = {sign for sign in self.signs if self.is_own(sign)}
        apart = self.scripts - _main_scripts(Counter(kept)) - {"Latn"}
        self.telling = {sign for sign in self.own if _script(sign) in apart}
        """The characters that show a text to be in the language: none if it shares the glosses' script."""
        self.shared = {*string.printable, *kept} - self.telling
        self._kept_words = sorted(set(WORD.findall(_bare(kept))))

    def is_own(self, sign: str) -> bool:
        script = _script(sign)
        return script in self.scripts or (script in ("Zinh", "Zyyy") and is_letter(sign))

    def allows(self, piece: str) -> bool:
        """Whether a piece, with a space before it if it starts a word, stays out of gloss-language words."""
        if any(sign not in self.shared and self.is_own(sign) for sign in piece):
            return True
        # Inside a word, some English that `keep` does not show has nearly any short run of letters.
        word = piece.removeprefix(" ")
        if word == piece or not is_letter(word) or not all(map(self.is_own, word)):
            return False
        at = bisect_left(self._kept_words, start := _bare(word))
        return at == len(self._kept_words) or not self._kept_words[at].startswith(start)

    def mend(self, spec: Spec, normalizer: Any) -> set[str]:
        """Change the steps around the model in `spec`, and return the characters that it will then meet."""
        signs = self._shield(spec, normalizer) if normalizer else set(self.signs)
        kind = spec["model"]["type"]
        if kind == "BPE":
            self._join_marks(spec)
        if kind != "BPE" and self.telling and EXTRA_SPACE not in self.signs:
            self._keep_spaces(spec)
            signs.add(EXTRA_SPACE)
        if kind == "WordPiece" and self.telling:
            self._attach_punctuation(spec)
            signs.update(string.punctuation)
        return {sign for sign in signs if not sign.isspace()}

    def _shield(self, spec: Spec, normalizer: Any) -> set[str]:
        """Carry past the normaliser what it would rewrite, so that all other text is normalised as before."""
        bare = {sign: normalizer.normalize_str(sign).strip(" ▁") for sign in sorted(self.signs)}
        uncased = "a" in normalizer.normalize_str("A")
        written = {sign: sign.lower() if uncased else sign for sign in bare}
        hidden = {
            sign: _any_of(sign) + (self._nearby if self.telling and sign not in self.own else "")
            for sign in bare
            if bare[sign] != written[sign] and (self.telling or sign in self.own or sign not in self.shared)
        }
        if hidden:
            # A tokenizer that has grown before has used the first ones.
            shields = {
                sign: chr(n) for n, sign in enumerate(hidden, SHIELDS + len(steps(spec["normalizer"])))
            }
            spec["normalizer"] = _sequence(
                "normalizers",
                *(_replace(pattern, shields[sign]) for sign, pattern in hidden.items()),
                spec["normalizer"],
                *(_replace(_any_of(shields[sign]), written[sign]) for sign in hidden),
            )
        return set("".join((bare | {sign: written[sign] for sign in hidden}).values()))

    @property
    def _nearby(self) -> str:
        """A pattern that holds at places near the language's script."""
        own, between = _any_of(self.telling), rf"[^\n]{{0,{NEAR}}}"
        return f"(?:(?={between}{own})|(?<={own}{between}))"

    def _join_marks(self, spec: Spec) -> None:
        """A byte-level tokenizer ends a word at each tone mark, vowel sign or joiner. Let the word go on."""
        marks = {sign for sign in self.own - self.shared if is_letter(sign) and not sign.isalpha()}
        found = steps(spec["pre_tokenizer"])
        if not marks or not any(step["type"] == "ByteLevel" for step in found):
            return
        # Transformers loads a Qwen2 model's tokenizer with its own steps, whatever was saved.
        if any(step.get("pattern") == {"Regex": QWEN2_WORDS} for step in found):
            return
        mended: list[Spec] = []
        for step in found:
            if step["type"] == "ByteLevel" and step["use_regex"]:
                if step["add_prefix_space"]:
                    mended.append(
                        {"type": "Metaspace", "replacement": " ", "prepend_scheme": "always", "split": False}
                    )
                mended.append(_isolate(GPT2_WORDS))
                step = step | {"use_regex": False, "add_prefix_space": False}
            mended.append(step)
        for step in mended:
            if pattern := step.get("pattern", {}).get("Regex"):
                longer = rf"\p{{L}}[\p{{L}}{_any_of(marks)[1:]}*"
                step["pattern"] = {"Regex": pattern.replace(r"\p{L}+", longer)}
        spec["pre_tokenizer"] = _sequence("pretokenizers", *mended)

    def _keep_spaces(self, spec: Spec) -> None:
        """These models read a run of spaces as one. Near the language's script, the rest become a sign."""
        if (back := _replace(EXTRA_SPACE, " ")) in steps(spec["decoder"]):
            return
        extra = rf"(?<=[^\n]) (?= ){self._nearby}"
        spec["normalizer"] = _sequence("normalizers", _replace(extra, EXTRA_SPACE), spec["normalizer"])
        spec["decoder"] = _sequence("decoders", spec["decoder"], back)

    def _attach_punctuation(self, spec: Spec) -> None:
        """In the language's text only spaces part words, so `##` records where punctuation had none."""
        if spec["pre_tokenizer"] != {"type": "BertPreTokenizer"}:
            return
        whole = rf"\A(?m:.*{_any_of(self.telling)}.*)"
        punctuation = rf"\p{{P}}|{_any_of(string.punctuation)}"
        spec["pre_tokenizer"] = _sequence(
            "pretokenizers", _isolate(f"{whole}|{punctuation}"), {"type": "WhitespaceSplit"}
        )
        for step in steps(spec["decoder"]):
            if step["type"] == "WordPiece":
                step["cleanup"] = False
        # A script without spaces has a whole clause in one word, and a longer word is one unknown token.
        spec["model"]["max_input_chars_per_word"] = 1000


def is_letter(signs: str) -> bool:
    return WORD.fullmatch(signs) is not None


def steps(step: Spec | None) -> list[Spec]:
    if step is None or step["type"] != "Sequence":
        return [step] if step else []
    (inner,) = (value for key, value in step.items() if key != "type")
    return [found for each in inner for found in steps(each)]


@cache
def _script(sign: str) -> str:
    return str(icu.Script.getScript(ord(sign)).getShortName())


def _main_scripts(counts: Counter[str]) -> set[str]:
    scripts = Counter[str]()
    for sign, count in counts.items():
        if sign.isalpha():
            scripts[_script(sign)] += count
    return {script for script, count in scripts.items() if count >= MAIN_SHARE * scripts.total()} - {"Zyyy"}


def _bare(text: str) -> str:
    """As an uncased model reads it."""
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text.lower()))


def _any_of(signs: Iterable[str]) -> str:
    return "[" + "".join(rf"\x{{{ord(sign):x}}}" for sign in sorted(signs)) + "]"


def _sequence(key: str, *parts: Spec | None) -> Spec:
    return {"type": "Sequence", key: [step for part in parts for step in steps(part)]}


def _replace(pattern: str, content: str) -> Spec:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _isolate(pattern: str) -> Spec:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
