import json
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from typing import Any

from lexicon.formats import streams
from lexicon.formats.limits import MAX_TEXT
from lexicon.learned import evidence, ready, samples, screens
from lexicon.screening.profile import TOO_LITTLE
from lexicon.screening.reasons import names
from lexicon.screening.screen import Screening
from workbench.projects import languages
from workbench.projects.commands import LineCommand
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, WritingSystem


@cache
def described(verdict: int) -> str:
    return json.dumps({"keep": not verdict, "reasons": names(verdict)})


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
        for unknown in screening.unknown:
            self.tell(TOO_LITTLE.format(" ".join(filter(None, [unknown, dialect]))))
        for lines in streams.blocks(options["file"], options["encoding"]):
            if options["pairs"]:
                verdicts = screening.pairs(list(map(sides, lines)), translated_into).tolist()
            else:
                verdicts = screening.lines(lines).tolist()
            kept = (line for line, verdict in zip(lines, verdicts, strict=True) if not verdict)
            self.stdout.write(
                "\n".join([*(kept if options["kept"] else map(described, verdicts)), ""]), ending=""
            )
            self.stdout.flush()
        self.sum_up(screening)

    def sum_up(self, screening: Screening) -> None:
        counts = ", ".join(f"{name} {count:,}" for name, count in screening.dropped.most_common())
        self.tell(
            f"Kept {screening.kept:,} of {screening.read:,} lines." + (counts and f" Reasons: {counts}.")
        )
        if screening.dropped["binary"]:
            self.tell("If binary lines are text in an older encoding, name it: --encoding windows-1252.")
