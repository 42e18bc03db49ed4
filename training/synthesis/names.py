"""Rewrite a sentence tagged with names in IOB2. Every name keeps its type."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

import regex

from training.crosslingual.glosses import key
from training.crosslingual.projecting import OUTSIDE, spans
from training.synthesis.lexicon import Lexicon, Sense
from training.synthesis.sentence import Label, Sentence, likeliest

Name = tuple[str, ...]

NAMED_FOR_EACH_NAMELESS = 2
MOST_REPEATS = 8
MADE_UP = 500
"""Names of each type."""
_SIGN = regex.compile(r"\X")


def rewrite(lexicon: Lexicon, sentence: Sentence, random: Random, share: float = 1) -> Sentence:
    """Translate about this `share` of the words that the dictionary has."""
    tags = [likeliest(tag) or OUTSIDE for tag in sentence.labels]

    def within_one_name_or_none(start: int, end: int) -> bool:
        return all(tag == _continuation(tags[start]) for tag in tags[start + 1 : end])

    rewritten = Sentence([], [])
    for span in lexicon.spans(sentence.tokens, within_one_name_or_none):
        tag, words = tags[span.start], sentence.tokens[span.start : span.end]
        # Mr Bill is no invoice: a capitalised word in a name is translated only by a gloss that is a name.
        is_name = tag != OUTSIDE and not words[0][:1].islower()
        senses = [s for s in span.senses if not is_name or (_may_name(s) and not span.inflected)]
        if senses and random.random() < share:
            words = lexicon.choose(senses, rewritten.tokens, random).written_like(sentence.tokens, span.start)
        if is_name:
            words[0] = _capitalised(words[0])
        rewritten.tokens.extend(words)
        rewritten.labels.extend(_tags(tag, words))
    return rewritten


def names_in(sentence: Sentence) -> Iterator[tuple[int, int, str]]:
    """The start, end and type of each name."""
    return spans(list(map(likeliest, sentence.labels)))


def by_type(sentences: Iterable[Sentence]) -> dict[str, list[Name]]:
    """Each name once. Those that lack a capital are left out, as slips."""
    found: dict[str, dict[Name, None]] = defaultdict(dict)
    for sentence in sentences:
        for start, end, kind in names_in(sentence):
            if not sentence.tokens[start][:1].islower():
                found[kind][tuple(sentence.tokens[start:end])] = None
    return {kind: list(some) for kind, some in found.items()}


def made_up(sentences: Sequence[Sentence], lexicon: Lexicon, random: Random) -> dict[str, list[Name]]:
    """Names of each type that look native: the dictionary's words, as many as in the source's names."""
    words = sorted({word for sense in lexicon.entries for word in sense.words if key(word) != sense.gloss})
    words = [word for word in words if word[0].isalpha() and len(word) > 2]
    # Without capitals, nothing would tell a name from the word that it is, so two words give a half each.
    caseless = [_SIGN.findall(word) for word in words if not _has_case(word)]
    halves = zip(caseless, random.sample(caseless, len(caseless)), strict=True)
    spliced = {"".join(one[: -(len(one) // 2) or 1] + two[len(two) // 2 :]) for one, two in halves}
    words = [_capitalised(word) for word in words if word[0].islower()] + sorted(spliced - set(words))
    return {
        kind: [tuple(random.choices(words, k=len(name))) for name in random.choices(some, k=MADE_UP)]
        for kind, some in (by_type(sentences) if words else {}).items()
    }


def swapped(
    sentence: Sentence, others: Mapping[str, Sequence[Name]], share: float, random: Random
) -> Sentence:
    """Put `others` of the same type in the place of about this `share` of the names."""
    tokens, labels = list(sentence.tokens), list(sentence.labels)
    for start, end, kind in reversed(list(names_in(sentence))):
        if others.get(kind) and random.random() < share:
            name = random.choice(others[kind])
            tokens[start:end], labels[start:end] = name, _tags(f"B-{kind}", name)
    return Sentence(tokens, labels, sentence.source)


def with_more_names(sentences: list[Sentence]) -> list[Sentence]:
    """Repeat the sentences that have a name: batches without one teach a model to find none."""
    named = [sentence for sentence in sentences if any(names_in(sentence))]
    wanted = NAMED_FOR_EACH_NAMELESS * (len(sentences) - len(named))
    repeats = min(MOST_REPEATS, round(wanted / max(len(named), 1)))
    return sentences + named * (repeats - 1)


def _may_name(sense: Sense) -> bool:
    """Where the gloss has no capitals to go by, the headword's count."""
    return sense.capitalised if _has_case(sense.gloss[0]) else sense.words[0][0].isupper()


def _has_case(word: str) -> bool:
    return word[0].islower() or word[0].isupper()


def _capitalised(word: str) -> str:
    return word[0].title() + word[1:]


def _tags(first: str, words: Sequence[str]) -> list[Label]:
    return [first, *[_continuation(first)] * (len(words) - 1)]


def _continuation(tag: str) -> str:
    return tag if tag == OUTSIDE else f"I-{tag[2:]}"
