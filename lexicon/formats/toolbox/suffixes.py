"""The language that a marker's side or suffix stands for."""

import re
from contextlib import suppress
from functools import lru_cache

import langcodes

from lexicon.formats.items import Options
from lexicon.formats.languages import by_name, closest

UNKNOWN = "und"

# FieldWorks abbreviates a language's name, so `Mal` is no ISO code: it is Malay as often as Malayalam.
_WIDESPREAD = re.findall(
    r"\w+",
    "am ar bi bn de en es fa fil fr ha hi id it ja km ko lo mg ml mn ms my ne nl pt ru sw ta th tl tpi tr "
    "ur vi zh",
)


def of_side(side: str, options: Options) -> str:
    glosses = list(options.gloss_languages)
    first = glosses[0] if glosses else UNKNOWN
    if len(glosses) > 1 and closest("en", glosses[1:2]):
        glosses[:2] = glosses[1], glosses[0]
    return {
        "v": options.language,
        "e": closest("en", glosses) or "en",
        "g": first,
        "n": glosses[1] if len(glosses) > 1 else UNKNOWN,
        "r": glosses[2] if len(glosses) > 2 else f"{UNKNOWN}-x-regional",
        "u": UNKNOWN,
    }.get(side, "")


def of_suffix(suffix: str, options: Options) -> str:
    """The suffix's language where there is no doubt of it, or else a private tag made of the suffix."""
    project = (options.language, *options.gloss_languages)
    word = suffix.lower()
    if exact := [tag for tag in project if tag.lower() == word]:
        return exact[0]
    if "-" in word and langcodes.tag_is_valid(suffix):
        return langcodes.standardize_tag(suffix)
    for tags in (project, _WIDESPREAD):
        matches = {closest(tag.split("-")[0], tags) or tag for tag in tags if _abbreviates(word, tag)}
        if matches:
            return matches.pop() if len(matches) == 1 else _private(UNKNOWN, word)
    if suffix[0].islower() and len(word) <= 3 and langcodes.tag_is_valid(suffix):
        return langcodes.standardize_tag(suffix)
    return (by_name(word) if len(word) > 3 else "") or _private(UNKNOWN, word)


def of_vernacular(suffix: str, main: bool, options: Options) -> str:
    """The writing system of a suffix that headwords have. `main` marks the first such suffix."""
    if closest(suffix, [options.language]):
        return of_suffix(suffix, options)
    if suffix.lower() == "ipa":
        return str(langcodes.get(options.language).update_dict({"variants": ["fonipa"]}))
    return options.language if main else _private(options.language, suffix.lower())


def _private(tag: str, word: str) -> str:
    return f"{tag}{'' if 'x' in tag.split('-') else '-x'}-{re.sub('[^a-z0-9]', '', word)[:8] or 'other'}"


def _abbreviates(word: str, tag: str) -> bool:
    codes, names = _spellings(tag)
    return word in codes or (len(word) > 2 and any(name.startswith(word) for name in names))


@lru_cache(maxsize=256)
def _spellings(tag: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    with suppress(ValueError, LookupError):
        language = langcodes.Language.make(langcodes.get(tag).language)
        codes = (str(language), language.to_alpha3(), language.to_alpha3("B"))
        return codes, (language.display_name().lower(), language.autonym().lower())
    return (), ()
