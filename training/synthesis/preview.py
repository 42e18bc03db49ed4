"""What the `dictionary` recipe would learn from, to be read before training."""

from collections import Counter
from itertools import islice

from pydantic import BaseModel

from training.spec.events import Choice
from training.spec.needs import Labelled
from training.spec.options import Options
from training.synthesis.mixture import Mixture
from training.synthesis.sentence import Sentence, likeliest
from training.synthesis.streams import Material, Route

SAMPLES = 3
MISSING = 30
SECONDS = 60
"""The budget of the run that is imitated, which keeps a preview quick."""


class Missing(BaseModel):
    word: str
    count: int


class Coverage(BaseModel):
    route: str
    share: float
    """Of the source's words, from 0 to 1."""
    missing: list[Missing]
    """The commonest words that the dictionary lacks, counted in a sample of the source."""


class Sample(BaseModel):
    """A classified text is one token. A label is empty where it is unknown, and not trained on."""

    tokens: list[str]
    labels: list[str]
    source: str = ""
    """The sentence that it was made from, if any."""

    @property
    def labelled(self) -> list[tuple[str, str]]:
        return list(zip(self.tokens, self.labels, strict=True))


class Kind(BaseModel):
    name: str
    share: float
    """Of the training sentences, from 0 to 1."""
    samples: list[Sample]


class Preview(BaseModel):
    choices: list[Choice]
    notes: list[str]
    coverage: list[Coverage]
    kinds: list[Kind]


def preview(data: Labelled, options: Options) -> Preview:
    mixture = Mixture(data, options, seed=0, seconds=SECONDS)
    streams = mixture.streams(teacher=None)
    total = sum(stream.weight for stream in streams)
    return Preview(
        choices=mixture.choices,
        notes=mixture.notes,
        coverage=[_coverage(mixture.material, route) for route in mixture.material.routes],
        kinds=[
            Kind(
                name=stream.name,
                share=stream.weight / total,
                samples=list(map(_sample, islice(stream.sentences, SAMPLES))),
            )
            for stream in streams
        ],
    )


def _coverage(material: Material, route: Route) -> Coverage:
    lacking = Counter(
        tokens[span.start]
        for tokens in material.sample(route.language)
        for span in route.lexicon.spans(tokens)
        # Names and the ends of contractions are nothing to ask speakers for.
        if not span.senses and (first := tokens[span.start][:1]).isalpha() and not first.isupper()
    )
    missing = [Missing(word=word, count=count) for word, count in lacking.most_common(MISSING)]
    return Coverage(route=route.name, share=route.coverage, missing=missing)


def _sample(sentence: Sentence) -> Sample:
    return Sample(
        tokens=sentence.tokens, labels=list(map(likeliest, sentence.labels)), source=sentence.source
    )
