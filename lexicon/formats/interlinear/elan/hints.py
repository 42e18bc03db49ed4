"""What a tier's name and content suggest."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from statistics import fmean

import regex

from lexicon.documents.interlinear import BOUNDARIES
from lexicon.formats import languages
from lexicon.formats.interlinear import naming
from lexicon.formats.interlinear.elan.document import Document
from lexicon.formats.interlinear.elan.model import Tier
from lexicon.formats.interlinear.flextext.mapping import NAMES
from lexicon.formats.items import Options
from lexicon.formats.xml.nodes import children

_SAMPLE = 100
_NAMES = {
    "note": "note notes nt comment comments cmt com nota notas commentaire comentario comentarios remarks "
    "комментарий комментарии примечание catatan",
    "literal": "lit literal literally lt",
    "translation": "ft fte ftn ftr tf tfe tfn fe fn f tl translation translations transl trad free "
    "traduction traducción traduccion tradução traducao übersetzung перевод terjemahan tafsiri",
    "gloss": "ge gn gr gl gls g gloss glosses glossing glosa glosas glose gloses глоссы",
    "pos": "ps pos p msa rx cat category",
    "other": "lemma lemmas lexeme cf gesture gestures gaze syllable syllables phones title topic",
    "ref": "ref reference segnum id number nr",
    "morphemes": "mb m md morph morphs morpheme morphemes morfema morfemas morphème morphèmes морфемы",
    "words": "word words wd w mot mots palabra palabras palavra palavras token tokens tok wort слова kata",
    "sound": "fon phon ph phonetic phonetics phonemic phonol phonet ipa",
    "text": "tx txt t text texte texto transcription transcript transcripción transcripcion transcrição trs "
    "orth ortho orthography orthographic utterance utterances utt sentence sentences phrase phrases speech "
    "текст транскрипция transkription teks",
    "speaker": "speaker participant locuteur hablante",
}
_HINTS = {hint: frozenset(names.split()) for hint, names in _NAMES.items()}
_FLEX = re.compile(r"(?:.*_)?(interlinear-text|paragraph|phrase|word|morph)(?:-([A-Za-z]+)(?:-(.+))?)")
_FLEX_HINTS = {
    "phrase-txt": "text",
    "phrase-gls": "translation",
    "phrase-segnum": "ref",
    "word-txt": "words",
    "morph-txt": "morphemes",
    "gls": "gloss",
    "pos": "pos",
    "msa": "pos",
    "note": "note",
}
_WIDER = frozenset("en fr es pt ru de id ms zh ar sw tpi nl it hi ne ja tr fa th vi bi am".split())  # noqa: SIM905
_TOKEN = regex.compile(r"\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+(?!\p{Ll})")
_ABBREVIATION = re.compile(r"[-=.][123]?[A-Z]{2}")


@dataclass
class Clues:
    tier: Tier
    document: Document
    options: Options
    forced: str = ""
    """The role that the user gave it."""

    @cached_property
    def flex(self) -> re.Match[str] | None:
        """The level, type and language in a name that ELAN gave to a line from FLEx."""
        found = _FLEX.fullmatch(self.tier.name.partition("@")[0])
        return found if found and (found[3] or found[2] in ("txt", "gls")) else None

    @cached_property
    def tokens(self) -> list[str]:
        return _tokens(self.tier.base)

    @cached_property
    def hint(self) -> str:
        if self.forced:
            return self.forced
        if self.flex:
            return _FLEX_HINTS.get(f"{self.flex[1]}-{self.flex[2]}") or _FLEX_HINTS.get(self.flex[2], "other")
        if hint := _hint(self.tokens):
            return hint
        if self.named_language:
            return "text" if naming.is_own(self.named_language, self.options) else "translation"
        # ELAN's own type is called `default-lt`, and people reuse one type of text for any tier.
        hint = _hint(_tokens(self.tier.attributes.get("LINGUISTIC_TYPE_REF", "").removesuffix("-lt")))
        return "" if hint in ("text", "gloss", "ref") else hint

    @property
    def item(self) -> str:
        """Its name as a further tier."""
        if self.flex and self.flex[1] in ("phrase", "word", "morph"):
            return NAMES.get(self.flex[2], self.flex[2])
        return "literal" if self.hint == "literal" else self.tier.base

    @cached_property
    def named_language(self) -> str:
        """Most short words are some language's code, so only the likely languages count."""
        if self.flex:
            return naming.tag(self.flex[3] or "")
        hint = _hint(self.tokens)
        rest = [token for token in self.tokens if token not in _HINTS.get(hint, ())]
        for token in rest:
            tag = naming.tag(languages.by_tag(token) or languages.by_name(token))
            expected = languages.closest(tag, (self.options.language, *self.options.gloss_languages))
            if tag and (
                expected or tag in _WIDER or (hint == "translation" and rest == [token] and len(token) > 2)
            ):
                return tag
        return "en" if self.tokens in (["fte"], ["tfe"], ["fe"]) else ""

    @property
    def language(self) -> str:
        return self.named_language or naming.tag(self.tier.attributes.get("LANG_REF", ""))

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Some of its values, each with its parent's."""
        filled = [pair for pair in self.document.annotations[self.tier.name] if pair[0].value.strip()]
        spread = filled[:: len(filled) // _SAMPLE + 1]
        return [(one.value.strip()[:200], parent.value[:200] if parent else "") for one, parent in spread]

    @property
    def values(self) -> list[str]:
        return [value for value, _ in self.pairs]

    @property
    def count(self) -> int:
        return len(self.document.annotations[self.tier.name])

    @property
    def length(self) -> float:
        """Words in a value."""
        return _mean([len(value.split()) for value in self.values])

    @property
    def signs(self) -> float:
        return _mean([sum(map(value.count, BOUNDARIES)) for value in self.values])

    @property
    def has_affixes(self) -> bool:
        return _mean([value != value.strip(BOUNDARIES) for value in self.values]) > 0.15

    @property
    def has_abbreviations(self) -> bool:
        return _mean([bool(_ABBREVIATION.search(value)) for value in self.values]) > 0.5

    @property
    def is_numbering(self) -> bool:
        return _mean([value[-1].isdigit() and len(value.split()) < 3 for value in self.values]) > 0.8

    @property
    def is_coded(self) -> bool:
        """Whether its values are labels from a list."""
        type = self.tier.attributes.get("LINGUISTIC_TYPE_REF")
        listed = any(
            one[1].get("LINGUISTIC_TYPE_ID") == type and one[1].get("CONTROLLED_VOCABULARY_REF")
            for one in children(self.document.shell, "LINGUISTIC_TYPE")
        )
        return listed or (self.length < 1.2 and len(set(self.values)) * 5 < len(self.values))

    @property
    def is_quoting(self) -> bool:
        """Whether its values are pieces of its parent's."""
        return _mean([value.strip(BOUNDARIES).lower() in above.lower() for value, above in self.pairs]) > 0.5

    @property
    def resembles_parent(self) -> bool:
        ratios = [
            SequenceMatcher(None, value.lower(), above.lower()).ratio() for value, above in self.pairs[:20]
        ]
        return _mean(ratios) > 0.55


def _tokens(name: str) -> list[str]:
    return [token.lower() for token in _TOKEN.findall(regex.sub(r"(?<=\p{Ll})T$", "", name))]


def _hint(tokens: list[str]) -> str:
    """A name of one letter counts only alone: beside others, it is a speaker's."""
    usable = [token for token in tokens if len(token) > 1 or len(tokens) == 1]
    return next((hint for hint, names in _HINTS.items() if not names.isdisjoint(usable)), "")


def _mean(numbers: list[float] | list[int] | list[bool]) -> float:
    return fmean(numbers) if numbers else 0.0
