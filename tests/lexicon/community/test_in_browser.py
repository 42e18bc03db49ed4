import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = 360


def check(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE, page.url
    found = Axe().run(page)
    assert found.violations_count == 0, f"{page.url}: {found.generate_report()}"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_searches_as_it_types_and_browses(visit, scheme):
    page = visit(width=PHONE, color_scheme=scheme)
    page.goto("/d/demo/")
    check(page)
    page.get_by_role("searchbox").press_sequentially("water")
    expect(page.get_by_role("heading", level=1)).to_have_text("Found for “water”")
    check(page)
    page.get_by_role("link", name="maji").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("maji")
    expect(page.get_by_text("by machine").first).to_be_visible()
    check(page)
    page.get_by_role("link", name="Words under").click()
    expect(page.get_by_role("link", name="maji").first).to_be_visible()
    check(page)


def test_search_needs_no_javascript(visit):
    page = visit(width=PHONE, java_script_enabled=False)
    page.goto("/d/demo/")
    page.get_by_role("searchbox").fill("maji")
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("link", name="maji").first).to_contain_text("water")
