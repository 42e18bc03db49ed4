"""A Toolbox file into stories."""

import re
from collections.abc import Sequence
from pathlib import PurePath, PureWindowsPath
from typing import Any
from urllib.parse import unquote

from lexicon.documents.interlinear import Item, Phrase, Story
from lexicon.formats.checks import nothing_usable
from lexicon.formats.interlinear import marked
from lexicon.formats.interlinear.lines import forms_of, is_punctuation
from lexicon.formats.interlinear.marked import Field
from lexicon.formats.interlinear.stories import Stories
from lexicon.formats.interlinear.toolbox import records, rules
from lexicon.formats.interlinear.toolbox.bundles import analyse
from lexicon.formats.interlinear.toolbox.mapping import Plan
from lexicon.formats.interlinear.toolbox.rules import FORMAT, Rule
from lexicon.formats.items import Options, Skip
from lexicon.formats.languages import closest
from lexicon.formats.toolbox.lines import DECLARATION
from workbench.writing import tags

EMPTY = "\\"
"""Ends a marker in a kept order whose line had no value."""
_TIME = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,3}):)?(\d{1,6}(?:[.,]\d+)?)")
_SOUND = re.compile(r"(?i)(.+\.(?:wav|mp3|ogg|flac|m4a|mp4))\s+(\S+)\s+(\S+)")


def read(data: bytes, name: str, options: Options, tiers: dict[str, str]) -> Stories:
    fields, notes = marked.fields(data, name, options)
    declared = dict(filter(None, (rules.declared(f.text) for f in fields if f.marker == DECLARATION)))
    plan = Plan([field for field in fields if not field.marker.startswith("_")], declared, tiers, options)
    plan.propose(name)
    header = next((field.text for field in fields if field.marker == "_sh" and not marked.fault([field])), "")
    found = Stories(tiers=plan.tiers(), notes=notes + plan.notes)
    ids: set[str] = set()
    for text in records.texts(plan):
        story = _story(text, plan, PurePath(name).stem, found)
        story.kept[FORMAT]["header"] = header
        if story.id in ids:
            story.kept[FORMAT]["id"], story.id = story.id, ""
        ids.add(story.id)
        found.stories.append(story)
    if not any(story.phrases for story in found.stories):
        raise nothing_usable(name, found.skipped)
    return found


def file_name(link: str) -> str:
    return PureWindowsPath(unquote(link) if link.startswith("file:") else link).name


def _story(text: records.Text, plan: Plan, stem: str, found: Stories) -> Story:
    used = {line.marker for record in text.records for line in record if line.raw}
    story = Story(
        "", _language(plan), _gloss_language([plan.rules[m] for m in plan.rules if m in used], plan)
    )
    kept: dict[str, Any] = {"markers": [[marker, *rule] for marker, rule in plan.rules.items()]}
    story.kept = {FORMAT: kept}
    heading = []
    for line in text.heading:
        if fault := marked.fault([line]):
            found.notes.append(Skip(line.place, fault).note)
        else:
            heading.append(line)
    kept["order"] = _order(heading, plan)
    for line in filter(lambda line: line.raw, heading):
        target = plan.rules[line.marker].target
        if target == "story":
            story.id = line.text
        elif target == "title" and not story.title:
            story.title = line.text
        elif target == "recording" and not story.recording:
            story.recording, kept["link"] = file_name(line.text), line.text
        else:
            story.items.append(_item(line, plan.rules[line.marker]))
    story.title = story.title or story.id or stem
    ids = set()
    for record in text.records:
        if len(record) == 1 and not record[0].text:
            continue  # A marker with no number and no field is an empty line, not a record.
        filled = any(line.raw and plan.rules[line.marker].target != "sentence" for line in record)
        if fault := marked.fault(record) or ("" if filled else "it has no text"):
            found.skipped.append(Skip(record[0].place, fault))
            continue
        phrase, faults = _phrase(record, plan, story)
        # Numbering that starts again within a text cannot tell its sentences apart.
        if phrase.id and phrase.id in ids:
            phrase.kept[FORMAT]["id"], phrase.id = phrase.id, ""
        ids.add(phrase.id)
        story.phrases.append(phrase)
        if faults:
            found.misaligned.append(Skip(record[0].place, "; ".join(faults)))
    return story


def _language(plan: Plan) -> str:
    own = plan.options.language
    named = (rule.lang for rule in plan.rules.values() if rule.target in ("words", "text") and rule.lang)
    return next((tag for tag in named if tags.same_language(tag, own)), own)


