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
