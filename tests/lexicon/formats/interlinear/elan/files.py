"""Small ELAN files, and ELAN's rules for them."""

import io
from itertools import count, pairwise
from xml.etree.ElementTree import fromstring

from lexicon.formats.interlinear import elan
from tests.lexicon.formats.interlinear.invented import OPTIONS, stored

KINDS = {
    "top": "",
    "one": "Symbolic_Association",
    "many": "Symbolic_Subdivision",
    "timed": "Time_Subdivision",
    "within": "Included_In",
}


def eaf(*tiers, header="", rest=""):
    """Each tier is (name, kind, parent, values).

    Aligned values are (start, end, text), where a time that is text names a slot without a time. Others are
    one for each parent annotation, with | between subdivisions.
    """
    numbers, ids, slots, body = count(1), {}, {}, ""
    for name, kind, parent, values in tiers:
        ids[name], rows = [], ""
        for index, value in enumerate(values):
            previous = ""
            for part in [value] if isinstance(value, tuple) else value.split("|"):
                ids[name].append(id := f"a{next(numbers)}")
                if isinstance(part, tuple):
                    first, last = (slots.setdefault(time, f"ts{len(slots) + 1}") for time in part[:2])
                    tag, links, text = (
                        "ALIGNABLE",
                        f'TIME_SLOT_REF1="{first}" TIME_SLOT_REF2="{last}"',
                        part[2],
                    )
                else:
                    tag, links, text = "REF", f'ANNOTATION_REF="{ids[parent][index]}"{previous}', part
                    previous = f' PREVIOUS_ANNOTATION="{id}"'
                rows += f'<ANNOTATION><{tag}_ANNOTATION ANNOTATION_ID="{id}" {links}>'
                rows += f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{tag}_ANNOTATION></ANNOTATION>\n"
        name, _, speaker = name.partition(" by ")
        more = f' PARENT_REF="{parent.partition(" by ")[0]}"' * bool(
            parent
        ) + f' PARTICIPANT="{speaker}"' * bool(speaker)
        body += f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}"{more}>{rows}</TIER>'
    order = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="{slot}"' + f' TIME_VALUE="{time}"' * isinstance(time, int) + "/>"
        for time, slot in slots.items()
    )
    types = "".join(
        f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{kind}"' + f' CONSTRAINTS="{rule}"' * bool(rule) + "/>"
        for kind, rule in KINDS.items()
    )
    return (
        '<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00Z" VERSION="3.0">'
        f"<HEADER>{header}</HEADER><TIME_ORDER>{order}</TIME_ORDER>{body}{types}{rest}</ANNOTATION_DOCUMENT>"
    ).encode()


def read(data, tiers=None, options=OPTIONS):
    return elan.read(data, "hadithi.eaf", options, tiers or {})


def written(story):
    elan.write([stored(story)], out := io.BytesIO())
    check(out.getvalue())
    return out.getvalue()


def check(data):
    root = fromstring(data)
    slots = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    times = [int(time) for time in slots.values() if time]
    assert times == sorted(times)
    place = {slot: index for index, slot in enumerate(slots)}
    rules = {one.get("LINGUISTIC_TYPE_ID"): one.get("CONSTRAINTS") for one in root.iter("LINGUISTIC_TYPE")}
    tiers = {tier.get("TIER_ID"): tier.findall("ANNOTATION/*") for tier in root.iter("TIER")}
    ids = [one.get("ANNOTATION_ID") for rows in tiers.values() for one in rows]
    assert len(set(ids)) == len(ids) and len(tiers) == len(root.findall("TIER"))
    assert all(link.get(end) in ids for link in root.iter("CROSS_REF_LINK") for end in ("REF1", "REF2"))

    def spans(rows):
        return [(one.attrib["TIME_SLOT_REF1"], one.attrib["TIME_SLOT_REF2"]) for one in rows]

    def ordered(*names):
        known = [int(slots[name]) for name in names if slots[name]]
        return known == sorted(known)

    for tier in root.iter("TIER"):
        rule, rows = rules[tier.get("LINGUISTIC_TYPE_REF")], tiers[tier.get("TIER_ID")]
        assert bool(rule) == (tier.get("PARENT_REF") in tiers)
        assert not rule or root.find(f"CONSTRAINT[@STEREOTYPE='{rule}']") is not None
        parents = tiers.get(tier.get("PARENT_REF"))
        if rule in (KINDS["one"], KINDS["many"]):
            last = {parent.get("ANNOTATION_ID"): None for parent in parents}
            for one in rows:
                assert one.get("PREVIOUS_ANNOTATION") == last[one.get("ANNOTATION_REF")]
                assert rule == KINDS["many"] or one.get("PREVIOUS_ANNOTATION") is None
                last[one.get("ANNOTATION_REF")] = one.get("ANNOTATION_ID")
            continue
        own = spans(rows)
        assert all(place[start] < place[end] for start, end in own)
        assert ordered(*(slot for span in own for slot in span))
        if rule == KINDS["timed"] and own:
            starts, ends = zip(*spans(parents), strict=True)
            assert own[0][0] in starts and own[-1][1] in ends
            assert all(
                one[1] == next[0] or (one[1] in ends and next[0] in starts) for one, next in pairwise(own)
            )
        elif rule:
            assert all(any(ordered(start, *span, end) for start, end in spans(parents)) for span in own)
        else:
            assert all(slots[slot] for span in own for slot in span)


