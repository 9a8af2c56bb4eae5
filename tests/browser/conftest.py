"""A real server and a real Chromium. A test fails if a page asks the network for anything."""

import base64
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import BrowserContext, Page, expect, sync_playwright

from dashboard.guard import FAULT

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the first is the lightest
PATIENCE = 60_000  # milliseconds
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"  # routing requests would switch the cache off
# A busy server may take long to begin a run, and until then the page looks settled.
NOTE_REQUESTS = """
    const send = WebSocket.prototype.send, RERUN = 0x5a;  // the first byte of Streamlit's request for a run
    WebSocket.prototype.send = function (message) {
        if (message[0] === RERUN) {
            window.unanswered = true;
            this.addEventListener("message", () => { window.unanswered = false }, { once: true });
        }
        send.call(this, message);
    };
"""
UNTIL_QUIET = """async () => {
    const busy = `[data-testid=stApp]:not([data-test-script-state=notRunning]), [data-testid=stSkeleton],
        [data-stale=true]`;
    for (let quiet = 0, waited = 0; quiet < 6; waited++) {
        if (waited > 2400) throw new Error("The page did not settle");
        await new Promise(resolve => setTimeout(resolve, 50));
        quiet = window.unanswered || document.querySelector(busy) ? 0 : quiet + 1;
    }
}"""
VIEW = """() => {
    const shown = `h1, h2, h3, h4, blockquote, [data-testid=stMarkdownContainer], [data-testid=stCaptionContainer],
        [data-testid=stMetricValue], [role=tab], .stElementContainer[class*=st-key-control-]
        :is(input, [data-tag], [aria-checked], [aria-pressed], [aria-current])`;
    const told = each => [
        each.tagName === "INPUT" ? [each.value, each.checked] : each.textContent,
        ...["checked", "selected", "pressed", "current"].map(name => each.getAttribute(`aria-${name}`) ?? ""),
    ].join(" ").trim();
    return [...document.querySelectorAll(`:is([data-testid=stMain], [data-testid=stSidebar]) :is(${shown})`)]
        .filter(each => each.checkVisibility()).map(told).join("\\n");
}"""

expect.set_options(timeout=PATIENCE)


@dataclass
class Dashboard:
    page: Page
    url: str
    server: subprocess.Popen

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.settle()

    def settle(self):
        """Wait until the script has run, and check that it showed no exception."""
        self.page.wait_for_selector("h1, [data-testid=stAlert], [data-testid=stException]")
        self.page.evaluate(UNTIL_QUIET)
        assert self.page.get_by_test_id("stException").count() == 0
        assert self.page.get_by_text(FAULT).count() == 0, self.page.url

    def view(self):
        """What the page says and what its controls hold, but for timings, and the drawing of charts and tables."""
        return re.sub(r"\d+ ms", "", self.page.evaluate(VIEW))

    def in_new_tab(self):
        return replace(self, page=self.page.context.new_page())

    def skip_charts(self):
        """The server still makes every chart. Drawing them would take most of a test's time, and other tests do."""
        answer = {
            "responseCode": 200,
            "responseHeaders": [
                {"name": "Content-Type", "value": "text/javascript"},
                {"name": "Cache-Control", "value": "no-store"},
            ],
            "body": base64.b64encode(b"export default () => null").decode(),
        }
        tools = self.page.context.new_cdp_session(self.page)
        tools.on(
            "Fetch.requestPaused", lambda e: tools.send("Fetch.fulfillRequest", answer | {"requestId": e["requestId"]})
        )
        tools.send("Fetch.enable", {"patterns": [{"urlPattern": "*/PlotlyChart.*.js"}]})

    def pick(self, label, option):
        box = self.page.get_by_role("combobox", name=label).last
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def filter(self, label, option):
        self.page.get_by_role("button", name="Filters").click()
        self.pick(label, option)
        self.dismiss()

    def dismiss(self):
        """Close any list or popover, by a click beside it."""
        while self.page.locator("[role=listbox], [data-testid=stPopoverBody]").locator("visible=true").count():
            self.page.mouse.click(1430, 700)
            self.page.wait_for_timeout(50)

    def go(self, title):
        """Click a page in the navigation."""
        self.page.locator(".st-key-navigation").get_by_role("link", name=title).click()
        self.settle()


@pytest.fixture(scope="session")
def chromium():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=[OFFLINE, "--disable-gpu"])


def unused_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def free_port():
    return unused_port()


class Server(NamedTuple):
    process: subprocess.Popen
    port: int
    browser: BrowserContext
    asked: list[str]  # every address that its pages have requested


@contextmanager
def serving(chromium, folder, port, arguments):
    """Run `aftertaste open` in a folder, with a browser profile of its own."""
    command = shutil.which("aftertaste", path=Path(sys.executable).parent)
    process = subprocess.Popen(
        [command, "open", *arguments, "--port", str(port), "--no-browser"],
        cwd=folder,
        env=os.environ | {"AFTERTASTE_HOME": str(folder / "home"), "AFTERTASTE_THREADS": "1"},
    )
    browser, asked = chromium.new_context(viewport={"width": 1440, "height": 1400}, reduced_motion="reduce"), []
    browser.set_default_timeout(PATIENCE)
    browser.add_init_script(f"{{{NOTE_REQUESTS}}}")

    def record(request):
        if not any("/oauth2/authorize" in page.url for page in browser.pages):  # the mock provider's page is not ours
            asked.append(request.url)

    def listens():
        assert process.poll() is None, "the server stopped"
        time.sleep(0.1)
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    browser.on("request", record)
    try:
        assert any(listens() for _ in range(600)), "the server did not start"
        yield Server(process, port, browser, asked)
    finally:
        browser.close()
        process.terminate()
        process.wait()


@pytest.fixture(scope="session")
def demo_server(chromium, demo, tmp_path_factory):
    with serving(chromium, tmp_path_factory.mktemp("server"), unused_port(), [str(demo.root)]) as server:
        yield server


@pytest.fixture
def dashboard(request, chromium, tmp_path, free_port):
    """dashboard(analysis=None, *options) serves it and returns a Dashboard. Tests of `demo` itself share a server."""
    used = []
    with ExitStack() as stack:

        def start(analysis=None, *options):
            if not options and "demo" in request.fixturenames and analysis is request.getfixturevalue("demo"):
                server = request.getfixturevalue("demo_server")
            else:
                arguments = [*([str(analysis.root)] if analysis else []), *options]
                server = stack.enter_context(serving(chromium, tmp_path, free_port, arguments))
            used.append(server)
            server.asked.clear()
            stack.callback(lambda: [page.close() for page in server.browser.pages])
            return Dashboard(server.browser.new_page(), f"http://127.0.0.1:{server.port}", server.process)

        yield start
    asked = [url for server in used for url in server.asked]
    assert [url for url in asked if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))] == []
