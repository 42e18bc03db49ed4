"""The markers of MDF, those of FieldWorks' exports, and other common ones."""

import re
from typing import NamedTuple

from lexicon.formats.toolbox.targets import MEANINGS

STAMP = "kusanya"
COPY = "kusanya_copy"
"""Repeats a record's or subentry's first value when that is only there because Toolbox needs one."""
HOMOGRAPH = re.compile(r"\d{1,4}")
"""Any other value of a homograph's marker becomes an `other` field."""


class Known(NamedTuple):
    target: str
    side: str = ""
    """Its language: MDF's v, e, n or r (vernacular, English, national, regional), g for the project's
    gloss language, u for an undetermined one, or none."""
    type: str = ""


# One MDF marker a language: \ge, \gn, \gr and \gv. FieldWorks adds a suffix to the stem instead: \g_Eng.
STEMS = {
    "g": Known("gloss", "g"),
    "d": Known("definition", "g"),
    "r": Known("reversal", "g"),
    "x": Known("example-translation", "g"),
    "u": Known("note", "g", "usage"),
    "e": Known("note", "g", "encyclopedic"),
    "o": Known("note", "g", "restrictions"),
}

# The first marker of a row is the one that Kusanya writes.
_ROWS = {
    "lx lex lexeme lemma lem headword head hw hwd entry word wd w": Known("lexeme", "v"),
    "lc cit citation": Known("citation", "v"),
    "hm hom homonym homograph hn": Known("homograph"),
    "mt morphtype": Known("morph-type"),
    "se sub subentry": Known("subentry", "v"),
    "sn sense ms": Known("sense-number"),
    "ps pos p cat pn": Known("pos"),
    "gl gls glo gloss meaning": Known("gloss", "g"),
    "eng engl english": Known("gloss", "e"),
    "df def dfn definition": Known("definition", "g"),
    "rev reversal": Known("reversal", "g"),
    "sd dom domain semdom": Known("domain"),
    "pc pic picture img image photo": Known("picture"),
    "xv ex exv example il": Known("example", "v"),
    "xt ext tr trans ft": Known("example-translation", "g"),
    "sfx xsf xsnd": Known("example-recording"),
    "rf xrf exref exsrc xsrc": Known("example-reference", "", "reference"),
    "xnt": Known("example-note", "e"),
    "ph pr pron phon ipa": Known("pronunciation", "v"),
    "sf snd sound audio wav": Known("recording"),
    "phd": Known("pronunciation-dialect"),
    "va var variant alt a": Known("variant", "v"),
    "vd": Known("variant-dialect"),
    "vmt": Known("variant-morph-type"),
    "et etym": Known("etymology", "u"),
    "eg": Known("etymology-gloss", "e"),
    "dl dia dial dialect": Known("dialect"),
    "cf see": Known("relation"),
    "sy syn": Known("relation", "", "synonym"),
    "an ant": Known("relation", "", "antonym"),
    "mn": Known("relation", "", "main entry"),
    "lf": Known("relation-type"),
    "lv": Known("relation-value"),
    "nt": Known("note", "e"),
    "note notes co com cm cmt comment": Known("note", "g"),
    "na": Known("note", "e", "anthropology"),
    "nd": Known("note", "e", "discourse"),
    "ng": Known("note", "e", "grammar"),
    "np": Known("note", "e", "phonology"),
    "nq": Known("note", "e", "questions"),
    "ns": Known("note", "e", "sociolinguistics"),
    "bb": Known("note", "e", "bibliography"),
    "so": Known("note", "e", "source"),
    "sc is th tb lt le ln lr ce cn cr we wn wr": Known("other"),
    "pd pdl pdv pde pdn pdr sg pl rd 1s 2s 3s 4s 1d 2d 3d 4d 1p 1e 1i 2p 3p 4p": Known("other"),
    "bw mr st u": Known("entry-other"),
    "xg": Known("example-other"),
    "ve vn vr": Known("variant-other"),
    "es ec": Known("etymology-other"),
    "id guid uuid": Known("id"),
    "dt date dat": Known("date"),
    "kusanya_detail": Known("detail"),
}

KNOWN = (
    {stem + side: known._replace(side=side) for stem, known in STEMS.items() for side in "enrv"}
    | {"ex" + side: Known("example-translation", side) for side in "enr"}
    | {"g": STEMS["g"], "d": STEMS["d"]}
    | {marker: known for row, known in _ROWS.items() for marker in row.split()}
)


def usual_side(target: str) -> str:
    return next((known.side for known in (*STEMS.values(), *KNOWN.values()) if known.target == target), "")


def look_up(marker: str) -> tuple[Known | None, str]:
    """What a marker usually means, and its language suffix if it has one."""
    name = marker.lower()
    if name in KNOWN:
        return KNOWN[name], ""
    stem, _, suffix = marker.partition("_" if "_" in marker else "-")
    if suffix:
        return STEMS.get(stem.lower()) or KNOWN.get(stem.lower()), suffix
    # A final s marks a subentry's own gloss or definition: \ges, \des.
    plain = KNOWN.get(name.removesuffix("s"))
    return (plain if plain and len(name) == 3 and plain.target in ("gloss", "definition") else None), ""


def standard(target: str, side: str, kind: str) -> tuple[str, bool]:
    """The marker to write for a target, side and type, and whether it needs no suffix for its language."""
    for marker, known in KNOWN.items():
        if known == (target, side, kind):
            return marker, True
    for marker, known in (STEMS | KNOWN).items():
        if (known.target, known.type) == (target, kind):
            return marker, False
    if kind and MEANINGS[target].field != "other":
        return f"{standard(target, side, '')[0]}.{kind}", False
    return kind or ("rf" if target == "example-reference" else "z"), False
