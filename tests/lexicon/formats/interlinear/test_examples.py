import re

from lxml import html as markup

from lexicon.documents.interlinear import Morph, Phrase, Story, Word
from lexicon.formats.interlinear import html, latex
from tests.lexicon.formats.interlinear.lined import tale, written


def awkward(text, language="kke"):
    word = Word(text, [Morph(text, text)])
    return Story(text, language, "en", phrases=[Phrase(f"{text}!", "", [word], {"en": text}, text)])


def test_latex_has_gb4e_examples_with_small_capitals():
    assert (
        "\\section*{The tale}\n\\begin{exe}\n"
        "\\ex {Músa nakɔriat.}\n"
        "\\gll {Músa} {na-kɔri=at} {.}\\\\\n"
        "     {Moussa} {\\textsc{caus}-get.tired=\\textsc{3sg}} {}\\\\\n"
        "\\glt \u2018Moussa tired him.\u2019\n"
    ) in written(latex, tale()).decode()


def test_text_is_no_latex():
    text = written(latex, awkward("\\input{x}%$&#_^\n\n.")).decode()
    assert "\\input" not in text
    assert "\\section*{\\textbackslash{}input\\{x\\}\\%\\$\\&\\#\\_\\textasciicircum{} .}" in text


def test_latex_asks_for_a_font_of_the_script():
    text = written(latex, awkward("كتب", "ar")).decode()
    assert "\\newscript{\\fontArab}{Noto Sans Arabic}{arab}" in text
    assert "\\ex {\\rtl{\\fontArab كتب!}}" in text


def test_html_pairs_each_word_with_its_gloss():
    page = markup.fromstring(written(html, tale()))
    assert [word.text_content() for word in page.find_class("word")] == [
        "Músa Moussa",
        "na-kɔri=at CAUS-get.tired=3SG",
        ". ",
    ]
    assert page.xpath("//abbr/text()") == ["CAUS", "3SG"]
    assert page.xpath("//bdi/@lang") == ["en", "fr"]
    assert page.find_class("source")[0].text_content() == "(AB, 1:01)"


def test_html_takes_its_direction_from_the_letters():
    for text, direction in (("كتب", "rtl"), ("kataba", "ltr")):
        story = Story("", "ar", "en", phrases=[Phrase(text, "", [], {"en": "He wrote."})])
        page = markup.fromstring(written(html, story))
        assert page.xpath("//ol/@lang | //ol/@dir | //bdi/@dir") == ["ar", direction, "ltr"]


def test_text_is_no_html():
    assert not re.search(b"<(script|i)>", written(html, awkward('"><script><i>')))
