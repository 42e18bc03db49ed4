"""What the cells of a header row mean, and whether a row is a header at all."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from lexicon.formats import languages
from lexicon.formats.items import Options
from lexicon.formats.kinds import COLUMNS, PASS, main_columns, tags_words
from lexicon.formats.tags import UPOS


def _names(text: str) -> list[str]:
    return text.split(", ")


# Where a header has two names for one column, the earlier in its list wins.
_SYNONYMS = {
    "headword": _names(
        "headword, head word, citation form, lemma, lexeme, lexeme form, lx, vernacular, word, entry, term, "
        "form, mot, palabra, palavra, neno, kata"
    ),
    "gloss": _names(
        "gloss, glosses, ge, meaning, translation, definition, sense, glose, traduction, définition, sens, "
        "glosa, traducción, significado, tradução, maana, tafsiri, arti"
    ),
    "pos": _names("pos, part of speech, parts of speech, upos, ps, word class, category, catégorie"),
    "text": _names(
        "text, sentence, transcription, vernacular, utterance, phrase, tweet, review, texte, texto, frase, "
        "sentensi, kalimat"
    ),
    "translation": _names(
        "translation, free translation, meaning, gloss, traduction, traducción, tradução, tafsiri, terjemahan"
    ),
    "token": _names("token, word, form, text, sentence"),
    "pos label": _names("upos, pos, pos tag, part of speech, tag, label, xpos"),
    "ner label": _names("ner, ner tag, entity, bio, iob, tag, label"),
    "classify label": _names("label, category, class, sentiment, topic, intent, tag"),
}
_ASIDES = _names(
    "id, index, no, nr, number, #, note, comment, example, pronunciation, ipa, audio, date, speaker, dialect"
)
_EITHER_SIDE = _names("source, target, src, tgt, source text, target text, original")
_TECHNICAL = _names("headword, head word, gloss, lemma, lexeme, part of speech, upos, index id")
_KNOWN = {name for names in (*_SYNONYMS.values(), _ASIDES, _EITHER_SIDE) for name in names}


@dataclass(frozen=True)
class Heading:
    column: str = ""
    """The column that the cell names; `-` for one that is of no use; empty if the cell does not say."""
    rank: int = 0
    """The lowest wins among headings for one column."""
    language: str = ""
    known: bool = False
    """Whether the cell is evidence that its row is a header."""
    technical: bool = False
    """Whether it is enough evidence alone."""


def headings(cells: list[str], options: Options) -> list[Heading]:
    return [_heading(cell, options) if 0 < len(cell) < 60 else Heading() for cell in cells]


def names_columns(cells: list[str], options: Options) -> bool:
    """Whether two cells name different columns. A word beside its translation (`word`, `neno`) names one."""
    if tags_words(options) and any(cell == "O" or cell in UPOS for cell in cells):
        return False
    pairs = zip(cells, headings(cells, options), strict=True)
    found = {h.column if h.column not in ("", PASS) else cell.casefold() for cell, h in pairs if h.known}
    return len(found) > 1


@lru_cache(maxsize=4096)
def _heading_of(name: str, kind: str, task: str, tags: tuple[str, ...]) -> Heading:
    options = Options(kind, tags[0], tags[1:], task)
    if plain := _plain(name, options):
        return plain
    if language := _language(name, options):
        return language
    # A language beside a column's name: "English gloss", "text (wo)".
    words = name.split()
    for cut in range(1, len(words)):
        left, right = " ".join(words[:cut]), " ".join(words[cut:])
        for one, other in ((left, right), (right, left)):
            if (plain := _plain(one, options)) and (language := _language(other, options)):
                if plain.column in (PASS, "pos", "label"):
                    return plain
                return replace(language, rank=language.rank + 1, known=True, technical=True)
    return Heading()


def _heading(cell: str, options: Options) -> Heading:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", cell))
    name = " ".join(re.sub(r"[-_.:*\\/()\[\]\x00]", " ", spaced).casefold().split())
    return _heading_of(name, options.kind, options.task, (options.language, *options.gloss_languages))


def _plain(name: str, options: Options) -> Heading | None:
    if name not in _KNOWN:
        name = name.removesuffix("s")
    technical = name in _TECHNICAL
    for column in COLUMNS[options.kind]:
        key = {"label": f"{options.task} label", "text": "token" if tags_words(options) else "text"}
        names = _SYNONYMS[key.get(column, column)]
        if name in names:
            rank = 0 if name == "headword" else 100 + names.index(name)
            return Heading(column, rank, known=True, technical=technical)
    if name in _KNOWN or name.endswith(" id"):
        return Heading("" if name in _EITHER_SIDE else PASS, known=True, technical=technical)
    return None


def _language(name: str, options: Options) -> Heading | None:
    """A language's name or tag outranks a general word such as "meaning", if the project uses it."""
    ours = (options.language, *options.gloss_languages)
    spelt = next((tag for tag in ours if tag.casefold().replace("-", " ") == name), "")
    named, tagged = languages.by_name(name), languages.by_tag(name)
    tag = spelt or (tagged if tagged and languages.closest(tagged, ours) else named or tagged)
    if not tag:
        return None
    main = main_columns(options)
    other = main[1] if options.kind in ("dictionary", "parallel") else PASS
    if match := languages.closest(tag, ours):
        column = main[0] if match == options.language else other
        return Heading(column, 10 + 2 * ours.index(match), match, known=True)
    # Most short words are some language's tag.
    if named or len(tag.partition("-")[0]) == 2:
        return Heading(other, 200, tag, known=bool(named) and len(name) > 3)
    return None
