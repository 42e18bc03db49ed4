"""Taking back what an import did to texts, and keeping what people have done since."""

from collections import Counter

from django.db.models import Q

from lexicon.corpus.models import Document
from lexicon.documents import interlinear
from lexicon.documents.line_merging import merge
from lexicon.texts import store
from lexicon.texts.models import Line
from workbench.projects import revisions
from workbench.projects.models import Change, Record, Revision


def undo(change: Change, undoing: Change) -> Counter[str]:
    """Counts the lines `undone`, and those `kept` because they were edited."""
    store.hold()
    before = dict(Revision.objects.filter(replaced_by=change).values_list("record", "document"))
    outlived = Revision.objects.filter(change=change)
    after = dict(outlived.values_list("record", "document"))
    touched = Q(change=change) | Q(uuid__in=outlived.values("record"))
    counts, changed = Counter[str](), []
    for line in (
        Line.objects.filter(touched).exclude(status=Record.Status.DELETED).prefetch_related("document")
    ):
        made, earlier = after.get(line.uuid, {}).get("data", line.data), before.get(line.uuid)
        if earlier:
            line.phrase, kept = merge(interlinear.load(made), line.phrase, interlinear.load(earlier["data"]))
            if made == line.data:
                line.phrase = interlinear.load(earlier["data"])
            line.base, line.rival = earlier["base"], earlier["rival"]
            if line.base is None and line.document.format:
                line.base = earlier["data"]
        elif not (kept := made != line.data):
            line.status = Record.Status.DELETED
        if earlier or not kept:
            changed.append(line)
        counts["kept" if kept else "undone"] += 1
    store.save(changed, undoing)

    documents = []
    for document in Document.objects.filter(touched).exclude(status=Record.Status.DELETED):
        if earlier := before.get(document.uuid):
            document.header = earlier["header"]
        elif document.lines.exclude(status=Record.Status.DELETED).exists():
            continue
        else:
            document.status = Record.Status.DELETED
        documents.append(document)
    revisions.revise(documents, undoing)
    return counts
