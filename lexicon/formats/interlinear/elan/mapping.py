"""What each tier is taken for: what the user says, or the export that made the file, or a proposal."""

from collections import Counter

from lexicon.formats import languages
from lexicon.formats.interlinear import naming, stories
from lexicon.formats.interlinear.elan import model
from lexicon.formats.interlinear.elan.document import Document
from lexicon.formats.interlinear.elan.hints import Clues
from lexicon.formats.interlinear.elan.model import Remarks, Tier
from lexicon.formats.interlinear.elan.proposing import Proposal, anchor_of
from lexicon.formats.items import Options
from lexicon.formats.table import quote
from workbench.errors import Refusal
from workbench.writing import tags

_FIELDS = {"text": model.TEXT, "translation": model.TRANSLATION, "speaker": model.SPEAKER, "pos": model.POS}
_UNITS = (model.WORDS, model.MORPHEMES)
_GLOSSES = ("gloss", "word-gloss")


def assign(
    document: Document, options: Options, given: dict[str, str], remarks: Remarks, found: stories.Stories
) -> tuple[str, str]:
    """Set the role, field and language of every tier. Returns the text's language and gloss language."""
    forced = _overrides(document, given, found)
    clues = {
        name: Clues(tier, document, options, forced.get(name, ("", ""))[0])
        for name, tier in document.tiers.items()
    }
    roles = Proposal(document, clues).roles
    settled: dict[str, str] = {}
    for name, tier in document.tiers.items():
        role, field, lang = remarks.tiers.get(name, ("", "", ""))
        sound = role in stories.ROLES and field and (naming.tag(lang) or field != model.TRANSLATION)
        if sound and forced.get(name, (role, "")) in ((role, ""), (role, lang)):
            tier.role, tier.lang = role, lang
            settled |= {} if field in _UNITS else {name: field}
        else:
            tier.role, tier.lang = forced.get(name, (roles.get(name, "other"), ""))
            named = clues[name].language
            if tier.role in (*_GLOSSES, "translation"):
                tier.lang = tier.lang or ("" if naming.is_own(named, options) else named)
            elif tier.role in ("note", "other"):
                tier.lang = tier.lang or clues[name].named_language
    _anchor(document)
    gloss = _gloss_language(document, clues, options, remarks)
    for name, tier in document.tiers.items():
        field = _field(document, tier, clues[name])
        tier.field = field if field in _UNITS else settled.get(name, field)
        if tier.role in (*_GLOSSES, "translation"):
            tier.lang = tier.lang or gloss
        if count := clues[name].count:
            found.tiers.append(
                stories.Tier(name, tier.role, tier.lang, count, "".join(clues[name].values[:1]))
            )
    named_by = (
        clues[name].language for name, tier in document.tiers.items() if tier.role in ("text", "words")
    )
    return naming.language(remarks.language or next(filter(None, named_by), ""), options), gloss


def _overrides(
    document: Document, given: dict[str, str], found: stories.Stories
) -> dict[str, tuple[str, str]]:
    """`tx` stands for `tx@A` and `tx@B` too, unless they have their own."""
    forced: dict[str, tuple[str, str]] = {}
    for marker, target in given.items():
        role, _, tag = (part.strip() for part in target.partition(":"))
        if role not in stories.ROLES:
            raise Refusal(f"{quote(role)} is not a role for a tier: use one of {', '.join(stories.ROLES)}.")
        names = [name for name, tier in document.tiers.items() if marker in (name, tier.base)]
        if not names:
            found.notes.append(f"There is no tier {quote(marker)} to map.")
        lang = tags.clean(tag) if tag else ""
        forced |= {name: (role, lang) for name in names if name == marker or name not in given}
    return forced


def _above(document: Document, tier: Tier) -> list[Tier]:
    line = []
    while tier.parent:
        line.append(tier := document.tiers[tier.parent])
    return line


def _cuts(tier: Tier) -> bool:
    return tier.role in ("words", "morphemes") and tier.kind not in ("", model.ASSOCIATION)


def _anchor(document: Document) -> None:
    tiers = document.tiers.values()
    starts = [tier for tier in tiers if tier.role == "text"]
    for start in (*starts, *(document.tiers[tier.parent] for tier in tiers if _cuts(tier))):
        anchor = anchor_of(document, start)
        holds_another = any(one.anchor and anchor in _above(document, one) for one in tiers)
        if not holds_another and not any(one.anchor for one in _above(document, anchor)):
            anchor.anchor = True
            anchor.speaker = anchor.speaker or start.speaker


def _field(document: Document, tier: Tier, clues: Clues) -> str:
    above = _above(document, tier)
    level = next((one for one in above if one.is_unit), None)
    inside = level.field if level else ""
    if _cuts(tier) and any(one.anchor for one in above):
        if not inside or (inside, tier.role) == (model.WORDS, "morphemes"):
            return model.WORDS if tier.role == "words" else model.MORPHEMES
    elif tier.role in ("words", "morphemes") and inside != model.MORPHEMES:
        return model.MORPHEME_LINE
    if tier.role in _GLOSSES:
        lined = (
            level is not None
            and tier.role == "gloss"
            and inside == model.WORDS
            and any(
                one.role == "morphemes" and not _cuts(one) and level in _above(document, one)
                for one in document.tiers.values()
            )
        )
        return model.GLOSS_LINE if lined or not inside else model.GLOSS
    return "note" if tier.role == "note" else _FIELDS.get(tier.role, clues.item)


def _gloss_language(document: Document, clues: dict[str, Clues], options: Options, remarks: Remarks) -> str:
    """A translation that names no language is in one of the project's that no other tier has taken."""
    filled = [tier for tier in document.tiers.values() if clues[tier.name].values]
    translations = [tier for tier in filled if tier.role == "translation"]
    taken = [tier.lang for tier in translations if tier.lang]
    free = [tag for tag in options.gloss_languages if not languages.closest(tag, taken)]
    for tier in translations:
        sample = " ".join(clues[tier.name].values)
        tier.lang = tier.lang or min(free, key=lambda tag: not languages.written_in(sample, tag), default="")
    glosses = [tier for tier in filled if tier.role in _GLOSSES]
    used = Counter(naming.tag(tier.lang) for tier in glosses)
    if not glosses and naming.tag(remarks.gloss_language):
        used[naming.tag(remarks.gloss_language)] = 1
    elif not glosses or "" in used:
        used = Counter(naming.tag(tier.lang) for tier in translations)
    elif naming.tag(remarks.gloss_language) in used:
        used[naming.tag(remarks.gloss_language)] = len(filled) + 1
    return naming.gloss_language(used, options)
