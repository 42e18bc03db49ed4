"""Training texts for a classifier: the source rewritten, and texts that cheaper classifiers have labelled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise, zip_longest
from random import Random

import regex

from training.crosslingual.glosses import WORD
from training.spec.options import Method
from training.synthesis.backwards import Backwards
from training.synthesis.judging import Judge
from training.synthesis.lexicon import Lexicon
from training.synthesis.ngrams import Ngrams
from training.synthesis.sentence import Sentence
from training.synthesis.streams import SWITCHED, Material, Route, Stream
from training.synthesis.teacher import Teacher
from training.synthesis.unspaced import closed

DROPPED = 0.5
"""Of the untranslated words in small letters. A model that can lean on them learns less of the language."""
AS_IN_TEXT = 0.5
"""How often a headword gives way to a form of it from the project's text."""
COMPOSED_WEIGHT, READ_WEIGHT = 2.0, 1.0
GLOSS_SHARE = 0.4
"""Of the teacher's time, where there is also text for it to read."""
DRAWS = 3
TEXTS_A_SECOND, FEWEST_TEXTS, MOST_TEXTS = 4, 200, 2500
"""The labelled texts that the letters' classifier learns from. Its work grows as their cube."""
SENTENCES_A_SECOND, MOST_SENTENCES = 20, 50_000
SHORTEST, LONGEST = 4, 40
WORDS_A_HEADWORD, READINGS = 40, 2
_SENTENCE_END = regex.compile(r"(?<=\p{Sentence_Terminal})\s+|(?<=[。！？])")
_ENDS = regex.compile(r"(?r)\w['’]?\Z")


