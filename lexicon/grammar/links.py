"""The glosses and morphemes that a text speaks of."""

from collections import Counter

from lexicon.formats.grammars import examples, markup

MOST = 200


def found(text: str) -> tuple[list[str], list[str]]:
    """Its glosses and its morphemes: those written as links, then the commonest."""
    linked = markup.LINK.findall(text)

    def ranked(kind: str, seen: list[str]) -> list[str]:
        stated = [term.strip() for of, term in linked if of == kind]
        return list(dict.fromkeys(stated + [term for term, _ in Counter(seen).most_common(MOST)]))

    glosses = [gloss for gloss in examples.GLOSS.findall(text) if len(gloss) <= 12]
    return ranked("gloss", glosses), ranked("form", examples.AFFIX.findall(text))
