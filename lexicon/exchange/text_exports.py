"""Writing out texts, sentences and translations."""

from collections.abc import Iterator

from lexicon.corpus.models import Document, Sentence, Translation
from lexicon.documents.interlinear import Story
from lexicon.exchange.outgoing import Asked, Written
from lexicon.formats.interlinear import files
from lexicon.formats.interlinear.files import Format
from lexicon.formats.records import EXPORTED_HEADERS
from lexicon.formats.sheets import grids
from lexicon.texts import stories
from lexicon.texts.models import Line

TABLES = {"xlsx": Format("Excel", ".xlsx"), "csv": Format("CSV", ".csv"), "tsv": Format("TSV", ".tsv")}
ONE_TEXT_A_FILE = ("elan", "backslash")
PLAIN = {"txt": Format("Plain text, a sentence a line", ".txt"), **TABLES}


def interlinear(asked: Asked) -> Written:
    lines = asked.gate.filter(Line.objects.filter(**{"document__in": asked.texts} if asked.texts else {}))
    held = asked.gate.filter(Document.objects.filter(pk__in=lines.values("document")))
    documents = list(held.select_related("writing_system", "gloss_language").order_by("pk"))
    sizes, sources = list[int](), {document.source_id for document in documents}

    def told() -> Iterator[Story]:
        for number, document in enumerate(documents):
            asked.progress("Writing", number / len(documents))
            ours = list(lines.filter(document=document).only("uuid", "source", "data").order_by("position"))
            sizes.append(len(ours))
            sources.update(line.source_id for line in ours)
            yield stories.story(document, ((line, line.phrase) for line in ours), asked.format)

    zipped = asked.format in ONE_TEXT_A_FILE and len(documents) > 1
    if documents:
        files.write(asked.format, told(), asked.out, zipped=zipped)
    return Written(sum(sizes), sources, ".zip" if zipped else "")


def sentences(asked: Asked) -> Written:
    ours = asked.gate.filter(Sentence.objects.filter(writing_system__own=True)).order_by("pk")
    rows = list(ours.values_list("text", "writing_system__tag", "dialect__name", "source"))
    if asked.format == "txt":
        asked.out.writelines(f"{' '.join(text.splitlines())}\n".encode() for text, *_ in rows)
    else:
        cells = ([text, tag, dialect or ""] for text, tag, dialect, _ in rows)
        grids.write(asked.format, EXPORTED_HEADERS["sentences"], cells, asked.out)
    return Written(len(rows), {row[-1] for row in rows})


def parallel(asked: Asked) -> Written:
    sides = ("sentence", "translation")
    texts = [f"{side}__{column}" for column in ("text", "writing_system__tag") for side in sides]
    pairs = asked.gate.filter(Translation.objects.all()).order_by("pk")
    rows = list(pairs.values_list(*texts, "source", *(f"{side}__source" for side in sides)))
    grids.write(asked.format, EXPORTED_HEADERS["parallel"], (row[: len(texts)] for row in rows), asked.out)
    return Written(len(rows), {source for row in rows for source in row[len(texts) :]})