class Maker:
    def __init__(self, material: Material) -> None:
        self.material = material
        self.most_sentences = min(MOST_SENTENCES, 1 + int(SENTENCES_A_SECOND * material.seconds))
        self.backwards = cache(self._backwards)
        self.sentences = cache(self._sentences)
        self.spellings = cache(self._spellings)

    def methods(self) -> tuple[list[Method], str]:
        if self.material.data.texts:
            reason = "the baseline can label the dictionary's words, and the project's text through them"
            return ["distillation", "back-translation"], reason
        return ["distillation"], "the baseline can label the dictionary's words, and there is no running text"

    def notes(self, methods: Sequence[Method]) -> list[str]:
        if "projection" in methods:
            return ["Projection carries tags for words, so it is not used for classes."]
        if "back-translation" in methods and not self.material.data.texts:
            return ["There is no running text to back-translate: import some (--as sentences)."]
        if "text" in methods and "back-translation" not in methods:
            return ["A classifier learns labels from the project's text only by back-translation."]
        return []

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        return sentences

    def rewritten(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        return rewrite(route.lexicon, sentence, random, DROPPED, self.spellings(route))

    def switched(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        return rewrite(route.lexicon, sentence, random, share=SWITCHED)

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        return [stream for route in self.material.routes for stream in self._judged(route, methods, teacher)]

    def words(self, methods: Sequence[Method]) -> int:
        routes = self.material.routes
        composed = WORDS_A_HEADWORD * sum(len(route.lexicon.senses) for route in routes)
        read = READINGS * self.material.usage.size
        return composed * ("distillation" in methods) + read * ("back-translation" in methods)

    def _judged(self, route: Route, methods: Sequence[Method], teacher: Teacher | None) -> Iterator[Stream]:
        composes, reads = "distillation" in methods, "back-translation" in methods and self.sentences(route)
        random = self.material.random(f"judged {route.name}")
        if not (composes or reads) or not (judge := self._judge(route, random)):
            return
        share = route.coverage / sum(each.coverage for each in self.material.routes)
        words = share * teacher.words if teacher else 0
        if composes:
            if teacher:
                words -= judge.consult(teacher, words * (GLOSS_SHARE if reads else 1))
            yield Stream("composed", share * COMPOSED_WEIGHT, judge.composed(random))
        if reads:
            translations = {
                row.text: row.translation for row in self.material.pairs(route, self.most_sentences)
            }
            read = judge.read(translations, teacher, words, random)
            yield Stream("back-translated", share * READ_WEIGHT, read)

    def _judge(self, route: Route, random: Random) -> Judge | None:
        """None if this gloss language's texts all have one label."""
        source, groups = self.material.source[route.language], defaultdict(list)
        for sentence in random.sample(source, len(source)):
            groups[str(sentence.labels[0])].append(sentence)
        if len(labels := sorted(groups)) < 2:
            return None
        most = max(FEWEST_TEXTS, len(labels), min(MOST_TEXTS, int(TEXTS_A_SECOND * self.material.seconds)))
        own = [each for each in self.material.own if each.labels[0] in labels]
        own = random.sample(own, min(len(own), (most - len(labels)) // 2))
        chosen = list(filter(None, chain(*zip_longest(*groups.values()))))[: most - len(own)]
        drawn = [[rewrite(route.lexicon, each, random).tokens[0] for _ in range(DRAWS)] for each in chosen]
        texts = [*map(" ".join, drawn), *(each.tokens[0] for each in own)]
        letters = Ngrams(texts, [labels.index(str(each.labels[0])) for each in (*chosen, *own)])
        return Judge(labels, letters, self.backwards(route), self.sentences(route) or [d[0] for d in drawn])

    def _backwards(self, route: Route) -> Backwards:
        return Backwards(route.lexicon, (each.tokens[0] for each in self.material.source[route.language]))

    def _sentences(self, route: Route) -> list[str]:
        """A random sample of the project's text: what has a word of this route's dictionary."""
        texts, random = self.material.data.texts, self.material.random("sentences")
        most, backwards, found = self.most_sentences, self.backwards(route), []
        for text in random.sample(texts, min(most, len(texts))):
            for sentence in _SENTENCE_END.split(text):
                words, end = backwards.split(sentence)[:LONGEST], 0
                if len(words) >= SHORTEST and any(map(backwards.headword, words)):
                    for word in words:
                        end = sentence.index(word, end) + len(word)
                    found.append(sentence[:end])
        return random.sample(found, min(most, len(found)))

    def _spellings(self, route: Route) -> dict[str, list[str]]:
        """Each headword's forms in the text, as often as they come."""
        found, backwards = defaultdict(list), self.backwards(route)
        for word in filter(_is_small, chain.from_iterable(map(backwards.split, self.sentences(route)))):
            found[backwards.headword(word)].append(word)
        return found


def rewrite(
    lexicon: Lexicon,
    sentence: Sentence,
    random: Random,
    dropped: float = 0,
    spellings: Mapping[str, Sequence[str]] | None = None,
    share: float = 1,
) -> Sentence:
    """Translate this `share` of the words. The spacing stays, and other words but for the share `dropped`."""
    (text,) = sentence.tokens
    found = list(WORD.finditer(text))
    tokens = [match[0] for match in found]
    parts, done = [], 0
    before: list[str] = []
    for span in lexicon.spans(tokens):
        gap = text[done : found[span.start].start()]
        if span.senses and (share == 1 or random.random() < share):
            sense = lexicon.choose(span.senses, before, random)
            before += sense.words
            words = " ".join(sense.written_like(tokens, span.start))
            if spellings and (forms := spellings.get(words)) and random.random() < AS_IN_TEXT:
                words = random.choice(forms)
            parts += [gap, words]
        elif dropped and _is_small(tokens[span.start]) and random.random() < dropped:
            parts.append(gap if text[found[span.start].end() :][:1].isalpha() else gap.rstrip())
        else:
            continue
        done = found[span.end - 1].end()
    # After an elision, or where the gloss language has no spaces, a translation would run into its neighbour.
    pairs = pairwise(filter(None, [" ", *parts, text[done:]]))
    rewritten = "".join(f" {two}" if _ENDS.search(one) and two[0].isalpha() else two for one, two in pairs)
    rewritten = closed(rewritten) if lexicon.usage.lacks_spaces else rewritten
    return Sentence([rewritten.strip() or text], sentence.labels)


def _is_small(word: str) -> bool:
    """As are all the words of a script without capitals."""
    return word == word.lower() and any(map(str.isalpha, word))
