"""A made-up language with a dictionary, examples and a grammar. The French is model-written."""

from dataclasses import dataclass, field

from lexicon.glossing.evidence import Evidence, Lexeme
from lexicon.glossing.glosser import Glosser
from training.prompting.evidence import Example, Languages
from training.prompting.library import Library
from training.prompting.tasks import checked

LANGUAGES = Languages("Toki", "English")
MEANINGS = {
    "kuma": "dog",
    "sela": "house",
    "nopi": "see",
    "wari": "child",
    "tuke": "pick up",
    "bado": "carry",
    "-ri": "PL",
    "-ta": "PST",
}
EXAMPLES = [
    Example(
        "wari nopita sela", "The child saw the house.", "wari nopi-ta sela", "child see-PST house", "one"
    ),
    Example("kumari bado", "The dogs carry it.", ref="two"),
    Example("zzo vvu", "Good morning.", ref="three"),
]


@dataclass
class Note:
    note: int
    title: str
    text: str
    glosses: list[str] = field(default_factory=list)
    morphemes: list[str] = field(default_factory=list)


NOTES = [
    Note(1, "Sounds", "There are five vowels."),
    Note(2, "Number", "Nouns take -ri for more than one.", ["PL"], ["-ri"]),
    Note(3, "Tense", "The past is marked on the verb."),
]
ABBREVIATIONS = {"PL": "plural", "PST": "past", "ERG": "ergative"}


def glosser(meanings=MEANINGS, language="en"):
    lexemes = [Lexeme(f"entry {form}", "1", [form], gloss) for form, gloss in meanings.items()]
    return Glosser.train(Evidence(language, lexemes))


def find(task, text, choices=()):
    request = checked(task, text, choices)
    return request, Library(LANGUAGES, EXAMPLES, NOTES, ABBREVIATIONS).find(request, glosser())
