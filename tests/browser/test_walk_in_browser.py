"""A seeded random walk over pages, tabs, filters, controls, links, reloads and Back.

After each step there is no error, the history has grown by one entry at most, and the URL shows the same view in a new
session. AFTERTASTE_WALK_STEPS, AFTERTASTE_WALK_SEED and AFTERTASTE_WALK_ANALYSIS (a folder) change the walk.
"""

import os
import random
from collections import Counter

import pytest
from playwright.sync_api import TimeoutError as Timeout

import engine

STEPS = int(os.environ.get("AFTERTASTE_WALK_STEPS", 8))
SEED = int(os.environ.get("AFTERTASTE_WALK_SEED", 0))
WORDS = ("good", "cold soup", "zzzz", "50% & <b>", "")
MAIN, FILTERS = "[data-testid=stMain]", "[data-testid=stPopoverBody]"
CONTROL = '.stElementContainer[class*="st-key-control-"]'  # a widget that shows the state
ENTRIES_SINCE = "key => navigation.currentEntry.index - navigation.entries().findIndex(each => each.key === key)"


class Walker:
    """Each kind of step returns what it did, or None if the page has no such thing."""

    def __init__(self, site):
        self.site, self.page, self.random = site, site.page, random.Random(SEED)
        self.kinds = {
            self.menu: 4,
            self.tab: 6,
            self.link: 3,
            self.select: 4,
            self.press: 3,
            self.type: 1,
            self.filter: 2,
            self.clear_filters: 2,
            self.reload: 1,
            self.back: 3,
        }

    def step(self):
        while True:
            (kind,) = self.random.choices(list(self.kinds), list(self.kinds.values()))
            if (done := kind()) is not None:
                return kind.__name__, done

    def menu(self):
        return self._click(".st-key-navigation a")

    def tab(self):
        return self._click(f"{MAIN} [role=tab][aria-selected=false]")

    def link(self):
        return self._click(f"{MAIN} [data-testid=stPageLink] a")

    def select(self):
        return self._choose_in(MAIN)

    def press(self):
        pressable = ":is(.stButtonGroup, .stPagination) button:not([aria-label^=Help]):enabled, .stCheckbox label"
        return self._click(f"{MAIN} {CONTROL} :is({pressable})")

    def type(self):
        if (box := self._one(f"{MAIN} {CONTROL} .stTextInput input")) is None:
            return None
        box.fill(words := self.random.choice(WORDS))
        box.press("Enter")
        return words

    def filter(self):
        if self._click(".st-key-filters button") is None:
            return None
        self.page.wait_for_selector(f"{FILTERS} [role=combobox]")
        chosen = self._choose_in(FILTERS)
        self.site.dismiss()
        return chosen or ""

    def clear_filters(self):
        return self._click(f"{MAIN} button:has-text('Clear the filters')")

    def reload(self):
        self.page.reload()
        return ""

    def back(self):
        if not self.page.evaluate("navigation.canGoBack"):
            return None
        self.page.go_back()
        return ""

    def _one(self, selector):
        found = self.page.locator(selector).locator("visible=true")
        return found.nth(self.random.randrange(count)) if (count := found.count()) else None

    def _click(self, selector):
        if (element := self._one(selector)) is None:
            return None
        text = " ".join(element.inner_text().split())
        element.click()
        return text

    def _choose_in(self, place):
        if (box := self._one(f"{place} {CONTROL} input[role=combobox]:enabled")) is None:
            return None
        label = box.get_attribute("aria-label")
        box.evaluate("box => box.scrollIntoView({ block: 'center', behavior: 'instant' })")
        self.page.wait_for_timeout(250)
        for _ in range(5):  # scrolling closes a list again
            box.click()
            self.page.wait_for_timeout(250)
            if self.page.locator("[role=listbox] [role=option]").count():
                break
        chosen = self._click("[role=option]:not([aria-disabled=true], [aria-selected=true], :has-text('Select all'))")
        self.site.dismiss()
        return f"{label}: {chosen}"


@pytest.fixture
def walked(request):
    folder = os.environ.get("AFTERTASTE_WALK_ANALYSIS")
    return engine.open_analysis(folder) if folder else request.getfixturevalue("demo")


def test_a_random_walk(dashboard, walked):
    site = dashboard(walked)
    page, walker, other = site.page, Walker(site), site.in_new_tab()
    for each in (site, other):
        each.skip_charts()
    site.open()
    fresh, kinds, problems = {}, Counter(), []  # `fresh` has the view that each URL gave in a new session
    for number in range(1, STEPS + 1):
        before = page.evaluate("navigation.currentEntry.key")
        kind = done = "unfinished"
        try:
            kind, done = walker.step()
            kinds[kind] += 1
            site.settle()
            print(number, kind, done, page.url, flush=True)
            moved = page.evaluate(ENTRIES_SINCE, before)
            assert moved in {"back": [-1], "reload": [0]}.get(kind, [0, 1])
            assert "analysis=" in page.url
            assert not page.get_by_test_id("stAlertContentError").all_inner_texts()
            if page.url not in fresh:
                other.open(page.url.removeprefix(f"{site.url}/"))
                fresh[page.url] = other.view()
            assert site.view() == fresh[page.url]
        except (AssertionError, Timeout) as error:  # a long walk carries on, to find the other faults too
            problems.append(f"Step {number}, {kind} {done}, at {page.url}: {error}")
            print(problems[-1], flush=True)
            site.dismiss()
    print(f"{STEPS} steps to {len(fresh)} URLs: {dict(kinds)}")
    assert not problems
