"""Which grammatical glosses the texts use, and which of those lack a meaning or a note."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import F, Func, JSONField
from django.db.models.expressions import RawSQL

from lexicon.formats.grammars.examples import ABBREVIATION
from lexicon.grammar import abbreviations
from lexicon.grammar.models import Note
from lexicon.texts import keys
from lexicon.texts.models import Line
from workbench.projects.gate import Gate

LATEST = 3000
"""How many sentences are looked at, so that the page takes no longer as the texts grow."""
MOST = 300
# `Line.glosses` has lost the capitals that tell PST from a stem's gloss.
CONFIRMED = "$.words[*] ? (!exists(@.guess))"
GLOSSES = "jsonb_path_query_array(texts_line.data, %s) || jsonb_path_query_array(texts_line.data, %s)"


class Use(NamedTuple):
    gloss: str
    times: int
    meaning: str
    noted: bool


def uses(gate: Gate, meanings: Mapping[str, str]) -> list[Use]:
    """The commonest first."""
    paths = [f"{CONFIRMED}.morphs[*].gloss", f"{CONFIRMED}.gloss"]
    lines = gate.filter(Line.objects.filter(confirmed__gt=0)).order_by("-pk")
    rows = lines.annotate(written=RawSQL(GLOSSES, paths, JSONField())).values_list("written", flat=True)[
        :LATEST
    ]
    counts = Counter[str]()
    for gloss, count in Counter(gloss for row in rows for gloss in row).items():
        for part in ABBREVIATION.findall(gloss) if gloss != "I" else ():
            counts[part] += count
    notes = gate.filter(Note.objects.filter(status=Note.Status.ACCEPTED))
    linked = notes.annotate(key=Func(F("gloss_keys"), function="unnest")).values_list("key", flat=True)
    noted = set(linked.distinct())
    return [
        Use(gloss, count, abbreviations.explain(gloss, meanings), keys.gloss(gloss) in noted)
        for gloss, count in counts.most_common(MOST)
    ]
