"""How long the dashboard's pages take in a real browser."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.async_api import Page, async_playwright

from dashboard.navigation import VIEWS

PEOPLE = 5
READING_SECONDS = 8  # spent on the overview before the first click
# Clicks, then resolves when the script has run and no placeholder is left.
_CLICK_AND_WAIT = """element => new Promise(resolve => {
    const app = document.querySelector("[data-testid=stApp]"), start = performance.now();
    let ran = false;
    new MutationObserver(() => ran = true).observe(app, {attributeFilter: ["data-test-script-state"]});
    const poll = () => ran && app.dataset.testScriptState == "notRunning"
        && !document.querySelector("[data-testid=stSkeleton]")
        ? resolve((performance.now() - start) / 1000) : setTimeout(poll, 20);
    element.click();
    poll();
})"""


def page_times(command: str, analysis: Path) -> dict[str, str]:
    return asyncio.run(_measure(command, analysis))


async def _tour(page: Page) -> dict[str, float]:
    links = page.get_by_test_id("stSidebarNav").get_by_role("link")
    return {
        view.title: await links.filter(has_text=view.title).evaluate(_CLICK_AND_WAIT) for view in (*VIEWS[1:], VIEWS[0])
    }


async def _measure(command: str, analysis: Path) -> dict[str, str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))

        async def visit() -> Page:
            page = await browser.new_page(viewport={"width": 1440, "height": 900})
            await page.route("https://**", lambda route: route.abort())
            await page.goto(url)
            await page.wait_for_selector("[data-testid=stMetric]")
            return page

        with tempfile.TemporaryDirectory() as home:
            start = time.perf_counter()
            arguments = [command, "open", str(analysis), "--port", str(port), "--no-browser"]
            server = subprocess.Popen(arguments, env=os.environ | {"AFTERTASTE_HOME": home}, stdout=subprocess.DEVNULL)
            try:
                while not _listening(port):
                    await asyncio.sleep(0.02)
                page = await visit()
                times = {"Start to first page": f"{time.perf_counter() - start:.1f}"}
                await page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
                times["Start to the whole overview"] = f"{time.perf_counter() - start:.1f}"
                await asyncio.sleep(READING_SECONDS)
                first, second = await _tour(page), await _tour(page)
                times |= {title: f"{first[title]:.1f}, {second[title]:.1f}" for title in first}
                await page.get_by_role("button", name="Filters").click()
                await page.get_by_role("combobox", name="Period").click()
                period = page.get_by_role("option", name="Last 12 months")
                times["A new filter on the overview"] = f"{await period.evaluate(_CLICK_AND_WAIT):.1f}"
                await page.close()
                crowd = [await visit() for _ in range(PEOPLE)]
                await asyncio.sleep(3)
                used = sum(psutil.Process(server.pid).cpu_times()[:2])
                together = [each for tour in await asyncio.gather(*map(_tour, crowd)) for each in tour.values()]
                for name, some in (
                    ("alone", [*first.values(), *second.values()]),
                    (f"{PEOPLE} people at once", together),
                ):
                    times[f"95th percentile, {name}"] = f"{np.percentile(some, 95):.1f}"
                used = sum(psutil.Process(server.pid).cpu_times()[:2]) - used
                return times | {"The server's processor time for each of those pages": f"{used / len(together):.2f}"}
            finally:
                server.terminate()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
