from playwright.sync_api import expect


def test_the_word_map_works_without_a_network(dashboard, demo):
    site = dashboard(demo)
    site.open("topics?tab=Word+map")
    frame = site.page.frame_locator("iframe").frame_locator("iframe")
    expect(frame.locator("circle.dot")).to_have_count(len(demo.table("topics")))
    frame.get_by_role("button", name="Next Topic").click()
    expect(frame.get_by_text("Most Relevant Terms for Topic 1")).to_be_visible()


def test_a_topics_bar_opens_its_reviews(dashboard, demo):
    site = dashboard(demo)
    site.open("topics")
    site.page.locator(".barlayer .point").first.click(force=True)
    expect(site.page.get_by_role("dialog").locator("blockquote").first).to_be_visible()


def test_on_a_phone_a_swipe_scrolls_a_wide_chart_and_the_menu_closes(dashboard, demo):
    site = dashboard(demo)
    site.page.set_viewport_size({"width": 390, "height": 844})
    touch = site.page.context.new_cdp_session(site.page)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    site.open("topics")
    site.page.locator(".barlayer .point").first.wait_for()
    for kind, places in (("Start", [340]), *(("Move", [x]) for x in range(320, 100, -20)), ("End", [])):
        points = [{"x": x, "y": 750} for x in places]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(site.page.locator("[class*=st-key-wide-]")).not_to_have_js_property("scrollLeft", 0)
    site.page.get_by_test_id("stExpandSidebarButton").click()
    site.go("Reviews")
    expect(site.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    site.page.evaluate("localStorage.clear()")  # Streamlit would remember the closed menu in other tests
