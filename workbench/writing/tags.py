"""BCP 47 language tags, private-use ones included."""

from functools import lru_cache

import icu
from langcodes import Language, standardize_tag, tag_is_valid

from workbench.errors import Refusal

MAX_TAG = 64


def clean(tag: str) -> str:
    """The tag in its usual spelling: `WO` and `wol` are `wo`."""
    try:
        language = Language.get(tag.strip(), normalize=False)
        if not language.is_valid():
            language = Language.get(standardize_tag(tag.strip()))
        if language.is_valid() and language.language and len(tag) <= MAX_TAG:
            return language.to_tag()
    except ValueError:
        pass
    raise Refusal(
        f"“{tag[:MAX_TAG]}” is not a language tag: use one such as wo or bm-Nkoo, "
        "or qaa-x-name for a language that has no code."
    )


def is_private(language: Language) -> bool:
    code = language.language or ""
    return code.startswith("x-") or (len(code) == 3 and "qaa" <= code <= "qtz")


def name(tag: str) -> str:
    language = Language.get(tag, normalize=False)
    return tag if is_private(language) else language.display_name()


def same_language(first: str, second: str) -> bool:
    """Whether two tags differ only in script, region or spelling."""

    def identity(tag: str) -> tuple[str | None, list[str]]:
        language = Language.get(tag)
        return language.language, (language.private or "").split("-")[:2] if is_private(language) else []

    return identity(first) == identity(second)


@lru_cache(maxsize=1024)
def same_writing(first: str, second: str) -> bool:
    """Whether two tags differ only in region or in naming the usual script, as `con-Latn-EC` and `con`."""

    def spelling(tag: str) -> tuple[object, ...]:
        language = Language.get(tag)
        return language.maximize().script, language.variants, language.private

    if not (tag_is_valid(first) and tag_is_valid(second)):
        return first.lower() == second.lower()
    return same_language(first, second) and spelling(first) == spelling(second)


def is_right_to_left(tag: str) -> bool:
    """By the script that the tag names, or else the language's usual one."""
    codes = icu.Script.getCode(Language.get(tag).maximize().script or "Latn")
    return any(icu.Script(code).isRightToLeft() for code in codes)