def _gloss_language(used: list[Rule], plan: Plan) -> str:
    for targets in (("gloss", "word-gloss"), ("translation",)):
        if present := [rule.lang for rule in used if rule.target in targets]:
            return next(filter(None, (closest(t, present) for t in plan.options.gloss_languages)), present[0])
    return next(iter(plan.options.gloss_languages), "en")


def _order(lines: Sequence[Field], plan: Plan) -> str:
    """The markers as they came. One that is set in columns counts once."""
    order: list[str] = []
    for marker, raw, _ in lines:
        if not plan.rules[marker].level:
            order.append(marker if raw else marker + EMPTY)
        elif marker not in order:
            order.append(marker)
    return " ".join(order)


def _phrase(record: Sequence[Field], plan: Plan, story: Story) -> tuple[Phrase, list[str]]:
    phrase = Phrase("", kept={FORMAT: {"order": _order(record, plan)}})
    faults, in_columns = [], []
    for line in record:
        rule = plan.rules[line.marker]
        if rule.level and rule.target != "text":
            in_columns.append(line)
        elif line.raw and (fault := _set(phrase, line, rule)):
            faults.append(fault)
    if phrase.start is None:
        _time_by_sound(phrase, story)
    if in_columns:
        faults += _analyse(phrase, in_columns, plan, story.gloss_language)
    return phrase, faults


def _set(phrase: Phrase, line: Field, rule: Rule) -> str:
    text = line.text
    if rule.target == "text":
        phrase.text = " ".join(f"{phrase.text} {text}".split()) if rule.level or phrase.text else text
    elif rule.target == "translation":
        phrase.translations[rule.lang] = f"{phrase.translations.get(rule.lang, '')} {text}".lstrip()
    elif rule.target == "sentence":
        phrase.id = text
    elif rule.target == "speaker" and not phrase.speaker:
        phrase.speaker = text
    elif rule.target in ("start", "end") and getattr(phrase, rule.target) is None:
        setattr(phrase, rule.target, _milliseconds(text))
        if getattr(phrase, rule.target) is None:
            phrase.items.append(_item(line, rule))
            return f"\\{line.marker} on {line.place} is not a time such as 12.5 or 00:00:12.500"
    else:
        phrase.items.append(_item(line, rule))
    return ""


def _item(line: Field, rule: Rule) -> Item:
    if rule.target in ("note", "other"):
        return Item(rule.name or "note", line.text, rule.lang)
    return Item(line.marker, line.text)


def _milliseconds(text: str) -> int | None:
    if not (found := _TIME.fullmatch(text)):
        return None
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in found.groups())
    return round((hours * 3600 + minutes * 60 + seconds) * 1000)


def _time_by_sound(phrase: Phrase, story: Story) -> None:
    """Toolbox plays a line such as `\\sound story.wav 9.371 15.509`."""
    for found in filter(None, (_SOUND.fullmatch(item.text) for item in phrase.items if len(item.text) < 500)):
        start, end, name = _milliseconds(found[2]), _milliseconds(found[3]), file_name(found[1])
        if start is not None and end is not None and story.recording in ("", name):
            phrase.start, phrase.end, story.recording = start, end, name
            return


def _analyse(phrase: Phrase, lines: list[Field], plan: Plan, language: str) -> list[str]:
    words, faults = plan.marker("words"), []
    breaks, loose = [], []
    for index, group in enumerate(records.bundles(lines, words or plan.marker("morphemes"))):
        bundle = analyse(group, plan, language)
        phrase.words += bundle.words
        phrase.items += [Item(line.marker, line.text) for line in bundle.loose]
        breaks.append(len(bundle.words))
        loose += [[index, line.raw] for line in bundle.loose]
        faults += bundle.faults
    if not words:
        segments = [[morph.bare for morph in word.morphs] for word in phrase.words]
        for word, form in zip(phrase.words, forms_of(phrase.text, segments), strict=True):
            word.form, word.punctuation = form, is_punctuation(form)
    if not phrase.text:
        phrase.text = " ".join(word.form for word in phrase.words)
        if all(line.marker == words for line in lines if line.raw):
            phrase.words, breaks = [], []
    phrase.kept[FORMAT] |= {key: value for key, value in (("breaks", breaks), ("loose", loose)) if value}
    return faults
