"""How long the dashboard's pages take in a real browser."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.async_api import Locator, Page, async_playwright

import engine
from dashboard.shell.navigation import VIEWS, View
from engine.analysis import job

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PEOPLE = 5
READING_SECONDS = 8  # spent on the overview before the next click
OTHER_RESTAURANTS = 5
RESTAURANT_STAGES = ("search", "totals", "food", "sentiment", "personality", "personas")  # all that those pages read
MOST_TO_WAIT_FOR = 100_000  # reviews, after an upload
QUESTIONS = ("sitting outside", "too noisy")  # two of the page's examples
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


def page_times(command: str, folder: Path) -> dict[str, str]:
    """`folder` holds reviews.csv, venues.csv and their analysis."""
    return asyncio.run(_reading(command, folder / "analysis")) | asyncio.run(_uploading(command, folder))


def first_start_times(command: str) -> dict[str, str]:
    return asyncio.run(_first_start(command))


@asynccontextmanager
async def _site(
    command: str, *arguments: Path
) -> AsyncIterator[tuple[Callable[[], Awaitable[Page]], psutil.Process, float]]:
    """A function that opens the overview in a new tab, the server, and the time at which it was started."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    async with async_playwright() as playwright:
        found = next(filter(None, map(shutil.which, BROWSERS)), None)
        browser = await playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])

        async def visit() -> Page:
            page = await browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(120_000)
            await page.route("https://**", lambda route: route.abort())
            await page.goto(f"http://127.0.0.1:{port}")
            await page.wait_for_selector("[data-testid=stMetric]")
            return page

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            start = time.perf_counter()
            server = psutil.Popen(
                [command, "open", *map(str, arguments), "--port", str(port), "--no-browser"],
                env=os.environ | {"AFTERTASTE_HOME": home},
                stdout=subprocess.DEVNULL,
            )
            try:
                while not _listening(port):
                    await asyncio.sleep(0.02)
                yield visit, server, start
            finally:
                server.terminate()
                for started in Path(home).glob("analyses/*"):
                    job.cancel(started)


def _since(start: float) -> str:
    return f"{time.perf_counter() - start:.1f}"


async def _first_start(command: str) -> dict[str, str]:
    async with _site(command) as (visit, _, start):
        page = await visit()
        overview = _since(start)
        await page.get_by_role("button", name="Take the tour").wait_for()
        return {"Overview": overview, "Every stage": _since(start)}


async def _uploading(command: str, folder: Path) -> dict[str, str]:
    # With the same columns as the open analysis, the page would offer to add the file to that.
    reviews = folder / "other_reviews.csv"
    reviews.write_bytes((folder / "reviews.csv").read_bytes().replace(b"text", b"review_text", 1))
    async with _site(command, folder / "analysis") as (visit, server, _):
        page = await visit()
        await page.wait_for_selector("[data-test-script-state=notRunning]")
        await asyncio.sleep(READING_SECONDS)
        await _go(page, "Data")
        await page.get_by_role("tab", name="Add reviews").wait_for()
        start = time.perf_counter()
        await page.locator("input[type=file]").set_input_files([reviews, folder / "venues.csv"])
        button = page.get_by_role("button", name="Start the analysis")
        await button.wait_for()
        preview = _since(start)
        await button.click()
        await page.get_by_role("link", name="Go to the overview").click()
        await page.get_by_text("More findings arrive").wait_for()
        times = {"From dropping the files to the preview, and to the overview": f"{preview}, {_since(start)}"}
        started = engine.open_analysis(
            next(Path(server.environ()["AFTERTASTE_HOME"]).glob("analyses/*/run.log")).parent
        )
        if started.manifest.n_reviews <= MOST_TO_WAIT_FOR:
            for step, stages in {
                "the restaurant pages, complete": RESTAURANT_STAGES,
                "the end": started.stages,
            }.items():
                while any(started.manifest.stages[stage].state in ("waiting", "running") for stage in stages):
                    await asyncio.sleep(0.1)
                times[f"From dropping the files to {step}"] = _since(start)
        return times


