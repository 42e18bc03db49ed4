"""A made-up language that translates word for word, and short ways to mine it."""

import json
from io import StringIO
from itertools import product
from random import Random

from django.core.management import call_command

from lexicon.corpus.models import Sentence
from training.mining import proposals, searches
from training.mining.models import Search
from workbench.jobs import running
from workbench.jobs.models import Job

WORDS, PAIRS = Search.Kind.WORDS, Search.Kind.PAIRS


def _words(*syllables):
    return Random(0).sample(["".join(parts) for parts in product(*syllables)], 70)


MEANINGS = dict(
    zip(
        _words("kmnwz", "aiu", "bgjy", "aiu", ["ka", "zi"]),
        _words(["st", "fl", "ch"], "eo", "rlpt", "cdfhx"),
        strict=True,
    )
)
MISSING = list(MEANINGS)[:4]


def sentences(count, seed):
    """Each with its translation."""
    drawn = (Random(f"{seed} {at}").sample(list(MEANINGS), 6 + at % 3) for at in range(count))
    return [(" ".join(words) + ".", " ".join(MEANINGS[word] for word in words) + ".") for words in drawn]


HIDDEN = sentences(8, "hidden")


def load(bench, lines, name, kind="sentences", **choices):
    bench.load("\n".join(lines), kind, name, trusted=True, **choices)


def dictionary(bench):
    listed = (f"{word}\t{gloss}" for word, gloss in MEANINGS.items() if word not in MISSING)
    bench.load("\n".join(["headword\tgloss", *listed]), "dictionary")


def parallel(bench, pairs, **choices):
    load(bench, ["text\ttranslation", *map("\t".join, pairs)], "pairs.tsv", "parallel", **choices)


def hide(bench, pairs=HIDDEN, name="hidden", own=None, other=None):
    """The two sides, as files that say nothing of each other."""
    load(bench, [text for text, _ in pairs], f"{name}-sw.txt", **own or {})
    load(bench, sorted(text for _, text in pairs), f"{name}-en.txt", language="en", **other or {})


def spoken(bench, speaker, text):
    """A sentence that rests on the speaker's consent."""
    return Sentence.objects.get(uuid=bench.give(speaker, "write", "anything", text).record)


def told(*arguments):
    out, err = StringIO(), StringIO()
    call_command("mine", "swahili", *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def mine(*arguments):
    return json.loads(told(*arguments, "--json")[0])


def texts(found):
    return {(row["text"], row["translation"]) for row in found["proposals"]}


def work():
    """As a worker would."""
    for job in Job.objects.filter(status="queued", kind__in=Search.Kind.values):
        running.run(job.pk)


def waiting(bench, kind=PAIRS):
    return {row.text: row for row in proposals.waiting(searches.current(kind), by=bench.owner)}
