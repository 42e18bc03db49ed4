"""Shortening what a dictionary says to what fits in a gloss line."""

import regex

from lexicon.documents.interlinear import BOUNDARIES
from lexicon.glossing.evidence import Lexeme
from lexicon.glossing.readings import STEM, role_of

MOST_WORDS = 4
ASIDE = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
ALTERNATIVE = regex.compile(r"[,;:،؛，；、]|\s/\s")
INSIDE = regex.compile(rf"[\s{BOUNDARIES}]+")
# These only shorten English: glosses in other languages pass through them unchanged.
LEADING = regex.compile(r"^(?:to|an?|the) (?=\w)")
NAMES_AN_AFFIX = regex.compile(r"\b(?:suffix|prefix|infix|affix|(?:en|pro)?clitic|marker|ending)\b", regex.I)
FILLER = regex.compile(r"\b(?:case|tense|aspect|mood|agreement|person|number|gender|form|and|or)\b", regex.I)
# The Leipzig Glossing Rules' abbreviations.
LEIPZIG = dict(
    regex.findall(
        r"(\S+):(\S+)",
        "first:1 second:2 third:3 1st:1 2nd:2 3rd:3 singular:SG plural:PL dual:DU masculine:M feminine:F "
        "neuter:N ablative:ABL absolutive:ABS accusative:ACC allative:ALL antipassive:ANTIP "
        "applicative:APPL benefactive:BEN causative:CAUS classifier:CLF comitative:COM completive:COMPL "
        "conditional:COND converb:CVB dative:DAT definite:DEF distal:DIST durative:DUR ergative:ERG "
        "exclusive:EXCL focus:FOC future:FUT genitive:GEN imperative:IMP inclusive:INCL indicative:IND "
        "indefinite:INDF infinitive:INF instrumental:INS intransitive:INTR imperfective:IPFV irrealis:IRR "
        "locative:LOC negative:NEG negation:NEG nominalizer:NMLZ nominaliser:NMLZ nominative:NOM object:OBJ "
        "oblique:OBL passive:PASS perfective:PFV possessive:POSS perfect:PRF present:PRS progressive:PROG "
        "prohibitive:PROH proximal:PROX past:PST participle:PTCP purposive:PURP question:Q quotative:QUOT "
        "reciprocal:RECP reflexive:REFL relative:REL resultative:RES subject:SBJ subjunctive:SBJV topic:TOP "
        "transitive:TR vocative:VOC",
    )
)


def meanings(text: str) -> list[str]:
    """`to lift, pick up (a load)` has two: `lift` and `pick up`."""
    parts = ALTERNATIVE.split(ASIDE.sub(" ", text).strip() or text.strip("()[]（）"))
    return [LEADING.sub("", plain) for part in parts if (plain := " ".join(part.split()))]


def brief(lexeme: Lexeme) -> str:
    """One word with no boundary in it, as in `pick.up` or `3SG`."""
    said = meanings(lexeme.gloss) or meanings(lexeme.definition)
    if not said:
        return ""
    first = next((each for each in said if len(each.split()) <= MOST_WORDS), said[0])
    short = _abbreviated(said[0])
    if short.isupper() or (short and lexeme.forms and role_of(lexeme.forms[0]) != STEM):
        first = short
    return ".".join(INSIDE.split(first.strip(BOUNDARIES + " "))[:MOST_WORDS]).strip(".") or first


def _abbreviated(description: str) -> str:
    """`Third person singular suffix` is `3SG`."""
    before, *after = NAMES_AN_AFFIX.split(description, maxsplit=1)
    if not after:
        return ""
    terms = FILLER.sub(" ", before).split() or after[0].split()[-2:]
    short = [
        "N" + LEIPZIG[term[4:]] if term[:4] == "non-" and term[4:] in LEIPZIG else LEIPZIG.get(term, term)
        for term in map(str.lower, terms)
    ]
    return regex.sub(r"(?<=\b[123]) (?=SG|PL|DU)", "", " ".join(short))
