"""A real server and a real Chromium. A test fails if a page asks the network for anything but street tiles."""

import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect, sync_playwright

from dashboard.guard import FAULT

PATIENCE = 60_000  # milliseconds
STREET_TILES = "https://tile.openstreetmap.org/"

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
        self.page.wait_for_timeout(300)
        self.page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
        assert self.page.get_by_test_id("stException").count() == 0
        assert self.page.get_by_text(FAULT).count() == 0, self.page.url

    def go(self, title):
        """Click a page in the navigation."""
        self.page.locator(".st-key-navigation").get_by_role("link", name=title).click()
        self.settle()


@pytest.fixture(scope="session")
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def dashboard(chromium, tmp_path, free_port):
    """dashboard(analysis=None, *options) runs the `aftertaste open` command and returns a Dashboard."""
    started, outside = [], []

    def start(analysis=None, *options):
        port = free_port
        command = shutil.which("aftertaste", path=Path(sys.executable).parent)
        arguments = [*([str(analysis.root)] if analysis else []), "--port", str(port), "--no-browser", *options]
        server = subprocess.Popen([command, "open", *arguments], cwd=tmp_path, env=os.environ)
        page = chromium.new_page(viewport={"width": 1440, "height": 1400})
        started.append(Dashboard(page, f"http://127.0.0.1:{port}", server))
        page.set_default_timeout(PATIENCE)

        def block(route):
            outside.append(route.request.url)
            route.abort()

        page.context.route(lambda url: not url.startswith(("http://127.0.0.1:", "data:", "blob:")), block)
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return started[-1]
            assert server.poll() is None, "the server stopped"
            time.sleep(0.1)
        raise TimeoutError("the server did not start")

    yield start
    for each in started:
        each.page.context.close()
        each.server.terminate()
        each.server.wait()
    assert [url for url in outside if not url.startswith(STREET_TILES)] == []
