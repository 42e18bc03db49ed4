"""Using the app as a person would."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from collection.joining import invitations
from collection.tasks.models import Contribution

APP = "/a/swahili/"
MICROPHONE = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


class Phone:
    def __init__(self, page):
        self.page = page

    def button(self, name, exact=True):
        return self.page.get_by_role("button", name=name, exact=exact)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def open(self, row):
        """A row on the home screen, whose name may end in a count."""
        self.button(row, exact=False).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def is_at(self, heading):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(heading)

    def is_asked(self, prompt):
        expect(self.page.locator(".prompt")).to_have_text(prompt)

    def has_unsent(self, count):
        expect(self.page.locator(".unsent")).to_have_text(f"Unsent: {count}")

    @property
    def box(self):
        return self.page.get_by_role("textbox").first

    def choose_pin(self, pin):
        self.page.get_by_label("Choose a PIN").fill(pin)
        self.page.get_by_label("The same PIN again").fill(pin)

    def introduce(self, name, pin):
        self.page.get_by_label("Your name").fill(name)
        self.choose_pin(pin)
        self.press("Join")
        self.is_at("Your consent")

    def join(self, bench, role="contributor"):
        self.page.goto(f"{APP}#code={code(bench, role)}")
        self.press("Next")
        self.introduce("Asha", "1234")
        self.press("I agree")
        expect(self.button("Start", exact=False)).to_be_visible()
        return self

    def unlock(self, name, pin):
        self.press(name)
        self.page.get_by_label("PIN").fill(pin)
        self.press("Sign in")

    def answer(self, prompt, text):
        self.is_asked(prompt)
        self.box.fill(text)
        self.press("Send")

    def record(self, milliseconds=250):
        self.press("Record")
        expect(self.button("Stop")).to_be_visible()
        self.page.wait_for_timeout(milliseconds)
        self.press("Stop")
        expect(self.button("Record again")).to_be_visible()

    def send_now(self):
        self.page.locator(".unsent").click()
        self.press("Send now")

    def wait_until_installed(self):
        self.page.evaluate("navigator.serviceWorker.ready.then(() => {})")

    def stored(self, store):
        return self.page.evaluate(
            """async (store) => {
                const main = document.querySelector("script").src;
                return (await import(new URL("store.js", main))).read((db) => db.count(store));
            }""",
            store,
        )

    def wait_for(self, condition):
        for _ in range(150):
            if condition():
                return
            self.page.wait_for_timeout(100)
        raise AssertionError("It never happened.")

    def check(self):
        """The screen fits, and axe finds nothing. With KUSANYA_SHOTS set, it is saved in that folder."""
        title = self.page.title()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), title
        found = Axe().run(self.page)
        assert found.violations_count == 0, f"{title}: {found.generate_report()}"
        if folder := os.environ.get("KUSANYA_SHOTS"):
            self.page.screenshot(path=f"{folder}/{len(list(Path(folder).iterdir())):03}.png")


def code(bench, role="contributor"):
    return invitations.make(role=role, days=1, by=bench.owner).code


def standing():
    """Every answer that has not been replaced, in the order of its task."""
    rows = Contribution.objects.exclude(status="replaced").order_by("assignment")
    return list(rows.values_list("answer", flat=True))
