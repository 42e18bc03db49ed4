"""Files of our own writing, and the way in and out."""

import io

from lexicon.documents.parts import Field, Part
from lexicon.formats.decoding import decode
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.items import Options
from lexicon.formats.toolbox.reading import read
from lexicon.formats.toolbox.writing import write

OPTIONS = Options("dictionary", "sw", ("en", "fr"))

MDF = r"""\_sh v3.0  400  MDF 4.0

\lx paa
\hm 1
\ps n
\sf paa.wav
\sn 1
\ge roof; top
\de
\rf story 4
\xv Paa linavuja.
\xe The roof leaks.
\sn 2
\ge gazelle
\zz shy
\ps v
\sn 1
\ge rise
\lf syn
\lv panda
\se paa moto
\ps v
\ge take embers
\dt 01/Jan/2020

\lx maji
\ps n
\ge water
\gn eau
\et *jijI
\es Bantu
\dt 02/Jan/2020
"""


def marked(lines):
    """`lx a|ge b` as a file."""
    return "".join(f"\\{line}\n" for line in lines.split("|"))


def contents(text, chosen=None, options=OPTIONS):
    return read(text, "words.db", options, chosen or {})


def entry(lines):
    (incoming,) = contents(marked(lines)).entries
    return incoming.entry


def exported(entries, *headers, stamp=""):
    out = io.BytesIO()
    publication = Publication("Words", ("sw", "sw-Arab"), OPTIONS.gloss_languages, headers)
    write((Outgoing("", each, stamp) for each in entries), publication, out)
    return decode(out.getvalue(), "words.sfm", "")


def records(text):
    """An export's records in the notation of `marked`."""
    return [block[1:].replace("\n\\", "|") for block in text.strip().split("\n\n") if block[1] != "_"]


def part(kind, *contents):
    fields = [each for each in contents if isinstance(each, Field)]
    return Part(kind, fields=fields, parts=[each for each in contents if isinstance(each, Part)])


def texts(owner):
    return [*(field.text for field in owner.fields), *((each.kind, *texts(each)) for each in owner.parts)]


def said(owner):
    """Fields and parts, in any order of their different sorts, with line breaks as spaces."""
    fields = [(field.key, " ".join(field.text.split())) for field in owner.fields]
    parts = [said(each) for each in owner.parts if any(below.fields for below in each.walk())]
    return owner.kind, sorted(fields, key=lambda f: f[0]), sorted(parts, key=lambda p: p[0])
