"""What an XML file's names for languages and recordings come to."""

from collections import Counter
from functools import lru_cache
from pathlib import PureWindowsPath
from urllib.parse import unquote

from lexicon.formats.items import Options
from lexicon.formats.languages import closest
from lexicon.formats.xml.nodes import nfc
from workbench.errors import Refusal
from workbench.writing import tags

SOUND = (".wav", ".mp3", ".flac", ".ogg", ".opus", ".m4a", ".aif", ".aiff")


@lru_cache(maxsize=1024)
def tag(name: str) -> str:
    """The clean tag, or nothing if this is not a language tag."""
    try:
        return tags.clean(name)
    except Refusal:
        return ""


def is_own(name: str, options: Options) -> bool:
    return bool(tag(name) and tag(options.language)) and tags.same_language(tag(name), options.language)


def language(name: str, options: Options) -> str:
    return tag(name) if is_own(name, options) else options.language


def gloss_language(used: Counter[str], options: Options) -> str:
    """The likeliest of the clean tags that a file glosses in."""
    found = [name for name, _ in used.most_common() if name]
    wanted = (closest(name, found) for name in options.gloss_languages)
    return next(filter(None, (*wanted, *found, *options.gloss_languages)), "en")


def file_name(link: str) -> str:
    """The last part of a URL, or of a path on any system."""
    return nfc(PureWindowsPath(unquote(link.partition("#t=")[0]).replace("\0", "")).name)


def title(name: str) -> str:
    return nfc(PureWindowsPath(name).stem)
