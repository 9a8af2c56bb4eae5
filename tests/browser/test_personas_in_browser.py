"""A newcomer, played through to a change of persona."""

from playwright.sync_api import expect

from sample_data.stories import TASTES


def test_a_newcomer_answers_rates_and_changes_persona(demo_copy, dashboard):
    board = dashboard(demo_copy)
    page = board.page
    board.skip_charts()
    board.open("personas?tab=Try+it+as+a+guest")
    expect(page.get_by_role("heading", name="No persona yet")).to_be_visible()

    page.locator('[class*="st-key-either-0"] button').click()
    persona = page.get_by_role("heading", name="Your persona:")
    expect(persona).to_be_visible()
    board.settle()
    (answer,) = demo_copy.feedback.events()
    guest = demo_copy.guest(answer.user_id)
    first, first_pick = guest.placement().name, page.locator(".st-key-pick-1").inner_text()

    venues = demo_copy.table("venues").set_index("venue_id")
    elsewhere = next(taste for taste in TASTES.values() if not any(cuisine in first for cuisine in taste))
    for name in venues["name"][venues["cuisine"].isin(elsewhere)].drop(answer.venue_id, errors="ignore")[:4]:
        other = page.locator(".st-key-rate-any")
        other.get_by_role("combobox").fill(name)
        page.get_by_role("option", name=name).first.click()
        board.settle()
        other.get_by_test_id("stFeedback").locator("button").last.click()
        expect(page.get_by_role("button", name=f"Undo: Gave {name} 5")).to_be_visible()
        board.settle()
        if guest.placement().name != first:
            break

    second = guest.placement().name
    assert second != first
    expect(persona).to_contain_text(second)
    expect(page.get_by_text(f"Changed from “{first}”")).to_be_visible()
    expect(page.get_by_role("heading", name="1 change of persona")).to_be_visible()
    assert page.locator(".st-key-pick-1").inner_text() != first_pick

    page.reload()
    expect(persona).to_contain_text(second)
    page.get_by_role("button", name="Undo: Gave").click()
    expect(persona).to_contain_text(first)
