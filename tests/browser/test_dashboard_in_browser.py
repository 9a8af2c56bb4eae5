"""The dashboard as people use it."""

import re
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

import engine
from dashboard.report.document import document
from dashboard.report.edition import Edition
from dashboard.shell.navigation import VIEWS
from engine.analysis import job, library
from sample_data import city, stories

MARKUP = "<img src=x onerror=window.hit=1> **bold** $a$ :red[x] :smile: www.example.com </script> \"'"


@pytest.fixture(autouse=True)
def stop_background_runs(data_folder):
    yield
    for folder in library.list_analyses():
        job.cancel(folder)


def test_first_start_shows_the_demo_and_an_upload_survives_a_refresh(dashboard, tmp_path):
    site = dashboard()
    page = site.page
    site.skip_charts()
    site.open()
    expect(page.get_by_text("All of it is invented")).to_be_visible()
    job.cancel(next(iter(library.list_analyses())))

    site.go("Data")
    reviews, venues = city.write(tmp_path / "files", scale=0.05)
    page.locator("input[type=file]").set_input_files([reviews.rename(reviews.with_name("town.csv")), venues])
    start = page.get_by_role("button", name="Start the analysis")
    expect(start).to_be_visible()
    page.reload()
    start.click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("heading", name="is not finished")).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Resume").click()
    expect(page.get_by_role("heading", name="Analysing")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="is ready")).to_be_visible(timeout=300_000)
    site.go("Overview")
    expect(page.get_by_test_id("stMain")).to_contain_text("of 18 restaurants")
    expect(page.get_by_text("All of it is invented")).to_have_count(0)


def test_the_tour_filters_and_marks_lead_somewhere(dashboard, demo_copy):
    manifest = demo_copy.root / "manifest.json"
    manifest.write_text(
        manifest.read_text(encoding="utf-8").replace('"invented": false', '"invented": true'), encoding="utf-8"
    )
    site = dashboard(demo_copy)
    page = site.page
    site.open()
    page.get_by_role("button", name="Take the tour").click()
    expect(page.get_by_role("heading", name="Slow food or drinks")).to_be_visible()
    site.settle()
    expect(page.locator("h1")).to_have_text("The Salt Loft")
    one_star = page.get_by_label("The share of each number of stars").locator(".bars .point").last
    one_star.scroll_into_view_if_needed()
    bar = one_star.bounding_box()
    page.mouse.move(bar["x"] + 1, bar["y"] + bar["height"] / 2, steps=3)
    page.wait_for_timeout(300)
    page.mouse.click(bar["x"] + 1, bar["y"] + bar["height"] / 2)
    expect(page.get_by_role("dialog")).to_contain_text("averaging 1.00 stars")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.locator("h1")).to_have_text(stories.NEGLECTING_VENUE.name)

    site.skip_charts()
    site.open("restaurants?cuisine=Seafood")
    site.go("Reviews")
    expect(page.get_by_text("Filtered:")).to_be_visible()
    site.go("Recommenders")
    site.go("Dishes")
    page.reload()
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.get_by_text("Filtered:")).to_have_count(0)


def assert_light_and_local(site):
    server = psutil.Process(site.server.pid)
    assert {each.laddr.ip for each in server.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
    if hasattr(server, "memory_maps"):
        assert not [each.path for each in server.memory_maps() if {"torch", "spacy"} & set(Path(each.path).parts)]


def test_markup_in_reviews_and_names_stays_text(dashboard, briefly, tmp_path):
    reviews, venues = city.generate(scale=0.05)
    reviews = reviews.assign(text=MARKUP + " " + reviews["text"], user_name=MARKUP, **{MARKUP: MARKUP})
    venues = venues.assign(name=MARKUP + venues["venue_id"], cuisine=MARKUP + venues["cuisine"], city=MARKUP)
    files = tmp_path / "$a$ [x](y) `z`.csv", tmp_path / "venues.csv"
    for table, path in zip((reviews, venues), files, strict=True):
        table.to_csv(path, index=False)
    dataset, settings = engine.read_reviews([files[0]], venues=files[1]), engine.Settings(recommenders=briefly)
    analysis = engine.analyze(dataset, tmp_path / "a", name=MARKUP, settings=settings)
    site = dashboard(analysis)
    page = site.page
    link = 'a[href*="example.com"]:not([data-testid="stPageLink-NavLink"])'  # ours hold the name in their query
    read_as_markup = f'img[src="x"], .katex, {link}, a[href="y"], strong:text-is("bold")'

    def check():
        assert page.evaluate("window.hit") is None
        assert page.locator(read_as_markup).count() == 0, page.url

    site.open()
    assert page.locator("h1").inner_text().replace("\u2060", "") == MARKUP
    for view in VIEWS:
        site.go(view.title)
        check()
    assert_light_and_local(site)
    for tab in ("How it was read", "All analyses"):
        site.open(f"data?tab={tab}")
        check()
    page.set_content(document(Edition.of(analysis), ["v01"], summary=False))
    assert [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")] == [1, 1]
    expect(page.locator("h1").last).to_have_text(MARKUP + "v01")
    check()
