"""Stories as a LaTeX document of gb4e examples, for XeLaTeX or LuaLaTeX."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

import icu
import regex

from lexicon.documents.interlinear import Story
from lexicon.formats.interlinear.examples import Example, example, pieces

_PREAMBLE = r"""% Compile with XeLaTeX or LuaLaTeX. Right-to-left and Indic scripts need XeLaTeX.
% If the log says "Missing character", name a font that has it below.
\documentclass[11pt,a4paper]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{fontspec}
\defaultfontfeatures[\rmfamily]{}% Quotes and hyphens stay as they were typed: they can be letters.
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
  \IfFontExistsTF{Noto Serif}{\setmainfont{Noto Serif}}{}}
\tracinglostchars=2
\ifdefined\XeTeXversion
  \TeXXeTstate=1 \NewDocumentCommand{\rtl}{m}{\leavevmode\beginR #1\endR}
\else
  \NewDocumentCommand{\rtl}{m}{#1}
\fi
\newcommand{\newscript}[3]{\IfFontExistsTF{#2}{\newfontfamily#1{#2}[RawFeature={script=#3}]}{\let#1\relax}}
"""
_OPENING = r"""\usepackage{gb4e}
\noautomath
\exewidth{(9999)}
\begin{document}
\raggedright
"""
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "{}$&#_%"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
_BLANK = re.compile(r"[\s\x00-\x1f\x7f]+")
_LETTER = r"[^\p{Latin}\p{Cyrillic}\p{Greek}\p{Common}\p{Inherited}\p{Unknown}]"
_OTHER_SCRIPT = regex.compile(
    rf"(?:{_LETTER}[\p{{Inherited}}\u0640\u060c\u061f\u0964.,!?]*(?:[ =-]+(?={_LETTER}))?)+"
)


def write(stories: Iterable[Story], out: IO[bytes]) -> None:
    fonts: dict[str, str] = {}

    def in_its_font(run: regex.Match[str]) -> str:
        script = icu.Script.getScript(run[0][0])
        code, name = script.getShortName(), script.getName().replace("_", " ")
        fonts[code] = f"\\newscript{{\\font{code}}}{{Noto Sans {name}}}{{{code.lower()}}}\n"
        return ("\\rtl" if script.isRightToLeft() else "") + f"{{\\font{code} {run[0]}}}"

    body = _OTHER_SCRIPT.sub(in_its_font, "".join(line for story in stories for line in _story(story)))
    out.write(f"{_PREAMBLE}{''.join(fonts.values())}{_OPENING}{body}\n\\end{{document}}\n".encode())


def _story(story: Story) -> Iterator[str]:
    yield f"\n\\section*{{{_escaped(story.title)}}}\n"
    if story.phrases:
        yield "\\begin{exe}\n"
        yield from (_item(example(phrase, story.gloss_language)) for phrase in story.phrases)
        yield "\\end{exe}\n"


def _item(shown: Example) -> str:
    lines = [f"\\ex {{{_escaped(shown.text)}}}" if shown.text or not shown.columns else r"\ex"]
    if shown.columns:
        forms = (_escaped(form).replace(" ", "~") for form, _ in shown.columns)
        lines.append(r"\gll " + " ".join(f"{{{form}}}" for form in forms) + r"\\")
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
