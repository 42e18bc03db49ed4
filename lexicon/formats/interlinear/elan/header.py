"""What a file's header says."""

import msgspec

from lexicon.formats.interlinear import naming
from lexicon.formats.interlinear.elan.model import Remarks
from lexicon.formats.xml.nodes import Node, children, text_of

REMARKS, LAST_ID = "kusanya", "lastUsedAnnotationId"


def parts(shell: Node, tag: str) -> list[Node]:
    return [part for header in children(shell, "HEADER") for part in children(header, tag)]


def property_of(shell: Node, name: str) -> str:
    return next((text_of(one).strip() for one in parts(shell, "PROPERTY") if one[1].get("NAME") == name), "")


def without(shell: Node, *names: str) -> Node:
    """A copy that lacks these properties."""
    return [
        *shell[:2],
        *(
            [*part[:2], *(one for one in children(part) if one[1].get("NAME") not in names)]
            if part[0] == "HEADER"
            else part
            for part in children(shell)
        ),
    ]


def remarks(shell: Node) -> Remarks:
    try:
        return msgspec.json.decode(property_of(shell, REMARKS), type=Remarks)
    except msgspec.DecodeError:
        return Remarks()


def recording(shell: Node) -> tuple[str, int]:
    """The name of the media file, a sound file if there is one, and how far into it the annotations start."""
    media = []
    for _, values, *_ in parts(shell, "MEDIA_DESCRIPTOR"):
        origin = values.get("TIME_ORIGIN", "")
        link = values.get("MEDIA_URL") or values.get("RELATIVE_MEDIA_URL", "")
        media.append((naming.file_name(link), int(origin) if origin.isdecimal() and len(origin) < 11 else 0))
    return min(media, key=lambda found: not found[0].lower().endswith(naming.SOUND), default=("", 0))


def identity(shell: Node, title: str) -> str:
    """Files that began as copies of one another share a URN, so it is not enough alone."""
    urn = property_of(shell, "URN")
    return urn and f"{urn}#{recording(shell)[0] or title}"
