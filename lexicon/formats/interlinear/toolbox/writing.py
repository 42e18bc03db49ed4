"""Stories as one Toolbox file, in UTF-8."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import IO, Any

from lexicon.documents.interlinear import Item, Phrase, Story
from lexicon.formats.decoding import tidy
from lexicon.formats.interlinear.lines import confirmed
from lexicon.formats.interlinear.marked import encoded
from lexicon.formats.interlinear.toolbox import setting
from lexicon.formats.interlinear.toolbox.columns import dealt
from lexicon.formats.interlinear.toolbox.markers import Markers
from lexicon.formats.interlinear.toolbox.reading import EMPTY, file_name
from lexicon.formats.interlinear.toolbox.rules import FORMAT, MORPH, WORD, Rule
from lexicon.formats.toolbox.lines import DECLARATION, Line

HEADER = "v3.0  400  Text"


def write(stories: Iterable[Story], out: IO[bytes]) -> None:
    markers, header = Markers(), ""
    body: list[bytes] = []
    used: set[str] = set()
    for story in stories:
        markers.begin(story)
        markers.of(Rule("words", story.language, WORD))
        markers.of(Rule("gloss", story.gloss_language, MORPH))
        header = header or _kept(story).get("header", "")
        for block in _story(story, markers):
            used.update(marker for marker, _ in block)
            body.append(_for_windows(block))
    # Toolbox keeps the meaning of markers in files of its own. These lines let ours be read back alone.
    declared = [(DECLARATION, f"{m} {rule.declared()}") for m, rule in markers.rules.items() if m in used]
    out.write(_for_windows([("_sh", header or HEADER), *declared]))
    out.writelines(body)


def _for_windows(lines: list[Line]) -> bytes:
    return encoded(lines).replace(b"\n", b"\r\n")


def _kept(unit: Story | Phrase) -> dict[str, Any]:
    return dict((unit.kept or {}).get(FORMAT, {}))


def _story(story: Story, markers: Markers) -> Iterator[list[Line]]:
    kept = _kept(story)
    key, link = story.id or kept.get("id", ""), kept.get("link", "")
    order = _order(kept, markers)
    values = []
    if story.title != key or any(markers.rules[marker].target == "title" for marker, _ in order):
        values.append((Rule("title"), story.title))
    values.append((Rule("recording"), link if file_name(link) == story.recording else story.recording))
    yield _arranged((markers.of(Rule("story")), key), values, story.items, order, markers, [])[0]
    for phrase in story.phrases:
        yield from _phrase(phrase, story, markers)


def _phrase(phrase: Phrase, story: Story, markers: Markers) -> list[list[Line]]:
    kept = _kept(phrase)
    order = _order(kept, markers)
    loose = [item for item in phrase.items if markers.rules[markers.of_item(item)].level]
    stacks = [setting.stack(confirmed(word), markers, story.gloss_language) for word in phrase.words]
    values = [
        (Rule("start"), _seconds(phrase.start)),
        (Rule("end"), _seconds(phrase.end)),
        (Rule("speaker"), phrase.speaker),
    ]
    text = markers.of(Rule("text"))
    came_with_text = (text, True) in order
    if came_with_text or (stacks and phrase.text != " ".join(word.form for word in phrase.words)):
        tokens = phrase.text.split()
        if markers.rules[text].level and len(tokens) == len(stacks):
            for word, token in zip(stacks, tokens, strict=True):
                word.cells = {text: token} | word.cells
        else:
            values.append((Rule("text"), phrase.text))
    bundles = _bundles(stacks, loose, kept, markers, [marker for marker, _ in order])
    if not stacks and not came_with_text and phrase.text:
        bundles = [[(markers.of(setting.WORDS), phrase.text), *(line for b in bundles for line in b[1:])]]
    translations = sorted(phrase.translations.items(), key=lambda pair: pair[0] != story.gloss_language)
    values += [(Rule("translation", lang), value) for lang, value in translations]
    opening = (markers.of(Rule("sentence")), phrase.id or kept.get("id", ""))
    items = [item for item in phrase.items if item not in loose]
    return _arranged(opening, values, items, order, markers, bundles)


def _order(kept: dict[str, Any], markers: Markers) -> list[tuple[str, bool]]:
    """The markers that a record came with, and whether each had a value."""
    names = [(name.removesuffix(EMPTY), not name.endswith(EMPTY)) for name in kept.get("order", "").split()]
    return [(markers.own[name], filled) for name, filled in names if name in markers.own]


def _bundles(
    stacks: list[setting.Stack], loose: list[Item], kept: dict[str, Any], markers: Markers, order: list[str]
) -> list[list[Line]]:
    if not (stacks or loose):
        return []
    breaks = kept.get("breaks", [])
    groups = dealt(stacks, breaks) if breaks and sum(breaks) == len(stacks) else setting.wrap(stacks)
    words, morphemes = markers.of(setting.WORDS), markers.of(setting.MORPHEMES)
    bundles: list[list[Line]] = [[] for _ in groups]
    # Of two lines with one marker the last is read, so an edit overrules the line that came misaligned.
    came = list(kept.get("loose", ()))
    for item in loose:
        index, raw = came.pop(0) if came and tidy(came[0][1]) == item.text else (0, item.text)
        bundles[min(index, len(groups) - 1)].append((markers.of_item(item), raw))
    top = {markers.of(Rule("text")): -3, words: -2, morphemes: -1}
    for bundle, group in zip(bundles, groups, strict=True):
        bundle += ({words: ""} | setting.lines(group, morphemes)).items()
        bundle.sort(
            key=lambda line: top.get(line[0], order.index(line[0]) if line[0] in order else len(order))
        )
    return bundles


def _arranged(
    opening: Line,
    values: list[tuple[Rule, str]],
    items: list[Item],
    order: list[tuple[str, bool]],
    markers: Markers,
    bundles: list[list[Line]],
) -> list[list[Line]]:
    """A record's lines in the order they came, and its new ones where they usually go."""
    waiting: dict[Rule, deque[Line]] = defaultdict(deque)
    lines = [(markers.of(rule), value) for rule, value in values if value]
    for marker, value in (*lines, *((markers.of_item(item), item.text) for item in items)):
        waiting[markers.rules[marker]].append((marker, value))
    filled = {markers.rules[marker] for marker, had_value in order if had_value}
    present = {marker for bundle in bundles for marker, _ in bundle}
    before: list[Line] = [opening]
    after: list[Line] = []
    lines = before
    for marker, had_value in order:
        rule = markers.rules[marker]
        if waiting[rule] and (had_value or rule not in filled):
            lines.append((marker, waiting[rule].popleft()[1]))
        elif marker != opening[0] and (not had_value or (rule.level and marker not in present)):
            (after if rule.level else lines).append((marker, ""))
        if rule.level and rule.target != "text":
            lines = after
    for rule, rest in waiting.items():
        (before if rule.target in ("start", "end", "speaker", "text") else after).extend(rest)
    if not bundles:
        return [before + after]
    return [before + bundles[0], *bundles[1:], *filter(None, [after])]


def _seconds(milliseconds: int | None) -> str:
    return "" if milliseconds is None else f"{milliseconds / 1000:.3f}"
