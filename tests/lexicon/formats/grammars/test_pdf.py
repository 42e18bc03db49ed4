import pytest
from playwright.sync_api import sync_playwright

from lexicon.formats import grammars
from lexicon.formats.items import Options
from tests import browser
from workbench.errors import Refusal

PROSE = "The verb agrees with its subject in a word-final suffix, and every speaker we asked"


def pdf(pages, trailer=""):
    """Each page is a list of (x, y, size, text)."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
    ]
    for page in pages:
        drawn = "".join(
            f"BT /F 1 Tf {size} 0 0 {size} {x} {y} Tm ({text}) Tj ET\n" for x, y, size, text in page
        )
        resources = "/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}endstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def page(number, head, *lines):
    body = [
        (50, 700 - 12 * n, *((10, line) if isinstance(line, str) else line)) for n, line in enumerate(lines)
    ]
    return [(50, 760, 9, head), *body, (300, 40, 9, str(number))]


def read(data):
    return grammars.read(data, "book.pdf", Options("grammar", "sw"))


def test_headings_are_larger_or_numbered_and_the_text_flows_over_pages():
    book = read(
        pdf(
            [
                page(7, "A grammar", (16, "1 Verbs"), PROSE, PROSE + " inflec-"),
                page(
                    8,
                    "A grammar",
                    "tion was kept, " + PROSE[:64] + " word-",
                    "final.",
                    "1.1 Tense",
                    "Marked.",
                ),
                [],
                page(
                    10, "Nouns 10", (16, "2 Nouns"), "wa-tu wa-na-kula", "2-person 3PL-PRS-eat", "People eat."
                ),
            ]
        )
    )
    assert [(section.depth, section.title, section.body) for section in book.sections] == [
        (1, "1 Verbs", f"{PROSE} {PROSE} inflection was kept, {PROSE[:64]} word-final."),
        (2, "1.1 Tense", "Marked."),
        (1, "2 Nouns", "wa-tu wa-na-kula\n2-person 3PL-PRS-eat\nPeople eat."),
    ]
    assert book.notes == ["These pages have no text, and are blank or pictures: 3."]


def test_a_browsers_pdf_gives_its_outline_and_its_tables():
    html = f"""<style>h1, h2 {{font: inherit}} td {{padding: 0 1em}}</style>
        <h1>Nouns</h1><p>{PROSE} 𝑥.<h2>Classes</h2>
        <table><tr><td><td>Singular<td>Plural<tr><td>Person<td>mtu<td>watu<tr><td>Water<td><td>maji</table>"""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=browser.executable()).new_page()
        tab.set_content(html)
        nouns, classes = read(tab.pdf(outline=True, tagged=True)).sections
    assert (nouns.title, classes.title, classes.depth) == ("Nouns", "Classes", 2)
    assert nouns.body.startswith(PROSE)
    assert classes.body == "|  | Singular | Plural |\n| Person | mtu | watu |\n| Water |  | maji |"


LOCK = f"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (pdf([[], [(300, 40, 9, "2")]]), "OCR"),
        (pdf([page(1, "A", PROSE)], LOCK), "locked with a password"),
        (pdf([page(1, "A", PROSE)])[:60], "damaged"),
        (pdf([[]] * 3001), "more than 3,000 pages"),
    ],
    ids=["scan", "locked", "cut", "long"],
)
def test_a_pdf_that_cannot_be_read_says_why(data, said):
    with pytest.raises(Refusal, match=said):
        read(data)