async def _click(element: Locator) -> float:
    return await element.evaluate(_CLICK_AND_WAIT)


async def _go(page: Page, title: str) -> float:
    return await _click(page.locator(".st-key-navigation").get_by_role("link").filter(has_text=title))


async def _tour(page: Page, views: Sequence[View] = VIEWS) -> dict[str, float]:
    """From the overview through these pages, and back to it."""
    return {view.title: await _go(page, view.title) for view in (*views[1:], views[0])}


async def _other_restaurants(page: Page) -> list[float]:
    await _go(page, "One restaurant")
    times = []
    for place in range(1, OTHER_RESTAURANTS + 1):
        await page.get_by_role("combobox", name="Restaurant").click()
        await page.get_by_role("option").first.wait_for()
        if await page.get_by_role("option").count() <= place:
            await page.keyboard.press("Escape")
            break
        times.append(await _click(page.get_by_role("option").nth(place)))
    return times


async def _questions(page: Page) -> list[float]:
    times = []
    for question in QUESTIONS:
        await _go(page, "Reviews")
        times.append(await _click(page.get_by_role("button", name=question)))
    return times


async def _filtered(page: Page, name: str, option: int, pause: float) -> list[float]:
    """Sets a filter on the overview, reads that for `pause` seconds, and goes on through the pages that obey it."""
    await _go(page, "Overview")
    await page.get_by_role("button", name="Filters").first.click()
    filters = page.get_by_test_id("stPopoverBody")
    await filters.wait_for()
    box, times = page.get_by_role("combobox", name=name), []
    if await box.count():
        await box.click()
        times.append(await _click(page.get_by_role("option").filter(has_not_text="Select all").nth(option)))
    while await filters.is_visible():  # a click outside closes an open list first
        await page.mouse.click(1400, 890, delay=200)
    if times:
        await asyncio.sleep(pause)
        times += list((await _tour(page, [view for view in VIEWS if view.filtered])).values())[:-1]
        await _click(page.get_by_role("button", name="Clear the filters"))
    return times


def _listed(seconds: Sequence[float]) -> str:
    return ", ".join(f"{each:.2f}" for each in seconds) or "–"


def _95th(seconds: Sequence[float]) -> str:
    return f"{np.percentile(seconds, 95):.2f}"


async def _reading(command: str, analysis: Path) -> dict[str, str]:
    async with _site(command, analysis) as (visit, server, start):
        page = await visit()
        times = {"Start to first page": _since(start)}
        await page.wait_for_selector("[data-test-script-state=notRunning]")
        times["Start to the whole overview"] = _since(start)
        await asyncio.sleep(READING_SECONDS)
        first, second = await _tour(page), await _tour(page)
        times |= {title: _listed([first[title], second[title]]) for title in first}
        clicks = [*first.values(), *second.values()]
        times["95th percentile of those"] = _95th(clicks)
        for step, seconds in {
            "Other restaurants": await _other_restaurants(page),
            "Questions": await _questions(page),
            "A period on the overview, then each filtered page": await _filtered(page, "Period", 1, READING_SECONDS),
            "A cuisine likewise, with no time to read": await _filtered(page, "Cuisine", 0, 0),
        }.items():
            times[step] = _listed(seconds)
            clicks += seconds
        times["Median and 95th percentile of all these clicks"] = f"{np.median(clicks):.2f}, {_95th(clicks)}"
        await page.close()

        crowd = [await visit() for _ in range(PEOPLE)]
        await asyncio.sleep(3)
        used = sum(server.cpu_times()[:2])
        together = [each for tour in await asyncio.gather(*map(_tour, crowd)) for each in tour.values()]
        used = sum(server.cpu_times()[:2]) - used
        return times | {
            f"95th percentile, {PEOPLE} people at once": _95th(together),
            "The server's processor time for each of their pages": f"{used / len(together):.2f}",
        }


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
