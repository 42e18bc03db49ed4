import subprocess
import sys

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

OWING = """
import sys, django
django.setup()
from collection.pay import policies
from tests.collection.payouts.paying import owe
from tests.projects import Bench, new_project
from workbench.projects.scoping import within

owner = new_project(sys.argv[1])
with within(owner.project_id):
    policies.adopt("KES", by=owner)
    bench = Bench(owner, None)
    for amount in ("1250.75", "300", "80", "45.50"):
        owe([bench.person()], amount)
"""


def test_from_a_method_to_a_settled_batch(server, visit):
    subprocess.run([sys.executable, "-c", OWING, "paying"], env=server.environment, check=True)
    page = visit(width=360)

    def sees(text):
        expect(page.get_by_text(text).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def draft(method):
        page.goto("/p/paying/admin/payouts/add/")
        page.get_by_role("radio", name=method).check()
        press("Draft it")

    for name, kind in [("In hand", "Cash"), ("M-Pesa", "Mobile money")]:
        page.goto("/p/paying/admin/payout-methods/add/")
        page.get_by_label("Name").fill(name)
        page.get_by_label(kind).check()
        if kind != "Cash":
            page.get_by_label("Country").select_option("Kenya")
        page.get_by_label("Pay whole units").check()
        press("Save")
    page.get_by_label("Column 5 holds").select_option("Fixed text")
    page.get_by_label("Fixed text 5").fill("Salary")
    press("Save")
    sees("K23456789BCD")
    page.goto("/p/paying/admin/payout-details/")
    for name, number in [("Member 0", "0712345678"), ("Member 1", "0712345678"), ("Member 2", "0722000111")]:
        page.get_by_role("link", name=name).click()
        page.get_by_role("link", name="M-Pesa").click()
        page.get_by_label("Phone number").fill(number)
        if name == "Member 2":
            sees("only cash reaches them")
        press("Save")
    sees("+254722000111")
    draft("M-Pesa")
    sees("Shared with 1 other")
    press("Approve")
    page.get_by_role("button", name="Export the file").dblclick()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the file").click()
    head, *rows = download.value.path().read_text().splitlines()
    assert rows[0].startswith("+254712345678,1250,Member 0,K")
    lines = map(",".join, zip([head, *rows], ["Status", "Imelipwa", "Failed", "Processed"], strict=True))
    page.get_by_role("link", name="Read the results").click()
    file = {"name": "results.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    page.get_by_label("File").set_input_files(file)
    press("Preview")
    sees("is not known")
    page.get_by_label("“imelipwa” means").select_option("paid")
    press("Preview again")
    press("Mark 1 paid and 1 failed")
    page.get_by_text("Export it again").click()
    sees("Outcome unknown: 1")

    draft("In hand")
    press("Approve")
    press("Export the sheet")
    page.get_by_role("link", name="Open the sheet").click()
    sees("KES 45.00 for 1 person")
    page.get_by_role("link", name="Back to the batch").click()
    page.get_by_label("Member 3").check()
    page.get_by_label("Reason").press("Enter")
    press("Mark as paid")
    sees("Paid: 1")
    page.goto("/p/paying/admin/payouts/")
    sees("KES 1,630.00")
