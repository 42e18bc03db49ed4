"""Rewrite a sentence tagged with names in IOB2. Every name keeps its type and its bounds."""

from random import Random

from training.synthesis.lexicon import Lexicon
from training.synthesis.sentence import Sentence

NAMED_FOR_EACH_NAMELESS = 2
MOST_REPEATS = 8


def rewrite(lexicon: Lexicon, sentence: Sentence, random: Random) -> Sentence:
    tags = [tag or "O" for tag in sentence.labels]

    def within_one_name_or_none(start: int, end: int) -> bool:
        return all(tag == _continuation(tags[start]) for tag in tags[start + 1 : end])

    rewritten = Sentence([], [])
    for span in lexicon.spans(sentence.tokens, within_one_name_or_none):
        tag, words = tags[span.start], sentence.tokens[span.start : span.end]
        # Mr Bill is no invoice: a capitalised word in a name is translated only by a gloss that is a name.
        is_name = tag != "O" and words[0][:1].isupper()
        if senses := [sense for sense in span.senses if sense.capitalised or not is_name]:
            words = random.choice(senses).written_like(sentence.tokens, span.start)
        if is_name:
            words[0] = words[0][0].title() + words[0][1:]
        rewritten.tokens.extend(words)
        rewritten.labels.extend([tag] + [_continuation(tag)] * (len(words) - 1))
    return rewritten


def with_more_names(sentences: list[Sentence]) -> list[Sentence]:
    """Repeat the sentences that have a name: batches without one teach a model to find none."""
    named = [sentence for sentence in sentences if set(sentence.labels) != {"O"}]
    wanted = NAMED_FOR_EACH_NAMELESS * (len(sentences) - len(named))
    repeats = min(MOST_REPEATS, round(wanted / max(len(named), 1)))
    return sentences + named * (repeats - 1)


def _continuation(tag: str) -> str:
    return tag if tag == "O" else f"I-{tag[2:]}"
