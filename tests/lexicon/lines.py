"""Short ways to make, gloss and read texts."""

from lexicon.corpus.models import Document
from lexicon.interlinear import glossing
from lexicon.interlinear.glossing import Analysis
from lexicon.texts import documents, wording
from workbench.projects import languages


def blank(bench, title="A story", language="sw", **columns):
    system, english = (languages.writing_system(tag, by=bench.owner) for tag in (language, "en"))
    return Document(title=title, writing_system=system, gloss_language=english, **columns)


def text(bench, pasted, **columns):
    return documents.from_pasted(blank(bench, **columns), pasted, by=bench.owner)


def lines(document):
    return list(document.lines.exclude(status="deleted").order_by("position"))


def written(document):
    return [line.phrase.text for line in lines(document)]


def gloss(bench, line, index, segments, glosses, **more):
    """As someone who has the line before them at its `version`."""
    analysis = Analysis(index, segments, glosses, **more)
    return glossing.confirm(line, [analysis], version=line.version, by=bench.owner)


def glosses(line):
    line = type(line).objects.get(pk=line.pk)
    return [(word.form, word.glosses) for word in wording.words(line.phrase, line.document)]
