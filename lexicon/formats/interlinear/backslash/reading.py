"""Backslash lines into one story."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import PurePath

from lexicon.documents.interlinear import UNKNOWN, Item, Phrase, Story, Word
from lexicon.formats.checks import nothing_usable
from lexicon.formats.decoding import first_lines
from lexicon.formats.interlinear import marked
from lexicon.formats.interlinear.lines import counted, cut, forms_of, is_punctuation, joined
from lexicon.formats.interlinear.stories import Stories
from lexicon.formats.items import Options, Skip
from lexicon.formats.table import quote
from lexicon.formats.toolbox.lines import MARKER
from workbench.errors import Refusal

FORMAT = "backslash"
MARKERS = ("t", "m", "p", "g", "l")
_PADDED_AFFIX = re.compile(r"^\\m .*(\S {2,}[-=]\w|\w[-=] {2,}\S)", re.MULTILINE)


def fits(text: str) -> bool:
    """Toolbox can use the same markers, but it numbers its sentences or sets affixes in columns."""
    start = "\n" + "\n".join(first_lines(text, 200))
    markers = MARKER.findall(start)
    return markers[:1] == ["t"] and set(markers) <= set(MARKERS) and not _PADDED_AFFIX.search(start)


def read(data: bytes, name: str, options: Options, tiers: dict[str, str]) -> Stories:
    fields, notes = marked.fields(data, name, options)
    if fields[0].marker != "t":
        marked.refuse_dictionary((field.marker for field in fields[:5]), name)
        raise Refusal(f"{name} starts with \\{fields[0].marker}, not with \\t: import it as a Toolbox text.")
    if tiers:
        notes.append("The markers of a backslash file are fixed, so the choices for them were not used.")
    story = Story(PurePath(name).stem, options.language, next(iter(options.gloss_languages), "en"))
    found = Stories([story], notes=notes)
    for record in marked.runs(fields, (index for index, field in enumerate(fields) if field.marker == "t")):
        if fault := marked.fault(record) or ("" if record[0].text else "it has no text"):
            found.skipped.append(Skip(record[0].place, fault))
            continue
        phrase, faults = _phrase(record, story.gloss_language)
        story.phrases.append(phrase)
        if faults:
            found.misaligned.append(Skip(record[0].place, "; ".join(faults)))
    if not story.phrases:
        raise nothing_usable(name, found.skipped)
    return found


def _phrase(record: Sequence[marked.Field], language: str) -> tuple[Phrase, list[str]]:
    phrase, faults = Phrase(record[0].text), []
    lines: dict[str, str] = {}
    for field in record:
        if field.marker in MARKERS and field.marker not in lines:
            lines[field.marker] = field.text
            continue
        phrase.items.append(Item(field.marker, field.text))
        if field.marker in MARKERS:
            faults.append(f"it has a second \\{field.marker}")
    if lines.get("l"):
        phrase.translations = {language: lines["l"]}

    segments = lines.get("m", "").split()
    forms = forms_of(phrase.text, [cut(token)[0] for token in segments]) if segments else phrase.text.split()
    below = {}
    for marker in "gp":
        tokens = lines.get(marker, "").split()
        below[marker] = tokens if len(tokens) == len(forms) else _by_clitics(segments, tokens)
        if tokens and not below[marker]:
            faults.append(f"it has {counted(len(forms), 'word')}, and \\{marker} has {len(tokens)}")
            phrase.items.append(Item(marker, lines[marker]))
    blank = [""] * len(forms)
    for form, parts, gloss, pos in zip(
        forms, segments or blank, below["g"] or blank, below["p"] or blank, strict=True
    ):
        phrase.words.append(_word(form, parts, "" if gloss == UNKNOWN else gloss, pos, faults))
    if phrase.items or lines.get("g") == "":
        phrase.kept = {FORMAT: list(dict.fromkeys(field.marker for field in record))}
    return phrase, faults


def _by_clitics(segments: list[str], tokens: list[str]) -> list[str]:
    """Some files gloss each side of an = as a word. It counts only if their hyphens then pair up."""
    hosts = [token.split("=") for token in segments]
    rest = iter(tokens)
    cells = [" ".join(islice(rest, len(parts))) for parts in hosts]
    paired = all(s.count("-") == cell.count("-") for s, cell in zip(segments, cells, strict=True) if "=" in s)
    return cells if paired and sum(map(len, hosts)) == len(tokens) else []


def _word(form: str, segments: str, gloss: str, pos: str, faults: list[str]) -> Word:
    word = Word(form, gloss=gloss, pos="" if pos == UNKNOWN else pos, punctuation=is_punctuation(form))
    if not segments or (word.punctuation and segments == form):
        return word
    parts, signs = cut(segments)
    meanings, gloss_signs = cut(gloss) if signs else ([gloss], [])
    if gloss_signs == signs and all(parts) and all(meanings):
        word.morphs = joined(parts, signs, ["" if meaning == UNKNOWN else meaning for meaning in meanings])
        word.gloss = ""
    else:
        word.morphs = joined(parts, signs, [""] * len(parts))
        if gloss and gloss_signs != signs and " " not in gloss:
            faults.append(f"the morphemes of {quote(segments)} do not match the glosses {quote(gloss)}")
    classes, class_signs = cut(pos) if signs else ([pos], [])
    if pos and class_signs == signs and all(classes):
        word.pos = ""
        for morph, name in zip(word.morphs, classes, strict=True):
            morph.pos = "" if name == UNKNOWN else name
    return word
