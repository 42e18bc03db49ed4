"""BCP 47 language tags, private-use ones included."""

import icu
from langcodes import Language, standardize_tag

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


def is_right_to_left(tag: str) -> bool:
    """By the script that the tag names, or else the language's usual one."""
    codes = icu.Script.getCode(Language.get(tag).maximize().script or "Latn")
    return any(icu.Script(code).isRightToLeft() for code in codes)
