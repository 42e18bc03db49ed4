import json
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from typing import Any

from lexicon.formats import streams
from lexicon.formats.limits import MAX_TEXT
from lexicon.learned import evidence, ready, samples, screens
from lexicon.screening.reasons import names
from lexicon.screening.screen import Screening
from workbench.projects import languages
from workbench.projects.commands import LineCommand
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, WritingSystem


@cache
def described(verdict: int) -> str:
    return json.dumps({"keep": not verdict, "reasons": names(verdict)})


def identified(verdict: int, tag: str, confidence: float) -> str:
    guess = {"language": str(tag), "confidence": round(float(confidence), 3)}
    return json.dumps(json.loads(described(verdict)) | guess)


def sides(line: str) -> tuple[str, str]:
    """A line that was cut for its length stays whole, to be named for that."""
    text, _, translation = line.partition("\t")
    return (line, line) if len(line) > MAX_TEXT else (text, translation)


class Command(LineCommand):
    help = "Say of each line whether it is sound text in the project's language, and if not, why."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("file", metavar="FILE", nargs="?", type=Path, help="default: standard input")
        add("--pairs", action="store_true", help="each line is a text, a tab and its translation")
        add("--identify", action="store_true", help="also give each line's language, and the confidence")
        add("--kept", action="store_true", help="print the lines that are kept, and no verdicts")
        add(
            "--language", metavar="TAG", default="", help="the writing system (default: any of the project's)"
        )
        add("--dialect", metavar="NAME", default="", help="default: any")
        add("--gloss-language", metavar="TAG", default="", help="of the translations (default: the first)")
        add("--encoding", metavar="E", default="", help="for text that is not Unicode")

    def write(self, owner: Person, options: dict[str, Any]) -> None:
        pair = evidence.pair_of(owner.project, options["language"], options["gloss_language"])
        systems = list(WritingSystem.with_text_only.all())
        tag, translated_into = (samples.main_tag(system.tag, systems) for system in pair)
        dialect = languages.dialect(options["dialect"]).name if options["dialect"] else ""
        screen = screens.built(Gate(owner, Purpose.TRAIN), self.stages())
        screening = Screening(screen, [tag] if options["language"] else [], dialect, ready.present())
        for caution in screening.cautions:
            self.tell(caution)
        for lines in streams.blocks(options["file"], options["encoding"]):
            if options["pairs"]:
                verdicts = screening.pairs(list(map(sides, lines)), translated_into).tolist()
            else:
                verdicts = screening.lines(lines).tolist()
            if options["kept"]:
                said = [line for line, verdict in zip(lines, verdicts, strict=True) if not verdict]
            elif options["identify"]:
                texts = [sides(line)[0] for line in lines] if options["pairs"] else lines
                said = list(map(identified, verdicts, *screen.identifier.identify(texts)))
            else:
                said = list(map(described, verdicts))
            self.stdout.write("\n".join([*said, ""]), ending="")
            self.stdout.flush()
        self.sum_up(screening)
        if options["pairs"] and 2 * screening.dropped["empty"] > screening.read:
            self.tell("With --pairs, each line needs a tab between its text and its translation.")

    def sum_up(self, screening: Screening) -> None:
        counts = ", ".join(f"{name} {count:,}" for name, count in screening.dropped.most_common())
        self.tell(
            f"Kept {screening.kept:,} of {screening.read:,} lines." + (counts and f" Reasons: {counts}.")
        )
        if screening.dropped["binary"]:
            self.tell("If binary lines are text in an older encoding, name it: --encoding windows-1252.")
