"""Make small LIFT files, and take them through Kusanya."""

import io
import json
import uuid
from xml.etree.ElementTree import fromstring

from lexicon.documents.parts import Field, Part, copy
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.lift.reading import read
from lexicon.formats.lift.writing import write


def form(lang, text, tag="form"):
    return f'<{tag} lang="{lang}"><text>{text}</text></{tag}>'


def entry(word, inside="", attributes=None):
    attributes = f'id="{word}"' if attributes is None else attributes
    return f"<entry {attributes}><lexical-unit>{form('sw', word)}</lexical-unit>{inside}</entry>"


def lift(*content):
    return "\n".join(['<lift version="0.13">', *content, "</lift>"]).encode()


def files(**content):
    return {path: lambda data=data: data for path, data in content.items()}


def first(data):
    return read(data, "words.lift").entries[0].entry


def made(word, *fields, parts=(), kind="entry", id=""):
    return Part(kind, id, [Field("lexeme", word, "sw"), *fields], list(parts))


def exported(*entries, stamp="", writer=write, headers=(), **given):
    """Entries and headers go through JSON, as they do in the database."""
    out = io.BytesIO()
    outgoing = (Outgoing(str(uuid.UUID(int=n)), copy(part), stamp) for n, part in enumerate(entries, 1))
    headers = tuple(json.loads(json.dumps(headers, sort_keys=True)))
    writer(outgoing, Publication(given.pop("name", "Kamusi"), ("sw",), ("en",), headers, **given), out)
    return out.getvalue()


def tree(*entries, **given):
    return fromstring(exported(*entries, **given))


def values(part):
    return [(field.name, field.type, field.lang, field.text) for field in part.fields]


FULL = lift(
    f"""<header><description>{form("en", "A small dictionary")}</description>
<ranges><range id="status" href="file://C:/gone/words.lift-ranges"/>
<range id="dialect"><range-element id="Mvita"><label>{form("en", "Mombasa")}</label></range-element></range>
</ranges><fields><field tag="plural">{form("en", "The plural form")}</field></fields></header>
<entry id="paka_1" guid="g1" order="2" dateCreated="2020-01-02" dateModified="2021-03-04T05:06:07Z"
  mood="odd">
  <lexical-unit>{form("sw", "paka")}{form("sw-Arab", "پاك")}
    {form("sw-Zxxx-x-audio", "paka.wav")}</lexical-unit>
  <trait name="morph-type" value="stem"/>
  <citation>{form("sw", "páka")}</citation>
  <field type="plural" dateCreated="2020-02-02">{form("sw", "mapaka")}{form("sw-Arab", "مپاك")}</field>
  <trait name="dialect" value="Mvita"/>
  <note>{form("en", 'See <span lang="sw" href="http://example.org/">nyau</span> <span class="b">too</span>')}
  </note>
  <relation type="_component-lexeme" ref=""><trait name="complex-form-type" value="Compound"/></relation>
  <pronunciation>{form("sw-fonipa", "ˈpʰaka")}
    <media href="paka 2.wav"><label>{form("en", "Slowly")}</label></media></pronunciation>
  <variant ref="nyau_2">{form("sw", "pʰaka")}<trait name="environment" value="/ _ #"/>
    <pronunciation>{form("sw-fonipa", "pʰa")}</pronunciation></variant>
  <etymology type="proto" source="Bantu">{form("bnt", "*paka")}{form("en", "wildcat", "gloss")}</etymology>
  <sense id="s1" order="0">
    <grammatical-info value="Noun"><trait name="class" value="9/10"/></grammatical-info>
    <gloss lang="en"><text>cat</text><annotation name="checked" value="yes" who="Asha"/></gloss>
    {form("en", "puss", "gloss")}{form("fr", "", "gloss")}
    <definition>{form("en", "A small feline")}{form("fr", "")}</definition>
    <reversal type="en">{form("en", "cat")}<main>{form("en", "animal")}</main></reversal>
    <trait name="semantic-domain-ddp4" value="1.6 Animal"/>
    <note type="grammar">{form("en", "Animate")}</note>
    <relation type="Synonym" ref="s3" order="1"/>
    <illustration href="pictures\\cat.jpg"><label>{form("en", "Asleep")}</label></illustration>
    <example source="Asha">{form("sw", "Paka analala.")}<trait name="source" value="notebook"/>
      <translation type="Free translation">{form("en", "The cat sleeps.")}</translation>
      <translation type="Literal">{form("en", "Cat it-sleeps")}{form("fr", "Chat il-dort")}</translation>
    </example>
    <subsense id="s2">{form("en", "kitten", "gloss")}</subsense>
    <scribble pen="red">in the <b>margin</b></scribble>
  </sense>
  <sense id="s4" order="1">
    <grammatical-info value=""><trait name="type" value="inflAffix"/></grammatical-info></sense>
</entry>""",
    entry("nyau", f'<sense id="s3">{form("en", "cat", "gloss")}</sense>', 'id="nyau_2" guid="g2"'),
)