TWO_SPEAKERS = eaf(
    ("ref@A", "top", "", [(0, 1000, "t.001"), (3000, 4000, "t.003")]),
    ("tx@A", "one", "ref@A", ["Nasoma kitabu.", ""]),
    ("ft@A", "one", "ref@A", ["I read a book.", ""]),
    ("ft-fra@A", "one", "tx@A", ["Je lis."]),
    ("wd@A", "many", "tx@A", ["Nasoma|kitabu|."]),
    ("mb@A", "many", "wd@A", ["na-|soma", "kitabu"]),
    ("ge@A", "one", "mb@A", ["1SG-", "read", "***"]),
    ("ps@A", "one", "mb@A", ["agr", "v"]),
    ("ref@B", "top", "", [(900, 2500, "t.002")]),
    ("tx@B", "one", "ref@B", ["Soma tena!"]),
    ("nt@B", "one", "ref@B", ["Laughing"]),
    ("gesture", "top", "", [(100, 950, "points"), (7000, 8000, "waves")]),
    ("unused", "one", "gesture", []),
    header='<MEDIA_DESCRIPTOR MEDIA_URL="file:///D:/a/film.mp4" MIME_TYPE="video/mp4"/>'
    '<MEDIA_DESCRIPTOR MEDIA_URL="file:///D:/a/soma%201.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="50"/>'
    '<PROPERTY NAME="URN">urn:1</PROPERTY>',
    rest='<LANGUAGE LANG_ID="und"/><CONTROLLED_VOCABULARY CV_ID="pos"><CV_ENTRY_ML CVE_ID="c1">'
    '<CVE_VALUE LANG_REF="und">v</CVE_VALUE></CV_ENTRY_ML></CONTROLLED_VOCABULARY>'
    '<REF_LINK_SET LINK_SET_ID="s1"><CROSS_REF_LINK REF_LINK_ID="l1" REF1="a8" REF2="a9"/></REF_LINK_SET>',
).replace(b'ANNOTATION_ID="a18"', b'ANNOTATION_ID="a18" CVE_REF="c1"')

FROM_FLEX = eaf(
    ("interlinear-text-title-en", "top", "", [(0, 6000, "Reading")]),
    ("A_paragraph", "within", "interlinear-text-title-en", [(0, 6000, "Nasoma. Soma.")]),
    ("A_phrase-segnum-en by A", "timed", "A_paragraph", [(0, 2000, "1"), (2000, 6000, "2")]),
    ("A_phrase-gls-fr by A", "one", "A_phrase-segnum-en by A", ["Je lis.", "Lis."]),
    ("A_word-txt-sw by A", "many", "A_phrase-segnum-en by A", ["Nasoma|.", "Soma|."]),
    ("A_morph-txt-sw by A", "many", "A_word-txt-sw by A", ["na-|soma"]),
    ("A_morph-cf-sw by A", "one", "A_morph-txt-sw by A", ["ni-", "soma"]),
    ("A_morph-gls-fr by A", "one", "A_morph-txt-sw by A", ["1SG", "lire"]),
    ("A_morph-gls-en by A", "one", "A_morph-txt-sw by A", ["1SG", "read"]),
)

TIMED_WORDS = eaf(
    ("Asha", "top", "", [(0, 3000, "Nasoma kitabu leo"), (4000, 5000, "Soma tena")]),
    (
        "pieces",
        "timed",
        "Asha",
        [
            (0, "x", "Nasoma"),
            ("x", 2000, "kitabu"),
            (2000, 3000, "leo"),
            (4000, "y", "Soma"),
            ("y", 5000, "tena"),
        ],
    ),
    ("gloss", "one", "pieces", ["I.read", "book", "today"]),
    ("stress", "within", "Asha", [(100, 300, "H"), (2100, 2400, "L")]),
    ("English", "top", "", [(10, 1500, "I read"), (1500, 2900, "a book today"), (4000, 5000, "Read again")]),
)

LINES = eaf(
    ("one", "top", "", [(0, 1000, "Nasoma vitabu."), (1000, 2000, "Nasoma tena.")]),
    ("two", "one", "one", ["na-soma vi-tabu", "na-soma tena"]),
    ("three", "one", "one", ["1SG-read PL.CL-book", "1SG-read-FV"]),
    ("four", "one", "one", ["I am reading books.", "I read once more."]),
)

WORD_LINES = eaf(
    ("ref", "top", "", [(0, 1000, "1")]),
    ("tx", "many", "ref", ["Nasoma|vitabu"]),
    ("mb", "one", "tx", ["na-soma", "vi-tabu"]),
    ("ge", "one", "tx", ["1SG-read", "PL-book"]),
)

NO_WORDS = eaf(
    ("tx", "top", "", [(0, 1000, "Nasoma vitabu")]),
    ("mb", "many", "tx", ["na-|soma|vi-|tabu"]),
    ("ge", "many", "mb", ["1SG", "read", "PL", "book"]),
)

SAMPLES = [TWO_SPEAKERS, FROM_FLEX, TIMED_WORDS, LINES, WORD_LINES, NO_WORDS]
