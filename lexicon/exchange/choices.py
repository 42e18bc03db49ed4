"""What a person says about a file that they import."""

from dataclasses import dataclass, field

from lexicon.corpus.models import Annotation
from lexicon.formats.items import Options
from workbench.errors import Refusal
from workbench.projects.models import Project, Source, Split, Visibility, WritingSystem
from workbench.writing import tags

KINDS = {
    "dictionary": "A dictionary or word list",
    "sentences": "Running text: a sentence or paragraph a line",
    "parallel": "Sentences with their translations",
    "interlinear": "Interlinear texts: FLEx text, ELAN, Toolbox or backslash lines",
    "grammar": "A grammar: Markdown, text or PDF",
    "analyser": "A finite-state analyser: HFST or AT&T",
    "labelled": "Labelled data: parts of speech, names, classes, or instructions with answers",
}
NEVER_HELD_OUT = {"dictionary": "A dictionary", "grammar": "A grammar", "analyser": "An analyser"}
READ_AS = (
    "kind",
    "language",
    "gloss_language",
    "task",
    "split",
    "columns",
    "encoding",
    "sheet",
    "header",
    "markers",
)
TERMS = ("visibility", "dialect", "machine")


@dataclass(frozen=True)
class Choices:
    kind: str
    language: str = ""
    gloss_language: str = ""
    task: str = ""
    split: str = Split.TRAIN.value
    columns: list[str] = field(default_factory=list)
    encoding: str = ""
    sheet: str = ""
    header: bool | None = None
    markers: dict[str, str] = field(default_factory=dict)
    separate: bool = False
    """Never take it for a changed copy of an earlier dictionary or text."""
    trusted: bool = False
    """Someone has checked the text, so screening drops none of it."""
    dialect: str = ""
    licence: str = ""
    credit: str = ""
    machine: bool = False
    visibility: str = Visibility.MEMBERS.value

    def check(self) -> None:
        if self.kind == "labelled" and self.task not in Annotation.Task.values:
            raise Refusal(f"Labelled data needs its task (--task): {', '.join(Annotation.Task.values)}.")
        if self.kind != "labelled" and self.task:
            raise Refusal("Only labelled data has a task: leave it out, or import the file as labelled data.")
        if self.kind in NEVER_HELD_OUT and self.split != Split.TRAIN:
            raise Refusal(
                f"{NEVER_HELD_OUT[self.kind]} cannot be a development or test set: leave the split out."
            )
        if self.markers and self.kind not in ("dictionary", "interlinear"):
            raise Refusal("Only dictionaries and interlinear texts have markers: leave --marker out.")
        for name in ("licence", "credit"):
            if len(getattr(self, name)) > (limit := Source._meta.get_field(name).max_length):  # type: ignore[union-attr,operator]
                raise Refusal(f"The {name} is longer than {limit} characters: shorten it.")

    def for_reader(self, project: Project) -> Options:
        glossed_in = WritingSystem.objects.filter(own=False).values_list("tag", flat=True)
        return Options(
            kind=self.kind,
            language=tags.clean(self.language or project.language),
            gloss_languages=(tags.clean(self.gloss_language),) if self.gloss_language else tuple(glossed_in),
            task=self.task,
            columns=tuple(self.columns),
            encoding=self.encoding,
            sheet=self.sheet,
            header=self.header,
        )
