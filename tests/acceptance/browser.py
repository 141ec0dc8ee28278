"""Chromium, and a tab that remembers whatever went wrong in it."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    # The headless shell is the same engine without a browser's windows, at half the CPU.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the dashboard's tests need Chromium: put it on PATH, or name it in CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


class Tab:
    """`errors` holds the console's errors, uncaught exceptions and requests to other hosts."""

    def __init__(self, context, url):
        self.url, self.errors, self.requests = url, [], []
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", self._requested)

    def _logged(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def _requested(self, request):
        self.requests.append(request.url)
        if not request.url.removeprefix("blob:").startswith(f"{self.url}/"):
            self.errors.append(f"a request to {request.url}")

    def allow(self, reason):
        """Forgets Chromium's own notes of requests that failed for this reason."""
        self.errors[:] = [
            error
            for error in self.errors
            if not (error.startswith("Failed to load resource") and reason in error)
        ]

    def open(self, place):
        self.page.goto(f"{self.url}/#/{place}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def error_beside(self, label):
        return self.page.locator(".field", has=self.field(label)).locator(".error")

    def figure(self, name):
        term = self.page.get_by_text(name, exact=True)
        return self.page.locator(".figures > div", has=term).locator("b")

    def fill(self, puzzle, values):
        """Opens the form with every option unfolded, and types or chooses these values."""
        self.open("new")
        self.page.get_by_role("radio", name=re.compile(f"^{puzzle}")).check()
        self.page.get_by_text("More options").click()
        for label, value in values.items():
            field = self.field(label)
            if value is True:
                field.check()
            elif field.evaluate("node => node.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)

    def upload(self, name, data, button="Upload a file"):
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})

    def submit(self):
        """Sends the form, and gives the id of the job whose page opens."""
        self.button("Start the search").click()
        self.page.wait_for_url("**/#/jobs/*")
        return self.page.url.rpartition("/")[2]

    def delete(self):
        self.button("Delete").click()
        self.page.get_by_role("dialog").get_by_role("button", name="Delete").click()

    def fits(self):
        """Whether the page needs no scrolling sideways."""
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def expect_state(self, state):
        expect(self.page.locator(".title .badge")).to_have_text(state)

    def download(self, label):
        with self.page.expect_download() as download:
            self.button(f"Download {label}").click()
        return download.value.path().read_text(encoding="utf-8")

    def wait_for_refresh(self, path):
        """Returns when the page has read this path anew and shown it: it reads it once more."""
        for _ in range(2):
            with self.page.expect_request(lambda request: request.url.endswith(path)):
                pass
