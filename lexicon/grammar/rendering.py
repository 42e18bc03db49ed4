"""A note as HTML."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import regex
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from lexicon.formats.grammars import examples, markup
from lexicon.grammar import abbreviations, quoting
from lexicon.texts.models import Line
from workbench.projects.gate import Gate

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

IN_GLOSS_LINE = regex.compile(rf"{examples.ABBREVIATION.pattern}|(?<=[-=.]|^)\d(?=[-=.]|$)")


def render(body: str, gate: Gate, *, tag: str, meanings: Mapping[str, str]) -> SafeString:
    env = {"tag": tag, "meanings": meanings, "lines": quoting.lines(gate, [body])}
    tokens = _markdown().parse(body, env)
    # The page's own heading is the first level, and no level may be skipped.
    above: list[str] = []
    for token in tokens:
        if token.type == "heading_open":
            above = [*(level for level in above if level < token.tag), token.tag]
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(len(above) + 1, 6)}"
    return mark_safe(_markdown().renderer.render(tokens, _markdown().options, env))


def explained(
    text: str, meanings: Mapping[str, str], glosses: regex.Pattern[str] = IN_GLOSS_LINE
) -> SafeString:
    """A gloss or a line of them, in which each known abbreviation shows its meaning on hover."""
    parts, at = [], 0
    for found in glosses.finditer(text):
        if meaning := abbreviations.explain(found[0], meanings):
            parts += [
                escape(text[at : found.start()]),
                format_html('<abbr title="{}">{}</abbr>', meaning, found[0]),
            ]
            at = found.end()
    return mark_safe("".join([*parts, escape(text[at:])]))


def quotation(line: Line, meanings: Mapping[str, str]) -> SafeString:
    return _figure(quoting.example(line), line.document.writing_system.tag, meanings, line)


def _figure(
    example: examples.Example, tag: str, meanings: Mapping[str, str], line: Line | None = None
) -> SafeString:
    parts: list[dict[str, Any]] = []
    for at, part in enumerate(example.parts):
        if len(part) > 1:
            columns = zip(*(tier.split() for tier in part), strict=True)
            parts.append({"words": [(forms, explained(gloss, meanings)) for *forms, gloss in columns]})
        elif at == 0 and not examples.is_quoted(part[0]):
            parts.append({"sentence": part[0]})
        else:
            parts.append(
                {"free": explained(markup.TYPED_QUOTE.sub(r"‘\1’", part[0]), meanings, examples.GLOSS)}
            )
    return render_to_string(
        "grammar/example.html", {"example": example, "parts": parts, "tag": tag, "line": line}
    )


@cache
def _markdown() -> "MarkdownIt":
    markdown = markup.parser()
    rules = {
        "text": _text,
        "term": _term,
        "table": _table,
        "quotation": _quotation,
        "example": _example,
        "fence": _example,
    }
    for name, rule in rules.items():
        markdown.add_render_rule(name, lambda _, tokens, at, __, env, rule=rule: rule(tokens[at], env))
    return markdown


def _text(token: "Token", env: dict[str, Any]) -> str:
    return explained(token.content, env["meanings"], examples.GLOSS)


def _term(token: "Token", env: dict[str, Any]) -> str:
    url = f"{reverse('concordance')}?{urlencode({token.info: token.content})}"
    if token.info == "gloss":
        return format_html('<a href="{}">{}</a>', url, explained(token.content, env["meanings"]))
    return format_html('<a href="{}"><bdi lang="{}">{}</bdi></a>', url, env["tag"], token.content)


def _example(token: "Token", env: dict[str, Any]) -> str:
    if example := markup.example(token):
        return _figure(example, env["tag"], env["meanings"])
    return format_html("<pre>{}</pre>", token.content)


def _quotation(token: "Token", env: dict[str, Any]) -> str:
    if line := env["lines"].get(token.meta["line"]):
        return quotation(line, env["meanings"])
    return '<p class="notice">The sentence quoted here is deleted, or is not for you to see.</p>'


def _table(token: "Token", env: dict[str, Any]) -> str:
    rows: Sequence[Sequence[str]] = token.meta["rows"]
    crossed = not rows[0][0] and all(row[0] for row in rows[1:2])
    cells = [[mark_safe(_markdown().renderInline(cell, env)) for cell in row] for row in rows]
    head = cells.pop(0) if token.meta["ruled"] or crossed else []
    return render_to_string("grammar/table.html", {"head": head, "rows": cells, "crossed": crossed})
