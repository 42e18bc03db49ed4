"""Stories as a LaTeX document of gb4e examples, for XeLaTeX or LuaLaTeX."""

import re
from collections.abc import Iterable
from typing import IO

import icu
from langcodes import Language

from lexicon.documents.interlinear import Story
from lexicon.formats.interlinear.examples import Example, example, pieces

_PREAMBLE = r"""% Compile with XeLaTeX or LuaLaTeX. Right-to-left scripts need XeLaTeX.
% If the log says "Missing character", name a font that has it in \setmainfont or \ownscript.
\documentclass[11pt,a4paper]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{fontspec}
\defaultfontfeatures[\rmfamily]{}% Quotes and hyphens stay as they were typed: they can be letters.
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
  \IfFontExistsTF{Noto Serif}{\setmainfont{Noto Serif}}{}}
\tracinglostchars=2
\newcommand{\ownfont}{}
\newcommand{\ownscript}[2]{\IfFontExistsTF{#1}{\renewfontfamily\scriptfont{#1}[RawFeature={script=#2}]%
  \renewcommand{\ownfont}{\scriptfont}}{}}
\newfontfamily\scriptfont{lmroman10-regular.otf}
\usepackage{gb4e}
\noautomath
\exewidth{(9999)}
\renewcommand{\eachwordone}{\ownfont}
\begin{document}
\raggedright
"""
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "{}$&#_%"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
_BLANK = re.compile(r"[\s\x00-\x1f\x7f]+")
_IN_THE_MAIN_FONT = ("Latn", "Cyrl", "Grek")


def write(stories: Iterable[Story], out: IO[bytes]) -> None:
    out.write(_PREAMBLE.encode())
    for story in stories:
        out.write(f"\n\\section*{{{_escaped(story.title)}}}\n".encode())
        if story.phrases:
            out.write(f"\\begin{{exe}}\n{_font(story.language)}".encode())
            out.writelines(_item(example(phrase, story.gloss_language)).encode() for phrase in story.phrases)
            out.write(b"\\end{exe}\n")
    out.write(b"\n\\end{document}\n")


def _font(tag: str) -> str:
    script = Language.get(tag).maximize().script or "Latn"
    names = [icu.Script(code).getName().replace("_", " ") for code in icu.Script.getCode(script)]
    if script in _IN_THE_MAIN_FONT or not names:
        return ""
    return f"\\ownscript{{Noto Sans {names[0]}}}{{{script.lower()}}}\n"


def _item(shown: Example) -> str:
    lines = [f"\\ex {{\\ownfont {_escaped(shown.text)}}}" if shown.text or not shown.columns else r"\ex"]
    if shown.columns:
        lines.append(r"\gll " + " ".join(f"{{{_escaped(form)}}}" for form, _ in shown.columns) + r"\\")
        lines.append("     " + " ".join(f"{{{_gloss(gloss)}}}" for _, gloss in shown.columns) + r"\\")
    lines += [f"\\glt \u2018{_escaped(text)}\u2019" for _, text in shown.translations]
    if shown.source:
        lines.append(f"\\glt {{\\small({_escaped(shown.source)})}}")
    return "\n".join(lines) + "\n"


def _gloss(gloss: str) -> str:
    return "".join(
        f"\\textsc{{{piece.lower()}}}" if label else _escaped(piece) for piece, label in pieces(gloss)
    )


def _escaped(text: str) -> str:
    return _BLANK.sub(" ", text).translate(_ESCAPES)
