from django.db import models
from django.db.models import F, Func, QuerySet

from lexicon.corpus.models import Annotation
from lexicon.learned.evidence import Pair, pair_of
from training.snapshots.models import Lesson, Snapshot
from training.spec.rows import ExampleRow, GlossedRow, GlosserRow, PairRow, SenseRow, TextRow, WordRow
from workbench.jobs.models import Job
from workbench.projects.models import HeldOut, Scoped
from workbench.writing.tags import MAX_TAG

METRICS = {"accuracy": "Accuracy", "f1": "F1", "bits_per_byte": "Bits per byte", "chrf++": "chrF++"}


class Run(Scoped):
    class Recipe(models.TextChoices):
        DICTIONARY = "dictionary", "Tagger or classifier from the dictionary"
        PRETRAIN = "pretrain", "Pretraining on the project's text"
        TRANSLATOR = "translator", "Translator from glosses"

    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    recipe = models.CharField(max_length=20, choices=Recipe)
    task = models.CharField(max_length=20, choices=Annotation.Task, blank=True)
    language = models.CharField(max_length=MAX_TAG, blank=True, help_text="Of a translator.")
    gloss_language = models.CharField(max_length=MAX_TAG, blank=True, help_text="Of a translator.")
    model = models.CharField(max_length=500)
    revision = models.CharField(max_length=64, blank=True)
    minutes = models.FloatField()
    seed = models.PositiveIntegerField()
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, null=True, related_name="+")
    log = models.JSONField(default=list)
    losses = models.JSONField(default=dict, help_text="For each series, a list of [step, loss].")
    result = models.JSONField(default=dict, help_text="The engine's Result, once there is one.")
    seconds = models.FloatField(null=True)
    artifact = models.FileField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def pair(self) -> Pair | None:
        """The languages that a translator joins."""
        return pair_of(self.project, self.language, self.gloss_language) if self.language else None

    @property
    def topics(self) -> list[str]:
        if self.recipe == self.Recipe.TRANSLATOR:
            return [kind.part for kind in (PairRow, ExampleRow, SenseRow, GlossedRow, GlosserRow)]
        return [TextRow.part] if self.recipe == self.Recipe.PRETRAIN else [WordRow.part, self.task]

    @property
    def lessons(self) -> QuerySet[Lesson]:
        return Lesson.objects.filter(snapshot=self.snapshot, topic__in=self.topics)

    @property
    def sources(self) -> set[int]:
        return {source for sources in self.lessons.values_list("sources", flat=True) for source in sources}

    @property
    def saw_held_out(self) -> bool:
        """Whether text that it trained on has since been put in a development or test set."""
        learnt = self.lessons.values(learnt=Func(F("fingerprints"), function="unnest"))
        return HeldOut.objects.filter(fingerprint__in=learnt).exists()

    @property
    def metric(self) -> str:
        return METRICS[self.result["metric"]] if self.result else ""

    @property
    def lower_is_better(self) -> bool:
        return self.result.get("metric") == "bits_per_byte"

    @property
    def scores(self) -> list[str]:
        """Before and after, as people read them; nothing if the run could not be scored."""
        if self.result.get("after") is None:
            return []
        return [f"{self.result[when]:.{3 if self.lower_is_better else 1}f}" for when in ("before", "after")]
