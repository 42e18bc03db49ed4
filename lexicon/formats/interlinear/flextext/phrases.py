"""One phrase of a FLEx text, with its words and morphemes."""

from typing import Any

from lexicon.documents.interlinear import BOUNDARIES, Morph, Phrase, Word
from lexicon.formats.interlinear import naming
from lexicon.formats.interlinear.flextext.items import Items, Languages
from lexicon.formats.interlinear.flextext.mapping import (
    END,
    ENTRY,
    ID,
    NOTHING,
    PHRASE_NAMES,
    SENSE,
    START,
    implied,
    is_guess,
)
from lexicon.formats.interlinear.spacing import spaced
from lexicon.formats.xml.nodes import Element, attributes, node


def read_phrase(element: Element, languages: Languages, place: dict[str, Any]) -> Phrase:
    items, values = Items(element, languages, "words"), attributes(element)
    inside = [] if items.inner is None else items.inner[:]
    words = [_word(child, languages) for child in inside if child.tag == "word"]
    phrase = Phrase(
        items.take("txt", languages.own, or_any=not words) or spaced(words),
        id=items.take(ID, languages.gloss, or_any=True) or values.pop("guid", ""),
        words=words,
        speaker="" if values.get("speaker", "") in ("", *NOTHING) else values.pop("speaker"),
        start=_time(values, START),
        end=_time(values, END),
    )
    for tag in dict.fromkeys(languages.tag(given.lang) for given in items.given if given.type == "gls"):
        if naming.tag(tag) and (translation := items.take("gls", tag)):
            phrase.translations[tag] = translation
    phrase.items = items.rest(PHRASE_NAMES)
    milestones = [node(child) for child in inside if child.tag != "word"]
    phrase.kept = items.kept(attributes=values, milestones=milestones, **place)
    return phrase


def _time(values: dict[str, str], name: str) -> int | None:
    value = values.get(name, "")
    return int(values.pop(name)) if value.isdecimal() and len(value) < 11 else None


def _word(element: Element, languages: Languages) -> Word:
    items = Items(element, languages, "morphemes")
    analysis = {} if items.inner is None else attributes(items.inner)
    word = Word(items.take("txt", languages.own, or_any=True), guess=is_guess(analysis))
    for child in () if items.inner is None else items.inner[:]:
        parts = Items(child, languages)
        word.guess |= any(given.is_guess for given in parts.given)
        word.morphs.append(_morph(parts, attributes(child)))
    if not word.form:
        word.punctuation = any(given.type == "punct" for given in items.given)
        joined = "".join(morph.bare for morph in word.morphs)
        word.form = items.take("punct", languages.own, or_any=True) or joined
    if gloss := items.find("gls", languages.gloss):
        approved = not word.guess and any(morph.gloss for morph in word.morphs)
        # FLEx can guess a word's gloss on top of morphemes that a person approved.
        word.gloss = items.read_as(
            "gls", languages.gloss, "" if approved and gloss.is_guess else gloss.text, gloss
        )
        word.guess |= gloss.is_guess and not approved
    word.pos = items.take("pos", languages.gloss, or_any=True)
    word.items = items.rest()
    values = attributes(element)
    word.kept = items.kept(form=values and word.form, attributes=values, analysis=analysis)
    return word


def _morph(items: Items, values: dict[str, str]) -> Morph:
    own, language = items.languages.own, items.languages.gloss
    bound = "*" if values.get("type", "").startswith("bound") else ""
    if form := items.find("txt", own, or_any=True):
        morph = Morph(items.read_as("txt", own, form.text.removeprefix(bound) or form.text, form))
    else:
        morph = Morph(
            next((given.text.removeprefix(bound) for given in items.given if given.type == "cf"), "")
        )
    if gloss := items.find("gls", language):
        bare = gloss.text.strip(BOUNDARIES) or gloss.text
        if bare in NOTHING:
            items.read_as("gls", language, "", gloss)
        else:
            # An irregular form is glossed as its stem, with what its variant type adds on either side.
            before, after = items.find("glsPrepend", language), items.find("glsAppend", language)
            whole = (before.text if before else "") + bare + (after.text if after else "")
            morph.gloss = items.read_as("gls", language, whole, *filter(None, (before, gloss, after)))
    morph.pos = items.take("msa", language, or_any=True)
    morph.entry = items.take(ENTRY, language, or_any=True)
    morph.sense = items.take(SENSE, language, or_any=True)
    morph.items = items.rest()
    values = {} if values == implied(morph) else values
    morph.kept = items.kept(form=values and morph.form, attributes=values)
    return morph
