"""Stories as one web page that needs no other file."""

from collections.abc import Iterable
from html import escape
from typing import IO

from lexicon.documents.interlinear import Story
from lexicon.formats.interlinear.examples import Example, example, pieces
from workbench.writing.text import direction

_HEAD = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 1.1rem/1.4 "Charis SIL", Charis, "Noto Serif", serif; max-width: 56rem; margin: auto;
  padding: 1rem; overflow-wrap: anywhere; }}
h1 {{ font-size: 1.5rem; }}
ol {{ padding-inline-start: 2.75em; }}
li {{ margin-block: 1.5em; break-inside: avoid; }}
p {{ margin: .25em 0; }}
.text {{ font-weight: 600; }}
.words {{ display: flex; flex-wrap: wrap; gap: .5em 1em; }}
.word {{ display: flex; flex-direction: column; align-items: flex-start; }}
abbr {{ font-variant-caps: all-small-caps; }}
.source {{ font-size: .85em; }}
</style>
</head>
<body>
<main>
"""


def write(stories: Iterable[Story], out: IO[bytes]) -> None:
    stories = list(stories)
    title = stories[0].title if len(stories) == 1 else ""
    out.write(_HEAD.format(title=escape(title or "Interlinear texts")).encode())
    for story in stories:
        spoken = _spoken(story.language, "".join(phrase.text for phrase in story.phrases))
        out.write(f'<h1 dir="auto">{escape(story.title or "Text")}</h1>\n<ol {spoken}>\n'.encode())
        for phrase in story.phrases:
            out.write(_item(example(phrase, story.gloss_language), story.gloss_language).encode())
        out.write(b"</ol>\n")
    out.write(b"</main>\n</body>\n</html>\n")


def _spoken(tag: str, text: str) -> str:
    return f'lang="{escape(tag)}" dir="{direction(text)}"'


def _item(shown: Example, gloss_language: str) -> str:
    lines = [f'<p class="text">{escape(shown.text)}</p>'] if shown.text else []
    words = [
        f'<span class="word"><span>{escape(segments)}</span> '
        f"<span {_spoken(gloss_language, glosses)}>{_gloss(glosses)}</span></span>"
        for segments, glosses in shown.columns
    ]
    if words:
        lines += ['<p class="words">', *words, "</p>"]
    lines += [
        f"<p><bdi {_spoken(tag, text)}>\u2018{escape(text)}\u2019</bdi></p>"
        for tag, text in shown.translations
    ]
    if shown.source:
        lines.append(f'<p class="source"><bdi>({escape(shown.source)})</bdi></p>')
    return "\n".join(["<li>", *lines, "</li>\n"])


def _gloss(gloss: str) -> str:
    return "".join(
        f"<abbr>{escape(piece)}</abbr>" if label else escape(piece) for piece, label in pieces(gloss)
    )
