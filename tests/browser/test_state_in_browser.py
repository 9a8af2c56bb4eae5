"""The URL, the history and double clicks, which only a browser has."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from engine.venue_groups import GROUP, OWN_GROUP


def query(site):
    return {name: values[-1] for name, values in parse_qs(urlsplit(site.page.url).query).items()}


def test_each_step_is_one_entry_in_the_history(dashboard, demo):
    site = dashboard(demo)
    page = site.page
    site.skip_charts()
    site.open("topics")
    assert query(site) == {"analysis": demo.root.name}

    def click_a_row():
        page.get_by_test_id("stDataFrame").click(position={"x": 120, "y": 90})
        expect(page.get_by_role("heading", name="The latest reviews")).to_be_visible()

    steps = [
        lambda: page.get_by_role("tab", name="One topic").click(),
        lambda: site.go("One restaurant"),
        lambda: site.filter("Cuisine", "Seafood"),
        lambda: site.go("Personality"),
        lambda: page.get_by_role("tab", name="One restaurant").click(),
        lambda: page.get_by_test_id("stMain").get_by_test_id("stPageLink-NavLink").first.click(),
        lambda: page.get_by_role("button", name="Clear the filters").click(),
        lambda: site.go("All restaurants"),
        click_a_row,
    ]
    seen = []
    for step in steps:
        seen.append((page.url, site.view()))
        step()
        site.settle()
        assert page.url != seen[-1][0]
        assert "No personality profile" not in site.view()
    assert "cuisine=Seafood" in seen[5][0]
    for url, view in reversed(seen):
        page.go_back()
        site.settle()
        assert (page.url, site.view()) == (url, view)
    page.go_back()
    assert page.url == "about:blank"


def test_a_double_click_counts_once(dashboard, demo_copy):
    for name in (OWN_GROUP, "Rivals"):
        demo_copy.edits.set(GROUP, name, ["v01"])
    site = dashboard(demo_copy)
    page = site.page
    site.skip_charts()

    site.open("personas?tab=try")
    for delay in (0, 150):  # before the page has answered the first half, and about when it does
        page.locator(".st-key-pick-1").get_by_test_id("stFeedback").locator("button").last.dblclick(delay=delay)
        site.settle()
    assert [event.stars for event in demo_copy.feedback.events()] == [5, 5]

    site.go("All restaurants")
    page.get_by_role("button", name="Groups").click()
    site.pick("Group", "Rivals")
    page.get_by_role("button", name="Delete the group").dblclick()
    site.settle()
    assert len(demo_copy.edits.get(GROUP)) == 2
    page.get_by_role("button", name="Yes, delete it").dblclick(delay=150)
    site.settle()
    assert list(demo_copy.edits.get(GROUP)) == [OWN_GROUP]

    site.open("data")
    files = [{"name": f"{name}.csv", "mimeType": "text/csv", "buffer": f"text\n{name}\n".encode()} for name in "ab"]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("button", name="Remove all")).to_be_visible()
    for name, left in (("a.csv", 1), ("b.csv", 0)):
        site.settle()
        page.get_by_role("button", name=name).first.dblclick(delay=150)
        site.settle()
        assert page.locator('[class*="st-key-remove"]').count() == left
