"""Where texts, sentences and bundles start."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lexicon.formats.interlinear.marked import Field, runs
from lexicon.formats.interlinear.toolbox.mapping import Plan

_BASELINE = ("text", "words", "morphemes")


@dataclass
class Text:
    heading: list[Field] = field(default_factory=list)
    records: list[list[Field]] = field(default_factory=list)


def texts(plan: Plan) -> list[Text]:
    found = [Text()]
    opener = plan.rules[plan.opener]
    # With nothing to number the sentences, only a translation tells the end of one from a wrapped line.
    wraps = bool(opener.level and plan.marker("translation"))
    in_bundle = False
    for line in plan.fields:
        rule, text = plan.rules[line.marker], found[-1]
        if rule.target in ("story", "title"):
            if text.records or (rule.target == "story" and line.marker in (f.marker for f in text.heading)):
                found.append(Text())
            found[-1].heading.append(line)
        elif rule.target == "recording":
            text.heading.append(line)
        elif (line.marker == plan.opener and not (wraps and in_bundle and text.records)) or (
            not text.records and (rule.level or rule.target in _BASELINE)
        ):
            text.records.append([line])
        else:
            (text.records[-1] if text.records else text.heading).append(line)
        in_bundle = bool(rule.level)
    return found


def bundles(lines: Sequence[Field], head: str) -> list[Sequence[Field]]:
    """A long sentence is wrapped: its lines in columns come again, from `head` down."""
    starts = [index for index, line in enumerate(lines) if line.marker == head]
    return runs(lines, [0, *starts[1:]]) if lines else []
