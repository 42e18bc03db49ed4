import json
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collection.pay import money
from lexicon.formats import streams
from lexicon.learned import evidence
from lexicon.learned.evidence import Pair
from training.prompting.tasks import Task
from workbench.errors import Refusal
from workbench.projects.commands import LineCommand
from workbench.projects.models import Person, WritingSystem
from workbench.writing import tags

if TYPE_CHECKING:
    from training.translating.questions import Asked
    from training.translating.results import Result

TASKS = [task.value for task in Task if task not in (Task.FROM, Task.INTO)]
STRETCH = 64


class Command(LineCommand):
    help = "Translate each line of text, with the dictionary, the examples and the grammar."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("file", metavar="FILE", nargs="?", type=Path, help="default: standard input")
        add("--to", metavar="TAG", default="", help="the project's language, or one of its gloss languages")
        add("--from", metavar="TAG", default="", help="where the project has several to choose from")
        add("--model", metavar="NAME", default="", help="one of “kusanya model list”, or embedded")
        add("--task", default="translate", choices=["translate", *TASKS], help="tabs part responses")
        add("--prompt-only", action="store_true", help="print each prompt as a JSON line, and send nothing")
        add("--encoding", metavar="E", default="", help="for text that is not Unicode")

    def write(self, owner: Person, options: dict[str, Any]) -> None:
        # The list of commands loads this module, and must not wait for the models' libraries.
        from training.translating import answering, chat_models, questions, sending
        from training.translating.spending import Charge

        task, pair = _task_and_pair(owner, options)
        model, prompt_only = chat_models.named(options["model"]), options["prompt_only"]
        sending.gate_for(model, owner)
        if not prompt_only:
            answering.require_able(task, model)
        lines = streams.lines(options["file"], options["encoding"])
        if task is not Task.RESPOND:
            lines = self.before_tabs(lines)
        asked = questions.Asked.new(task, pair, model)
        asked.prompt_only, self.paid = prompt_only, Charge()
        failed, marks = 0, set[str]()
        for number, (line, result) in enumerate(
            zip(lines, self.results(asked, lines, owner), strict=True), 1
        ):
            self.stdout.write(_printed(line, result, options) if result else "")
            self.stdout.flush()
            if result and result.error:
                failed += 1
                self.tell(f"Line {number}: {result.error}")
            elif result and result.method not in ("", "copy") and result.made_by not in marks:
                marks.add(result.made_by)
                self.tell(_mark(result))
        if model and (paid := self.paid).tokens:
            cost = f", {money.show(paid.cost, model.currency)}" if model.is_priced else ""
            self.tell(f"{paid.prompt_tokens:,} tokens sent, {paid.reply_tokens:,} received{cost}.")
        if failed:
            raise Refusal(f"{failed:,} of {len(lines):,} lines failed, and their output is blank.")

    def before_tabs(self, lines: list[str]) -> list[str]:
        """What follows a tab is often a translation, which the model must not be shown."""
        sides = [line.partition("\t") for line in lines]
        tabbed = {number: text for number, (text, _, rest) in enumerate(sides, 1) if rest.strip()}
        if empty := next((number for number, text in tabbed.items() if not text.strip()), 0):
            raise Refusal(f"Line {empty} has nothing before its tab: start the line with its text.")
        if tabbed:
            self.tell(f"Only the text before a tab is read. Lines that have more: {len(tabbed):,}.")
        return [text for text, _, _ in sides]

    def results(self, asked: "Asked", lines: list[str], owner: Person) -> Iterator["Result | None"]:
        """None for a blank line. Once something stops all requests, the lines that are left fail with it."""
        from training.translating import questions
        from training.translating.results import Result

        halt, tell_once = "", cache(self.tell)
        for start in range(0, len(lines), STRETCH):
            stretch = lines[start : start + STRETCH]
            cells = [line.split("\t") for line in stretch if line.strip()]
            asked.questions, results = [(text, choices) for text, *choices in cells], iter(list[Result]())
            if cells and not halt:
                try:
                    done = questions.ask_now(asked, tell_once, by=owner)
                    results, halt, self.paid = iter(done.results), done.halt, self.paid.plus(done.paid)
                except Refusal as refusal:
                    halt = str(refusal)
            for line in stretch:
                yield next(results, Result(error=halt)) if line.strip() else None


def _task_and_pair(owner: Person, options: dict[str, Any]) -> tuple[Task, Pair]:
    to, source, translating = options["to"], options["from"], options["task"] == "translate"
    if translating and not to:
        known = ", ".join(WritingSystem.objects.values_list("tag", flat=True))
        raise Refusal(f"Say what to translate into, with --to and one of {known}.")
    own = WritingSystem.objects.filter(own=True).values_list("tag", flat=True)
    into_own = bool(to) and any(tags.same_language(tags.clean(to), tag) for tag in own)
    pair = evidence.pair_of(owner.project, *((to, source) if into_own else (source, to)))
    return (Task.INTO if into_own else Task.FROM) if translating else Task(options["task"]), pair


def _printed(line: str, result: "Result", options: dict[str, Any]) -> str:
    if not (options["json"] or options["prompt_only"]):
        return " ".join(result.answer.split())
    shown: dict[str, Any] = {"text": line, "error": result.error or None}
    if options["prompt_only"]:
        shown |= {"messages": result.messages, "prompt_tokens": result.charge.prompt_tokens}
    else:
        shown |= {name: getattr(result, name) for name in ("answer", "method", "made_by", "cached")}
        shown |= result.charge._asdict()
    shown["left_out"] = [{"part": piece.part, "label": piece.label} for piece in result.left_out]
    text = json.dumps(shown, ensure_ascii=False)
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})  # Some split at these.


def _mark(result: "Result") -> str:
    if result.method == "word by word":
        return (
            "This is a word-by-word rendering, not a translation: "
            "train a translator with “kusanya train --recipe translator”, or add a model."
        )
    return f"Machine output, by {result.made_by}."
