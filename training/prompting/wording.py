"""How each kind of evidence is written for the model."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lexicon.documents.interlinear import UNKNOWN, Word
from lexicon.glossing.evidence import Lexeme, Suggestion
from training.prompting.evidence import Example, Part, Piece, Rank
from workbench.writing.text import letters

if TYPE_CHECKING:
    from lexicon.glossing.glosser import Glosser

MOST_SENSES = 3
MOST_FORMS = 3
LONGEST_PHRASE = 4
LONGEST_ENDING = 3
LONGEST_DEFINITION = 200
SURE = 0.7
PLAUSIBLE = 0.1


def glosses(analyses: list[list[Suggestion]]) -> Iterator[Piece]:
    for best, *others in analyses:
        text = _analysis(best.word)
        if best.word.glosses and best.confidence < SURE:
            rivals = [_analysis(s.word) for s in others if s.word.glosses and s.confidence >= PLAUSIBLE]
            doubt = " (guessed from a similar word)" if best.origin == "near" else " (unsure)"
            text = " or ".join(dict.fromkeys([text, *rivals])) + doubt
        yield Piece(Part.GLOSSES, best.word.form, f"{best.word.form}: {text}", rank=Rank.GLOSS)


def entries(analyses: list[list[Suggestion]], glosser: "Glosser") -> Iterator[Piece]:
    """The senses that the best analyses link to, then the rivals' and the other senses of the same forms."""
    chosen: list[Lexeme | None] = []
    further: list[Lexeme | None] = []
    for best, *others in analyses:
        chosen += [glosser.lexeme(morph.entry, morph.sense) for morph in best.word.morphs if morph.entry]
        stems = [morph.form for morph in best.word.morphs if morph.form == morph.bare]
        for form in dict.fromkeys([best.word.form, *stems]):
            further += glosser.lookup(form)[:MOST_SENSES]
        rivals = (morph for s in others if s.confidence >= PLAUSIBLE for morph in s.word.morphs)
        further += [glosser.lexeme(morph.entry, morph.sense) for morph in rivals if morph.entry]
    seen = set()
    for rank, lexemes in ((Rank.ENTRY, chosen), (Rank.FURTHER_ENTRY, further)):
        for lexeme in filter(None, lexemes):
            if (lexeme.gloss or lexeme.definition) and (text := _sense(lexeme)) not in seen:
                seen.add(text)
                yield Piece(Part.DICTIONARY, lexeme.forms[0], text, lexeme.entry, rank)


def words_for(words: list[str], endings: Sequence[str], glosser: "Glosser") -> Iterator[Piece]:
    """The forms that say each word of the gloss language, and each phrase of them that has any."""
    seen = set()
    for start in range(len(words)):
        for end in range(min(start + LONGEST_PHRASE, len(words)), start, -1):
            phrase = words[start:end]
            if not all(map(letters, phrase)) or (said := " ".join(phrase)).casefold() in seen:
                continue
            seen.add(said.casefold())
            forms = next(filter(None, map(glosser.reverse, _uninflected(phrase, endings))), [])
            forms = list({letters(form): form for form in forms[:MOST_FORMS]}.values())
            if forms or len(phrase) == 1:
                meant = [_meant(form, said, glosser) for form in forms]
                text = " | ".join(text for text, _ in meant) or UNKNOWN
                yield Piece(
                    Part.DICTIONARY, said, f"{said}: {text}", meant[0][1] if meant else "", Rank.ENTRY
                )


def example(example: Example, rank: Rank) -> Piece:
    segments = example.segments if example.glosses and "-" in example.glosses + example.segments else ""
    lines = dict.fromkeys(map(line, filter(None, [example.text, segments, example.glosses])))
    return Piece(
        Part.EXAMPLES, example.text, "\n".join([*lines, line(example.translation)]), example.ref, rank
    )


def line(text: str) -> str:
    return " ".join(text.split())


def _analysis(word: Word) -> str:
    return line(word.glosses or UNKNOWN) + (f" [{word.segments}]" if len(word.morphs) > 1 else "")


def _sense(lexeme: Lexeme) -> str:
    return line(f"{lexeme.forms[0]}{f' ({lexeme.pos})' if lexeme.pos else ''}: {_meaning(lexeme)}")


def _meaning(lexeme: Lexeme) -> str:
    inside = lexeme.gloss.replace(".", " ") in lexeme.definition
    meaning = "; ".join(filter(None, ["" if inside else lexeme.gloss, lexeme.definition]))
    return meaning[:LONGEST_DEFINITION] + "…" * (len(meaning) > LONGEST_DEFINITION)


def _uninflected(phrase: list[str], endings: Sequence[str]) -> Iterator[str]:
    """The phrase, then with the ending of any one word cut off. A word alone also tries other endings."""
    yield " ".join(phrase)
    for at, word in enumerate(phrase):
        for size in range(len(word) - 1, max(len(word) - LONGEST_ENDING, 3) - 1, -1):
            for ending in endings if len(phrase) == 1 and size > 3 else [""]:
                yield " ".join([*phrase[:at], word[:size] + ending, *phrase[at + 1 :]])


def _meant(form: str, said: str, glosser: "Glosser") -> tuple[str, str]:
    """A form with what it really means, since a look-up can go astray, and its entry."""
    ((best, *_),) = glosser.suggest([Word(form)], said)
    if best.origin != "text" and (lexemes := glosser.lookup(form)):
        lexeme = max(lexemes, key=lambda lexeme: letters(said)[:4] in letters(_meaning(lexeme)))
        return line(f"{form} ({', '.join(filter(None, [lexeme.pos, _meaning(lexeme)]))})"), lexeme.entry
    entry = next((morph.entry for morph in best.word.morphs if morph.form == morph.bare), "")
    return f"{form} ({_analysis(best.word)})", entry
