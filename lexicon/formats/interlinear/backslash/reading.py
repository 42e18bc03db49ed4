from collections.abc import Iterator
from pathlib import PurePath

from lexicon.documents.interlinear import Item, Phrase, Story, Word
from lexicon.formats.decoding import decode, first_lines
from lexicon.formats.interlinear.lines import counted, cut, is_punctuation, joined
from lexicon.formats.interlinear.stories import Stories
from lexicon.formats.items import Options, Skip
from lexicon.formats.toolbox.lines import MARKER, Scan, scan


def fits(text: str) -> bool:
    markers = MARKER.findall("\n" + "\n".join(first_lines(text, 200)))
    return markers[:1] == ["t"] and set(markers) <= set("tmpgl")


def read(data: bytes, name: str, options: Options, tiers: dict[str, str]) -> Stories:
    file = scan(decode(data, name, options.encoding))
    story = Story(PurePath(name).stem, options.language, options.gloss_language)
    found = Stories([story])
    for place, lines in _sentences(file):
        phrase = Phrase(lines["t"])
        if lines.get("l"):
            phrase.translations = {story.gloss_language: lines["l"]}
        if faults := _analyse(phrase, lines):
            found.misaligned.append(Skip(place, "; ".join(faults)))
        story.phrases.append(phrase)
    return found


def _sentences(file: Scan) -> Iterator[tuple[str, dict[str, str]]]:
    place, lines = "", dict[str, str]()
    for (marker, value), number in zip(file.lines, file.numbers, strict=True):
        if marker == "t":
            if lines:
                yield place, lines
            place, lines = f"line {number}", {}
        lines[marker] = value
    yield place, lines


def _analyse(phrase: Phrase, lines: dict[str, str]) -> list[str]:
    forms, segments, glosses = (lines.get(marker, "").split() for marker in "tmg")
    faults = []
    if segments and len(segments) != len(forms):
        forms = ["".join(cut(token)[0]) for token in segments]
    if glosses and len(glosses) != len(forms):
        faults.append(f"it has {counted(len(forms), 'word')}, and \\g has {len(glosses)}")
        phrase.items.append(Item("g", lines["g"]))
        glosses = []
    for index, form in enumerate(forms):
        word = Word(form, punctuation=is_punctuation(form))
        gloss = glosses[index] if glosses else ""
        word.gloss = gloss
        if segments and not (word.punctuation and segments[index] == form):
            parts, signs = cut(segments[index])
            meanings, gloss_signs = cut(gloss) if signs else ([gloss], [])
            if gloss_signs == signs and all(parts) and all(meanings):
                word.morphs, word.gloss = joined(parts, signs, meanings), ""
            else:
                word.morphs = joined(parts, signs, [""] * len(parts))
        phrase.words.append(word)
    return faults
