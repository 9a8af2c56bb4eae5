from playwright.sync_api import expect


def test_a_pick_is_explained_in_three_clicks_and_a_bar_opens_its_case(demo, dashboard):
    app = dashboard(demo)
    app.open()
    app.go("Recommenders")
    app.page.get_by_role("tab", name="One guest").click()
    app.settle()
    guest = app.page.get_by_role("heading", name=" has been").inner_text().removeprefix("Where ").split(" has")[0]
    app.page.get_by_role("link", name="Why?").first.click()
    expect(app.page.get_by_role("tab", name="Why this one")).to_have_attribute("aria-selected", "true")
    expect(app.page.get_by_role("heading", name=guest)).to_be_visible()

    app.page.get_by_role("tab", name="What counts").click()
    app.settle()
    app.page.locator(".barlayer .point").first.click(force=True)
    expect(app.page.get_by_role("dialog")).to_contain_text("typical")
