"""What the name of a marker suggests."""

import re
from collections.abc import Container

from lexicon.formats.items import Options
from lexicon.formats.languages import closest, written_in
from lexicon.formats.toolbox.suffixes import UNKNOWN, of_suffix

_ROWS = {
    "story": "id",
    "title": "name title tit ti",
    "sentence": "ref rf utterance_id block segnum",
    "start": "elanbegin begin start",
    "end": "elanend end",
    "recording": "elanmediaurl",
    "speaker": "elanparticipant sp spk spkr speaker participant",
    "text": "tx t txt text trs utterance orth transcription",
    "words": "mot wd w wrd word words gw",
    "morphemes": "mb m mr mph mrph morph morphs morphemes gramm_units",
    "pos": "ps p pos cat",
    "note": "nt n note notes com cmt comment comments nq",
}
_TARGETS = {name: target for target, row in _ROWS.items() for name in row.split()}
_STEMS = {
    "word-gloss": re.compile(r"(?:wgl|wg)(.*)"),
    "gloss": re.compile(r"(?:rp_gloss|gloss|gls|mgl|gl|ge(?=[-_].)|g)(.*)"),
    "translation": re.compile(r"(?:translation|trans|free|ft|tr(?![a-z])|f(?=.$)|[fl](?=$|[-_]))(.*)"),
}
_INITIALS = {"e": ("en", "es"), "f": ("fr",), "r": ("ru",), "s": ("es",), "d": ("de",), "p": ("pt",)}
_ABBREVIATION = re.compile(r"[A-Z]{2,}")


def target(marker: str) -> str:
    return _TARGETS.get(marker.lower(), "")


def suffix(marker: str, target_: str) -> str | None:
    """What follows the stem of a marker of glosses or translations, or None if it is not one."""
    found = None if target(marker) else _STEMS[target_].fullmatch(marker.lower())
    return found[1] if found else None


def named_language(suffix_: str, sample: str, options: Options) -> str:
    """The language that a suffix stands for, as in \\gf, \\ft_fra or \\gn, or nothing."""
    project = options.gloss_languages
    word = suffix_.lstrip("-_")
    if word == "n":
        likely = [tag for tag in project if not closest("en", [tag])]
    elif len(word) == 1:
        usual = [closest(tag, project) or tag for tag in _INITIALS.get(word, ())]
        likely = [tag for tag in usual if tag in project] + [t for t in project if t[0] == word] + usual
    else:
        tag = of_suffix(word, options) if word else UNKNOWN
        # Three letters are nearly always some language's code: \gram is not in Canela.
        sure = word != suffix_ or tag in project or len(tag) == 2
        return tag if sure and not tag.startswith(UNKNOWN) else ""
    return next((tag for tag in likely if _could_be(sample, tag)), "")


def assumed_language(sample: str, taken: Container[str], options: Options) -> str:
    """For a marker that names no language: the first of the project's that has no marker yet."""
    free = [tag for tag in (*options.gloss_languages, "en") if tag not in taken]
    return next((tag for tag in free if _could_be(sample, tag)), next(iter(free), ""))


def _could_be(sample: str, tag: str) -> bool:
    words = _ABBREVIATION.sub("", sample)
    return written_in(words, tag) or not any(map(str.isalpha, words))
